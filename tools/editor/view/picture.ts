import { effect } from '@preact/signals-core';
import { Color, DirectionalLight, Fog, Group, HemisphereLight, type InstancedMesh } from 'three';
import { type Box, boxContains } from 'voxleaf';
import type { Display } from '../../ui/display.js';
import type { ShownLeaves } from '../model/insight.js';
import { centreOf } from '../model/items.js';
import type { Toolbox } from '../tools/toolbox.js';
import type { Workspace } from '../workspace.js';
import type { LevelView } from './level-view.js';
import { Markers } from './markers.js';
import { Outline } from './outline.js';
import { COLORS, heatTints, leafTints, pvsTints } from './tints.js';

const BACKGROUND = new Color(0x27303f);

/** An edit waits this long for its PVS and its meshes, so that they usually appear together in one frame. */
const EDIT_WAIT_MS = 150;

/** While meshes or props are loading, the picture is drawn this often. */
const LOADING_FRAME_MS = 500;

/** More outlines than this would be a blur. */
const MOST_OUTLINES = 100;

/** Everything that the editing views draw. A frame is drawn only when something in it has changed. */
export class Picture extends Group {
  /** The leaves and the PVS in the last frame that was drawn. */
  shown: ShownLeaves | undefined;
  private isDirty = true;
  /** Whether meshes are loading for a part of the level that has come into view. */
  private isLoading = false;
  /** The camera, the canvas size and the loading state of the last frame, as text to compare. */
  private drawnState = '';
  /** The last time at which the leaves, the PVS and the meshes all matched the document. */
  private upToDateAt = -Infinity;

  constructor(
    private readonly workspace: Workspace,
    toolbox: Toolbox,
    private readonly view: LevelView,
    private readonly display: Display,
  ) {
    super();
    const sun = new DirectionalLight(0xffffff, 1.3);
    sun.position.set(1, 3, 2);
    display.scene.add(this.add(new HemisphereLight(0xffffff, 0x8890a0, 1.9), sun, view));
    display.element.addEventListener('webglcontextrestored', () => this.redraw(), { capture: true });
    this.followVoxels();
    this.followThings();
    this.followOutlines(toolbox);
  }

  get isCurrent(): boolean {
    return !this.isDirty && !this.isLoading && this.view.pending === 0 && this.drawnState === this.state();
  }

  redraw(): void {
    this.isDirty = true;
  }

  /** Returns whether it drew a frame. */
  draw(): boolean {
    const { display, view } = this;
    const { cameras, insight } = this.workspace;
    view.camera = cameras.camera;
    if (insight.isCurrent && view.pending === 0) this.upToDateAt = display.now();
    else if (display.now() < this.upToDateAt + EDIT_WAIT_MS) return false;
    if (!this.isDirty && this.drawnState === this.state()) return false;
    view.world.update(cameras.camera);
    if (view.world.missingLeaves.length > 0 && !this.isLoading) {
      this.isLoading = true;
      void view.load().then(() => (this.isLoading = false));
    }
    display.scene.background = BACKGROUND;
    display.scene.fog = this.fog();
    display.render(cameras.camera);
    Object.assign(this, { isDirty: false, drawnState: this.state(), shown: insight.leaves });
    return true;
  }

  private state(): string {
    const { matrixWorld, projectionMatrix } = this.workspace.cameras.camera;
    const { width, height } = this.display.renderer.domElement;
    const tick = (this.isLoading || this.view.pending > 0) && Math.floor(this.display.now() / LOADING_FRAME_MS);
    return [matrixWorld.elements, projectionMatrix.elements, width, height, tick, this.view.version].join();
  }

  private fog(): Fog | null {
    const { cameras, document } = this.workspace;
    const { leaves, fog: levelFog } = document.design;
    const fog =
      cameras.kind === 'inside' && (leaves.find((leaf) => boxContains(leaf, ...cameras.focus))?.fog ?? levelFog);
    return fog ? new Fog(fog.color, fog.near, fog.far) : null;
  }

