import { type AuthoredLeaf, type Box, type LevelDesign, type Start, type Vec3, growBox } from 'voxleaf';
import { type Draft, openDraft } from 'voxleaf/bake';
import { el } from '../ui/dom.js';
import type { FileSet } from '../ui/files.js';
import { notify, showError } from '../ui/notices.js';
import type { Task } from '../ui/progress.js';
import { Display } from '../ui/display.js';
import { DocumentDigger } from './document-digger.js';
import type { Home } from './home/home.js';
import { Project } from './home/project.js';
import type { LevelDocument } from './model/document.js';
import { Insight } from './model/insight.js';
import { type Selection, boxOfSelection, centreOf, isLeaf } from './model/items.js';
import { type VoxelHit, standingPlace } from './model/pick.js';
import { ASSET_FILE, MODEL_FILE } from './session.js';
import type { Preview, Tool } from './tools/tool.js';
import { createTools } from './tools/toolset.js';
import { Cameras, type ViewKind } from './view/cameras.js';
import { Overlay } from './view/overlay.js';
import { Picture } from './view/picture.js';
import { PointerRouter } from './view/pointer-router.js';
import { PropModels } from './view/prop-models.js';
import { type Things, thingsOf, thingsUnder } from './view/things.js';
import type { Walk } from './walk.js';
import { Watches, memo } from './watches.js';

/** In body heights. */
const EYE_HEIGHT = 0.9;
const FRAME_MARGIN = 3;

/** One open level: its document, its draft, and how it is looked at. The tools and the panels work through it. */
export class Editor {
  readonly document: LevelDocument;
  readonly insight: Insight;
  readonly digger: DocumentDigger;
  readonly models: PropModels;
  readonly cameras: Cameras;
  readonly picture: Picture;
  readonly tools: Record<string, Tool[]>;
  readonly watches = new Watches();
  readonly shows = { leaves: true, heat: false, props: true };
  readonly lifetime = new AbortController();
  tool: Tool;
  preview: Preview | undefined;
  pointed: VoxelHit | undefined;
  /** Voxels from this height up are hidden, except in the first-person view. */
  cutHeight = Infinity;
  modelPaths: string[] = [];
  /** A model that was just added, for the prop tool to choose. */
  newestModel: string | undefined;
  walk: Walk | undefined;
  private readonly router: PointerRouter;
  private readonly overlay: Overlay;

  static async open(home: Home, { signal, report }: Task): Promise<Editor> {
    report('Reading');
    const [project, draft] = await Promise.all([Project.open(home), openDraft()]);
    const { document } = project;
    const stop = (): void => draft.dispose();
    signal.addEventListener('abort', stop);
    try {
      signal.throwIfAborted();
      const insight = new Insight(document, draft, showError);
      // Until the cut is known, and there is a picture to take the meshes.
      draft.paused = true;
      report('Spreading light and finding rooms');
      const start = await draft.findStart(document.design.doors);
      const viewport = el('main', 'viewport');
      return new Editor(project, draft, insight, start, await Display.create(viewport, { antialias: true }), viewport);
    } catch (error) {
      stop();
      throw error;
    } finally {
      // The next task aborts this signal too.
      signal.removeEventListener('abort', stop);
    }
  }

  private constructor(
    readonly project: Project,
    readonly draft: Draft,
    insight: Insight,
    private readonly automaticStart: Start,
    readonly stage: Display,
    readonly viewport: HTMLElement,
  ) {
    const { signal } = this.lifetime;
    this.document = project.document;
    this.insight = insight;
    this.digger = new DocumentDigger(this.document, this.start);
    this.models = new PropModels(project.home, (error) => notify(error.message, 'warning'));
    this.cameras = new Cameras(stage.element, signal);
    this.overlay = new Overlay(this);
    this.router = new PointerRouter(this, viewport, this.overlay, signal);
    this.tools = createTools(this);
    this.tool = this.tools.Look[0];
    this.picture = new Picture(this);
    stage.scene.add(this.picture);
    viewport.append(this.overlay.element);
    project.on('assets', (paths) => this.models.forget(paths));
    project.follow(signal);
    this.cutAbove(this.start.position[1]);
    this.watches.add(
      () => [this.cut],
      (height) => draft.setCutaway({ height, focus: this.cameras.focus }),
    );
    this.watches.add(
      () => [this.document.file.props, this.models.version],
      () =>
        insight.setProps(
          this.things.props.map(({ box }, index) => ({
            middle: centreOf(box),
            triangles: this.models.get(this.document.design.props[index].model).triangles,
          })),
        ),
    );
    stage.onFrame = (seconds) => this.frame(seconds);
  }

  get start(): Start {
    return { ...this.automaticStart, ...this.document.file.start };
  }

  get cut(): number {
    return this.cameras.kind === 'inside' || this.cutHeight >= this.document.bounds.max[1] ? Infinity : this.cutHeight;
  }

  get things(): Things {
    return this.allThings();
  }

  get shownThings(): Things {
    return this.thingsInView();
  }

  /** The authored leaves that the cut lays open, each as its flat outline there. */
  get storeyLeaves(): AuthoredLeaf[] {
    return this.leavesInView();
  }

  get selectedBox(): Box | undefined {
    return this.boxOf(this.document.selection);
  }

  get isDragging(): boolean {
    return this.router.isDragging;
  }

