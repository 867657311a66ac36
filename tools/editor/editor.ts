import { type Draft, openDraft } from 'voxleaf/bake';
import { Display } from '../ui/display.js';
import { el } from '../ui/dom.js';
import type { FileSet } from '../ui/files.js';
import { showError } from '../ui/notices.js';
import { type Task, withProgress } from '../ui/progress.js';
import { Analysis } from './model/analysis.js';
import type { LevelDocument } from './model/document.js';
import { ModelLibrary } from './model/model-library.js';
import type { ProjectFolder } from './project/project-folder.js';
import { Project } from './project/project.js';
import { observe, watch } from './signals.js';
import { Toolbox } from './tools/toolbox.js';
import { Cameras } from './view/cameras.js';
import { EditorScene } from './view/editor-scene.js';
import { LevelView } from './view/level-view.js';
import { Overlay } from './view/overlay.js';
import { PointerRouter } from './view/pointer-router.js';
import { WalkSession } from './walk.js';
import { Workspace } from './workspace.js';

/** One open level. It puts the parts of the level tool together, and runs their frames. */
export class Editor {
  readonly document: LevelDocument;
  readonly workspace: Workspace;
  readonly toolbox: Toolbox;
  readonly scene: EditorScene;
  readonly router: PointerRouter;
  readonly lifetime = new AbortController();
  walk: WalkSession | undefined;
  private readonly overlay: Overlay;

  static async open(folder: ProjectFolder, { signal, report }: Task): Promise<Editor> {
    report('Reading');
    const project = await Project.open(folder);
    const draft = await openDraft();
    const stop = (): void => draft.dispose();
    signal.addEventListener('abort', stop);
    try {
      signal.throwIfAborted();
      report('Spreading light and finding rooms');
      const models = new ModelLibrary(folder, project.document);
      const analysis = new Analysis(project.document, models, draft, showError);
      const view = new LevelView(project.document, models, draft, folder);
      await Promise.all([view.open(), analysis.findingStart.idle]);
      signal.throwIfAborted();
      const display = await Display.create(el('main', 'viewport'), { antialias: true });
      return new Editor(project, draft, models, analysis, view, display);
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
    private readonly draft: Draft,
    models: ModelLibrary,
    analysis: Analysis,
    private readonly view: LevelView,
    readonly display: Display,
    readonly viewport = display.element.parentElement!,
  ) {
    const { signal } = this.lifetime;
    observe(this, 'walk');
    this.document = project.document;
    this.workspace = new Workspace(this.document, analysis, models, new Cameras(display.element, signal), view);
    this.toolbox = new Toolbox(this.workspace);
    this.router = new PointerRouter(this.workspace, this.toolbox, viewport, display.element, signal);
    this.overlay = new Overlay(this.workspace, this.toolbox, this.router);
    this.scene = new EditorScene(this.workspace, this.router, view, display);
    viewport.append(this.overlay.element);
    watch(
      () => [this.toolbox.tool],
      () => this.overlay.update(),
    );
    project.follow(signal, (paths) => models.measure(paths));
    display.onFrame = (seconds) => this.frame(seconds);
  }

  /** Whether the rebake has finished, and the last frame shows the document as it stands. */
  get isSettled(): boolean {
    const { analysis, models } = this.workspace;
    const isWorking = analysis.progress < 1 || analysis.findingStart.size > 0 || models.loading.size > 0;
    return !isWorking && analysis.isCurrent && (!!this.walk || this.scene.isCurrent);
  }

  /** Copies models into the level's folder, and switches to the prop tool. */
  async addModels(files: FileSet): Promise<void> {
    await this.workspace.models.add(files);
    await this.toolbox.activate(this.toolbox.groups.Furnish[0]);
  }

  async startWalk(): Promise<void> {
    this.toolbox.reset();
    await withProgress('Baking for a walk', async (task) => {
      const walk = await WalkSession.load(this.project, this.workspace, this.display, task, () => this.endWalk());
      this.setWalk(walk);
      await walk.mode.arrive({ signal: task.signal }).catch((error: unknown) => {
        if (this.walk === walk) this.endWalk();
        throw error;
      });
    });
  }

  endWalk(): void {
    this.walk?.dispose();
    this.setWalk(undefined);
  }

  dispose(): void {
    this.endWalk();
    this.lifetime.abort();
    for (const part of [this.view, this.draft, this.display]) part.dispose();
  }

  private setWalk(walk: WalkSession | undefined): void {
    this.walk = walk;
    this.scene.visible = this.workspace.cameras.enabled = this.router.enabled = !walk;
    this.scene.redraw();
  }

  private frame(seconds: number): void {
    if (this.walk) return this.walk.mode.frame(seconds);
    const { cameras, start } = this.workspace;
    const { min, max } = this.document.bounds;
    cameras.fly.bodyHeight = start.height;
    cameras.update(seconds, Math.hypot(...cameras.focus.map((at, axis) => Math.max(at - min[axis], max[axis] - at))));
    if (this.scene.draw()) this.overlay.update();
  }
}