  /** Runs a job now and whenever a signal that it reads changes, and then draws again. */
  private follow(job: () => unknown): void {
    effect(() => {
      job();
      this.redraw();
    });
  }

  private followVoxels(): void {
    const { workspace, view } = this;
    const { insight, shows } = workspace;
    effect(() => view.setCut(workspace.cut));
    this.follow(() => {
      const { leaves } = insight;
      if (leaves?.pvs) view.shading.setTints(pvsTints(leaves, insight.verdict?.to));
      else if (!shows.heat) view.shading.setTints(leaves && shows.leaves ? leafTints(leaves) : undefined);
      // The old heat map stays until the new one is ready.
      else if (insight.heat) view.shading.setTints(heatTints(insight.heat.tree, insight.heat.triangles));
    });
  }

  private followThings(): void {
    const { workspace } = this;
    const { document, insight, models } = workspace;
    const [markers, missing] = [new Markers(), new Outline(COLORS.asked, 1)];
    this.add(markers, missing);
    this.follow(() => markers.show(workspace.shownThings, workspace.start.yaw));
    let meshes: InstancedMesh[] = [];
    this.follow(() => {
      const shown = workspace.shownThings.props.map(({ selection, box }) => ({
        ...document.design.props[(selection as { index: number }).index],
        box,
      }));
      for (const mesh of meshes) mesh.removeFromParent().dispose();
      for (const mesh of (meshes = models.meshesOf(shown))) this.add(mesh);
      missing.showBoxes(shown.filter(({ model }) => !models.sizeOf(model)).map(({ box }) => box));
    });
    effect(() => {
      const triangles = document.design.props.map(({ model }) => models.sizeOf(model)?.triangles ?? 0);
      insight.props = workspace.things.props.map(({ box }, at) => ({
        middle: centreOf(box),
        triangles: triangles[at],
      }));
    });
  }

  private followOutlines(toolbox: Toolbox): void {
    const { workspace } = this;
    const { document, insight, cameras } = workspace;
    const above = new Outline(COLORS.seen, 1, 0.22);
    const authored = new Outline(COLORS.authored, 1.5, 0.85);
    const selected = new Outline(COLORS.selected, 2.5);
    const asked = new Outline(COLORS.asked, 2);
    const aim = new Outline(0xffffff, 1.5, 0.8);
    const sightline = new Outline(0xffffff, 3.5);
    const preview = new Outline(0xffffff, 2);
    this.add(above, authored, selected, asked, aim, sightline, preview);
    this.follow(() => {
      const { leaves, verdict } = insight;
      const boxOf = (leaf: number): Box[] => (leaf < leaves!.tree.firstOutside ? [leaves!.tree.box(leaf)] : []);
      const seen = cameras.kind === 'orbit' ? [...(leaves?.pvs ?? [])].flatMap(boxOf) : [];
      const boxes = seen.filter(({ min }) => min[1] >= workspace.cut);
      above.showBoxes(boxes.length > MOST_OUTLINES ? [] : boxes);
      asked.showBoxes(verdict ? boxOf(verdict.to) : []);
      sightline.showLines(verdict?.line?.flat() ?? []);
    });
    this.follow(() => authored.showBoxes(workspace.storeyLeaves));
    this.follow(() => {
      const { selection, design } = document;
      selected.showBoxes([workspace.selectedBox]);
      const light = selection.kind === 'lights' && design.lights[selection.index];
      if (!light || light.type === 'point') return aim.showLines([]);
      const reach = light.range / Math.hypot(...light.direction);
      aim.showLines([...light.position, ...light.position.map((from, axis) => from + reach * light.direction[axis])]);
    });
    this.follow(() => {
      preview.material.color.setHex(toolbox.preview?.refusal ? COLORS.refused : 0xffffff);
      preview.showBoxes([toolbox.preview?.box]);
      // The handles of the selection are placed after each frame, and only some tools show them.
      return toolbox.tool;
    });
  }
}