  boxOf(selection: Selection): Box | undefined {
    if (selection.kind === 'start') return this.things.start[0].box;
    if (selection.kind === 'props' || selection.kind === 'lights' || selection.kind === 'entities')
      return this.things[selection.kind][selection.index].box;
    return boxOfSelection({ file: this.document.file, selection });
  }

  async takeTool(tool: Tool): Promise<void> {
    this.router.cancel();
    this.tool.cancel?.();
    this.tool = tool;
    await tool.begin?.();
  }

  putToolDown(): void {
    void this.takeTool(this.tools.Look[0]);
  }

  /** Backs out by one step: of a drag, then of the tool. Says whether there was one. */
  backOut(): boolean {
    if (this.router.cancel() || this.tool.cancel?.()) return true;
    const { tool } = this;
    this.putToolDown();
    return tool !== this.tool;
  }

  setView(kind: ViewKind): void {
    const { cameras } = this;
    if (kind === 'inside' && cameras.kind !== kind) this.standAt(this.placeToStand(), cameras.yaw);
    if (kind !== 'inside' && cameras.kind === 'inside')
      this.cutAbove(cameras.focus[1] - EYE_HEIGHT * this.start.height);
    cameras.kind = kind;
  }

  standAt([x, y, z]: Vec3, yaw: number, pitch?: number): void {
    this.cameras.flight.place([x, y + EYE_HEIGHT * this.start.height, z], yaw, pitch);
  }

  /** Under the first-person camera; or on a floor by the selection or the middle of the view; or at the start. */
  placeToStand(): Vec3 {
    const { cameras, document, selectedBox, start } = this;
    const [x, y, z] = cameras.focus;
    if (cameras.kind === 'inside') return [x, y - EYE_HEIGHT * start.height, z];
    const obstacles = [...this.things.doors, ...this.things.props].map(({ box }) => box);
    const near: Vec3 = selectedBox ? centreOf(selectedBox) : [x, y, z];
    const cut = Math.min(this.cut, isLeaf(document.selection) ? selectedBox!.max[1] - 1 : Infinity);
    return standingPlace(document.model, document.bounds, cut, near, start.height, obstacles) ?? start.position;
  }

  /** Brings the selection into view, or with none the whole level. */
  reveal(): void {
    const { cameras, selectedBox: box, start } = this;
    const { min, max } = this.document.bounds;
    if (box && (this.cutHeight <= box.min[1] || this.cutHeight > box.max[1] + start.height)) {
      this.cutAbove(box.min[1]);
      if (isLeaf(this.document.selection)) this.cutHeight = Math.min(this.cutHeight, box.max[1]);
    }
    if (cameras.kind === 'inside') cameras.kind = 'orbit';
    cameras.frame(
      box ? growBox(box, FRAME_MARGIN * start.height) : { min, max: [max[0], Math.min(max[1], this.cut), max[2]] },
    );
  }

  async listModels(): Promise<void> {
    const { file } = this.document;
    const paths = [...(await this.project.home.models()), ...(file.props ?? []).map(({ model }) => model)];
    this.modelPaths = [...new Set(paths)].filter((path) => path !== file.voxels).sort();
  }

  /** Copies models, with their buffers and images, into the level's `props` folder, and takes up the prop tool. */
  async addModels(files: FileSet): Promise<void> {
    const assets = [...files].filter(([path]) => ASSET_FILE.test(path));
    if (assets.length === 0) throw new Error('A model is a .glb, .gltf or .vox file.');
    const paths = assets.map(([path]) => `props/${path.replace(/^props\//, '')}`);
    for (const [index, [, file]] of assets.entries()) await this.project.home.addAsset(paths[index], file);
    this.models.forget(paths);
    this.newestModel = paths.find((path) => MODEL_FILE.test(path));
    await this.takeTool(this.tools.Furnish[0]);
  }

  dispose(): void {
    this.walk?.end();
    this.lifetime.abort();
    this.draft.dispose();
    this.stage.dispose();
  }

  private readonly allThings = memo<[LevelDesign, number], Things>(
    () => [this.document.design, this.models.version],
    (design) => thingsOf(design, this.start, this.models),
  );

  private readonly thingsInView = memo(
    () => [this.things, this.cut, this.shows.props],
    (things, cut, props) => thingsUnder(props ? things : { ...things, props: [] }, cut, this.start.height),
  );

  private readonly leavesInView = memo(
    () => [this.document.design.leaves, this.cut, this.shows.leaves],
    (leaves, cut, shown) =>
      leaves
        .filter(({ min, max }) => shown && min[1] < cut && cut <= max[1] + this.start.height)
        .map(({ name, min, max }): AuthoredLeaf => {
          const top = Math.min(cut, max[1]);
          return { name, min: [min[0], top, min[2]], max: [max[0], top, max[2]] };
        }),
  );

  /** At about head height over a floor, which is under the lintels of its doorways. */
  private cutAbove(floor: number): void {
    this.cutHeight = Math.round(floor) + Math.max(2, Math.round(this.start.height));
  }

  private frame(seconds: number): void {
    const { cameras, walk, start } = this;
    const { min, max } = this.document.bounds;
    this.watches.run();
    if (walk) return walk.frame(seconds);
    cameras.flight.bodyHeight = start.height;
    cameras.update(seconds, Math.hypot(...cameras.focus.map((at, axis) => Math.max(at - min[axis], max[axis] - at))));
    if (this.picture.draw()) this.overlay.update();
  }
}
