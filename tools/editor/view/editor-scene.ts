import { effect } from '@preact/signals-core';
import { Color, DirectionalLight, Fog, Group, HemisphereLight } from 'three';
import { type Box, boxContains, growBox } from 'voxleaf';
import type { Display } from '../../ui/display.js';
import type { Workspace } from '../workspace.js';
import type { LevelView } from './level-view.js';
import { Markers } from './markers.js';
import { Outline } from './outline.js';
import type { PointerRouter } from './pointer-router.js';
import { COLORS, heatTints, leafTints, pvsTints } from './tints.js';

const BACKGROUND = new Color(0x27303f);

/** An edit waits this long for its PVS and its meshes, so that they usually appear together in one frame. */
const EDIT_WAIT_MS = 150;

/** While meshes or props are loading, a frame is drawn this often. */
const LOADING_FRAME_MS = 500;

/** More outlines than this could not be told apart. */
const MOST_OUTLINES = 100;

/** Everything that the editing views draw. A frame is drawn only when something in it has changed. */
export class EditorScene extends Group {
  /** What `describeFrame` gave for the last frame that was drawn, or undefined if the scene has changed since. */
  private drawn: string | undefined;
  /** The last time at which the leaves, the PVS and the meshes all matched the document. */
  private upToDateAt = -Infinity;

  constructor(
    private readonly workspace: Workspace,
    router: PointerRouter,
    private readonly view: LevelView,
    private readonly display: Display,
  ) {
    super();
    const sun = new DirectionalLight(0xffffff, 1.3);
    sun.position.set(1, 3, 2);
    display.scene.add(this.add(new HemisphereLight(0xffffff, 0x8890a0, 1.9), sun, view));
    display.element.addEventListener('webglcontextrestored', () => this.redraw(), { capture: true });
    this.followLevel();
    this.followOutlines(router);
  }

  get isCurrent(): boolean {
    return !this.view.isLoading && this.view.pending === 0 && this.drawn === this.describeFrame();
  }

  redraw(): void {
    this.drawn = undefined;
  }

  /** Returns whether it drew a frame. */
  draw(): boolean {
    const { display, view } = this;
    const { cameras, analysis } = this.workspace;
    if (analysis.isCurrent && view.pending === 0) this.upToDateAt = display.now();
    else if (display.now() < this.upToDateAt + EDIT_WAIT_MS) return false;
    if (this.drawn === this.describeFrame()) return false;
    view.update(cameras.camera);
    display.scene.background = BACKGROUND;
    display.scene.fog = this.fog();
    display.render(cameras.camera);
    this.drawn = this.describeFrame();
    return true;
  }

  /** Sums up the camera, the canvas size and the loading state, as text that can be compared. */
  private describeFrame(): string {
    const { view, display } = this;
    const { matrixWorld, projectionMatrix } = this.workspace.cameras.camera;
    const { width, height } = display.renderer.domElement;
    const tick = (view.isLoading || view.pending > 0) && Math.floor(display.now() / LOADING_FRAME_MS);
    return [matrixWorld.elements, projectionMatrix.elements, width, height, tick, view.version].join();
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

  private followLevel(): void {
    const { workspace, view } = this;
    const { analysis, models, shows } = workspace;
    const [markers, missing] = [new Markers(), new Outline(COLORS.asked, 1)];
    this.add(markers, missing);
    this.follow(() => markers.show(workspace.shownMarkers, workspace.start.yaw));
    effect(() => view.setCut(workspace.cut));
    effect(() => {
      const [{ shownProps }, { measured }] = [workspace, models];
      view.setProps(shownProps.map(({ prop }) => prop).filter(({ model }) => measured.get(model)));
      missing.showBoxes(shownProps.filter(({ prop }) => !measured.get(prop.model)).map(({ box }) => box));
    });
    this.follow(() => {
      const { leaves } = analysis;
      if (leaves && workspace.showsPvs) view.shading.setTints(pvsTints(leaves, analysis.explanation?.to));
      else if (!shows.heat) view.shading.setTints(leaves && shows.leaves ? leafTints(leaves) : undefined);
      // The old heat map stays until the new one is ready.
      else if (analysis.heat)
        view.shading.setTints(heatTints(analysis.heat.tree, analysis.heat.triangles, workspace.document.file.budget));
    });
  }

  private followOutlines(router: PointerRouter): void {
    const { workspace } = this;
    const { document, analysis, cameras } = workspace;
    const above = new Outline(COLORS.seen, 1, 0.22);
    const below = new Outline(0x11161f, 1.5, 0.6);
    const authored = new Outline(COLORS.authored, 1.5, 0.85);
    const selected = new Outline(COLORS.selected, 2.5);
    const asked = new Outline(COLORS.asked, 2);
    const openings = new Outline(COLORS.opening, 3);
    const aim = new Outline(0xffffff, 1.5, 0.8);
    const sightline = new Outline(0xffffff, 3.5);
    const preview = new Outline(0xffffff, 2);
    this.add(above, below, authored, selected, asked, openings, aim, sightline, preview);
    this.follow(() => {
      const { leaves, explanation } = analysis;
      const boxOf = (leaf: number): Box[] => (leaf < leaves!.tree.firstOutside ? [leaves!.tree.box(leaf)] : []);
      const seen = cameras.kind === 'orbit' && workspace.showsPvs ? [...(leaves?.pvs ?? [])].flatMap(boxOf) : [];
      const boxes = seen.filter(({ min }) => min[1] >= workspace.cut);
      above.showBoxes(boxes.length > MOST_OUTLINES ? [] : boxes);
      asked.showBoxes(explanation ? boxOf(explanation.to) : []);
      sightline.showLines(explanation?.line?.flat() ?? []);
    });
    this.follow(() => {
      // The rooms and stairs of the storey below are outlined, as a guide for building on top of them.
      const { storey = NaN } = workspace;
      const { rooms = [], stairs = [] } = document.file;
      const boxes = [...rooms.map((room) => growBox(room, 0.5)), ...stairs];
      below.showBoxes(boxes.filter(({ max }) => cameras.kind === 'plan' && Math.ceil(max[1]) === storey));
    });
    this.follow(() => openings.showBoxes(workspace.shownOpenings));
    this.follow(() => authored.showBoxes(workspace.shows.leaves ? workspace.storeyLeaves : []));
    this.follow(() => {
      const { file, selection, design } = document;
      const each = selection.kind === 'several' ? selection.items : [selection];
      selected.showBoxes(each.map((one) => workspace.boxOf({ file, selection: one })));
      const light = selection.kind === 'lights' && design.lights[selection.index];
      if (!light || light.type === 'point') return aim.showLines([]);
      const reach = light.range / Math.hypot(...light.direction);
      aim.showLines([...light.position, ...light.position.map((from, axis) => from + reach * light.direction[axis])]);
    });
    this.follow(() => {
      preview.material.color.setHex(router.preview?.refusal ? COLORS.refused : 0xffffff);
      preview.showBoxes([router.preview?.box]);
    });
  }
}
