import { Color, DirectionalLight, Fog, Group, HemisphereLight } from 'three';
import { type Box, boxContains } from 'voxleaf';
import { showError } from '../../ui/notices.js';
import { attempt } from '../attempt.js';
import type { Editor } from '../editor.js';
import type { Sight } from '../model/insight.js';
import { Watches } from '../watches.js';
import { Markers } from './markers.js';
import { Outline } from './outline.js';
import { PropView } from './prop-view.js';
import { COLORS, type Tints, heatTints, leafTints, pvsTints } from './tints.js';
import { VoxelView } from './voxel-view.js';

const BACKGROUND = new Color(0x27303f);

/** An edit waits this long for its PVS and its meshes, so that they most often appear together in one frame. */
const PATIENCE_MS = 150;

/** More outlines than this are a blur. */
const MOST_OUTLINES = 100;

/** All that the editing views draw. It follows the editor, and draws only when something has changed. */
export class Picture extends Group {
  /** The PVS in the last frame that was drawn. */
  shown: Sight | undefined;
  private redraws = 0;
  /** When the leaves, the PVS and the meshes were last all those of the document. */
  private whole = -Infinity;
  private readonly watches = new Watches();
  private readonly voxels = new VoxelView();

  constructor(private readonly editor: Editor) {
    super();
    const sun = new DirectionalLight(0xffffff, 1.3);
    sun.position.set(1, 3, 2);
    this.add(new HemisphereLight(0xffffff, 0x8890a0, 1.9), sun, this.voxels);
    this.followVoxels();
    this.followThings();
    this.followLeaves();
    const { cameras, stage } = editor;
    const pose = (): unknown[] => [...cameras.camera.matrixWorld.elements, ...cameras.camera.projectionMatrix.elements];
    // A canvas is cleared when it is resized.
    const canvas = (): unknown[] => [stage.renderer.domElement.width, stage.renderer.domElement.height];
    stage.element.addEventListener('webglcontextrestored', () => this.redraw(), { capture: true });
    this.watches.add(
      () => [...pose(), ...canvas(), this.voxels.version, editor.tool, this.redraws],
      () => {},
    );
  }

  /** After something else has had the canvas. */
  redraw(): void {
    this.redraws++;
  }

  /** Whether it drew. */
  draw(): boolean {
    const { stage, cameras, insight, draft } = this.editor;
    if (insight.isCurrent && draft.costs) this.whole = stage.now();
    else if (stage.now() < this.whole + PATIENCE_MS) return false;
    if (!this.watches.run()) return false;
    stage.scene.background = BACKGROUND;
    stage.scene.fog = this.fog();
    stage.render(cameras.camera);
    this.shown = insight.sight;
    return true;
  }

  private fog(): Fog | null {
    const { cameras, document } = this.editor;
    const { leaves, fog: levelFog } = document.design;
    const fog =
      cameras.kind === 'inside' && (leaves.find((leaf) => boxContains(leaf, ...cameras.focus))?.fog ?? levelFog);
    return fog ? new Fog(fog.color, fog.near, fog.far) : null;
  }

  private followVoxels(): void {
    const { editor, voxels, watches } = this;
    const { document, insight, shows } = editor;
    editor.draft.on('meshes', (meshes) => voxels.take(meshes));
    watches.add(
      () => [editor.cut],
      (cut) => (voxels.cut = cut),
    );
    watches.add(
      () => [document.source, document.file.materials, document.file.textures],
      () => attempt(() => voxels.loadMaterials(document, editor.project.home.assets, showError)),
    );
    watches.add(
      () => [insight.sight, insight.verdict, shows.heat && insight.heat, shows.leaves],
      // While the heat is worked out again, the old heat stays.
      (sight) => (!shows.heat || insight.heat || sight?.pvs) && voxels.setTints(this.tints()),
    );
  }

  private tints(): Tints | undefined {
    const { insight, shows } = this.editor;
    const { sight, heat, costs, verdict } = insight;
    if (sight?.pvs) return pvsTints(sight, verdict?.to);
    if (shows.heat && heat) return heatTints(costs!.tree, heat);
    return sight && shows.leaves ? leafTints(sight) : undefined;
  }

  private followThings(): void {
    const { editor, watches } = this;
    const { document, insight } = editor;
    const [props, markers] = [new PropView(editor.models), new Markers()];
    this.add(props, markers);
    watches.add(
      () => [editor.shownThings],
      (things) => markers.show(things, editor.start.yaw),
    );
    watches.add(
      () => [editor.shownThings, insight.sight?.pvs],
      (things, pvs) => {
        const seen = new Set(pvs);
        const isSeen = ({ min, max }: Box): boolean =>
          insight.sight!.tree.someLeafIn([...min, ...max], (leaf) => seen.has(leaf));
        props.show(
          things.props.map(({ selection, box }) => {
            const prop = document.design.props[(selection as { index: number }).index];
            return { prop, isDimmed: !!pvs && !prop.alwaysDrawn && !isSeen(box) };
          }),
        );
      },
    );
  }

  private followLeaves(): void {
    const { editor, watches } = this;
    const { document, insight } = editor;
    const above = new Outline(COLORS.seen, 1, 0.22);
    const authored = new Outline(COLORS.authored, 1.5, 0.85);
    const selected = new Outline(COLORS.selected, 2.5);
    const asked = new Outline(COLORS.asked, 2);
    const aim = new Outline(0xffffff, 1.5, 0.8);
    const sightline = new Outline(0xffffff, 3.5);
    const preview = new Outline(0xffffff, 2);
    this.add(above, authored, selected, asked, aim, sightline, preview);
    watches.add(
      () => [insight.sight, editor.cut, editor.cameras.kind],
      (sight, cut, view) => {
        const leaves =
          view !== 'orbit' ? [] : [...(sight?.pvs ?? [])].filter((leaf) => leaf < sight!.tree.firstOutside);
        const boxes = leaves.map((leaf) => sight!.tree.box(leaf)).filter(({ min }) => min[1] >= cut);
        above.showBoxes(boxes.length > MOST_OUTLINES ? [] : boxes);
      },
    );
    watches.add(
      () => [editor.storeyLeaves],
      (leaves) => authored.showBoxes(leaves),
    );
    watches.add(
      () => [document.state, editor.things],
      ({ selection }) => {
        selected.showBoxes([editor.selectedBox]);
        const light = selection.kind === 'lights' ? document.design.lights[selection.index] : undefined;
        const reach = light && light.type !== 'point' ? light.range / Math.hypot(...light.direction) : 0;
        aim.showLines(
          light && reach
            ? [...light.position, ...light.position.map((from, axis) => from + reach * light.direction[axis])]
            : [],
        );
      },
    );
    watches.add(
      () => [insight.verdict],
      (verdict) => {
        asked.showBoxes([
          verdict && verdict.to < insight.sight!.tree.firstOutside ? insight.sight!.tree.box(verdict.to) : undefined,
        ]);
        sightline.showLines(verdict?.line?.flat() ?? []);
      },
    );
    watches.add(
      () => [JSON.stringify(editor.preview)],
      () => {
        preview.material.color.setHex(editor.preview?.refusal ? COLORS.refused : 0xffffff);
        preview.showBoxes([editor.preview?.box]);
      },
    );
  }
}
