import { type Draft, openDraft } from 'voxleaf/bake';
import { el } from '../ui/dom.js';
import type { FileSet } from '../ui/files.js';
import { showError } from '../ui/notices.js';
import { type Task, withProgress } from '../ui/progress.js';
import { Display } from '../ui/display.js';
import type { Home } from './home/home.js';
import { Project } from './home/project.js';
import type { LevelDocument } from './model/document.js';
import { Insight } from './model/insight.js';
import { observe } from './observe.js';
import { Toolbox } from './tools/toolbox.js';
import { Cameras } from './view/cameras.js';
import { LevelView } from './view/level-view.js';
import { Overlay } from './view/overlay.js';
import { Picture } from './view/picture.js';
import { PointerRouter } from './view/pointer-router.js';
import { PropModels } from './view/prop-models.js';
import { Walk } from './walk.js';
import { Workspace } from './workspace.js';

/** One open level. It puts the parts of the level tool together, and runs their frames. */
export class Editor {
  readonly document: LevelDocument;
  readonly workspace: Workspace;
  readonly toolbox: Toolbox;
  readonly picture: Picture;
  readonly router: PointerRouter;
  readonly lifetime = new AbortController();
  walk: Walk | undefined;
  private readonly overlay: Overlay;

  static async open(home: Home, { signal, report }: Task): Promise<Editor> {
    report('Reading');
    const [project, draft] = await Promise.all([Project.open(home), openDraft()]);
    const stop = (): void => draft.dispose();
    signal.addEventListener('abort', stop);
    try {
      signal.throwIfAborted();
      const insight = new Insight(project.document, draft, showError);
      report('Spreading light and finding rooms');
      const view = await LevelView.open(project.document, draft, home);
      const viewport = el('main', 'viewport');
      return new Editor(project, draft, insight, view, await Display.create(viewport, { antialias: true }), viewport);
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
    insight: Insight,
    private readonly view: LevelView,
    readonly display: Display,
    readonly viewport: HTMLElement,
  ) {
    const { signal } = this.lifetime;
    observe(this, 'walk');
    this.document = project.document;
    const models = new PropModels(project.home, this.document, view.shading);
    this.workspace = new Workspace(this.document, insight, models, new Cameras(display.element, signal), view);
    this.toolbox = new Toolbox(this.workspace);
    this.overlay = new Overlay(this.workspace, this.toolbox);
    this.router = new PointerRouter(this.workspace, this.toolbox, viewport, display.element, this.overlay, signal);
    this.picture = new Picture(this.workspace, this.toolbox, view, display);
    viewport.append(this.overlay.element);
    project.on('assets', (paths) => models.reload(paths));
    project.follow(signal);
    display.onFrame = (seconds) => this.frame(seconds);
  }

  /** Whether the rebake has finished, and the last frame shows the document as it stands. */
  get isSettled(): boolean {
    const { insight, models } = this.workspace;
    return insight.progress === 1 && insight.isCurrent && !models.isLoading && (!!this.walk || this.picture.isCurrent);
  }

  /** Copies models into the level's folder, and switches to the prop tool. */
  async addModels(files: FileSet): Promise<void> {
    await this.workspace.models.add(files);
    await this.toolbox.take(this.toolbox.groups.Furnish[0]);
  }

  async startWalk(): Promise<void> {
    this.toolbox.putDown();
    await withProgress('Baking for a walk', async (task) => {
      const walk = await Walk.load(this.project, this.workspace, this.display, task, () => this.endWalk());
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

  private setWalk(walk: Walk | undefined): void {
    this.walk = walk;
    this.picture.visible = this.workspace.cameras.enabled = this.router.enabled = !walk;
    this.picture.redraw();
  }

  private frame(seconds: number): void {
    if (this.walk) return this.walk.mode.frame(seconds);
    const { cameras, start } = this.workspace;
    const { min, max } = this.document.bounds;
    cameras.flight.bodyHeight = start.height;
    cameras.update(seconds, Math.hypot(...cameras.focus.map((at, axis) => Math.max(at - min[axis], max[axis] - at))));
    if (this.picture.draw()) this.overlay.update();
  }
}
