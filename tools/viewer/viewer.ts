import type GUI from 'lil-gui';
import { VoxleafError, openLevel } from 'voxleaf';
import { PRESETS } from 'voxleaf/three';
import { type FileSet, pickFiles } from '../ui/files.js';
import { clearNotices, showError } from '../ui/notices.js';
import { type Task, withProgress } from '../ui/progress.js';
import { addGraphicsFolder } from './graphics-panel.js';
import { addButton, createPanel } from './panel.js';
import { SavedEdits } from './saved-edits.js';
import { type Source, droppedSource } from './sources.js';
import { type Graphics, type Opened, Visit } from './visit.js';
import { addWalkFolders } from './walk-panel.js';

/** On a narrower page the panel starts folded. */
const OPEN_PANEL_WIDTH = 900;

/** The page: its list of levels, the one on show, and the panel. A level stays on show until the next is ready. */
export class Viewer {
  visit: Visit | undefined;
  readonly graphics: Graphics = { ...PRESETS.high, webgpu: false };
  private sources: Source[];
  private gui: GUI | undefined;

  constructor(sources: Source[]) {
    this.sources = sources;
    this.showPanel();
  }

  /** Opens the level of this name, or else the first. */
  async select(name: string): Promise<void> {
    const source = this.sources.find((other) => other.name === name) ?? this.sources.at(0);
    if (source) await this.open(source);
  }

  openFiles(files: FileSet): Promise<void> {
    return this.open(droppedSource(files));
  }

  private open(source: Source): Promise<void> {
    clearNotices();
    return this.replaceVisit(`Opening ${source.name}`, async (task) => {
      const opened = await this.openSource(source, task);
      const visit = await Visit.begin(opened, this.graphics, task).catch(async (error: unknown) => {
        await opened.level.dispose();
        throw error;
      });
      const known = this.sources.findIndex(({ name }) => name === source.name);
      this.sources = known < 0 ? [...this.sources, source] : this.sources.with(known, source);
      document.title = `${source.name} – voxleaf`;
      // The address names the level, so that a reload comes back to it.
      if (this.visit) history.replaceState(null, '', `#${new URLSearchParams({ level: source.name })}`);
      opened.edits.offerStranded();
      return visit;
    });
  }

  private async openSource(source: Source, task: Task): Promise<Opened> {
    const { name, fileName } = source;
    const { input, assets, edits } = await source.pack(task);
    task.report('Opening the pack');
    // The same level may be opening again, and must find its latest edits. A failure has its own notice.
    await this.visit?.opened.level.save().catch(() => {});
    const level = await openLevel(input, { edits, signal: task.signal }).catch((error: unknown) => {
      throw error instanceof VoxleafError && fileName
        ? new VoxleafError(error.code, `${fileName}: ${error.message}`)
        : error;
    });
    return { name, level, assets, edits: new SavedEdits(level, name) };
  }

  private async replaceVisit(title: string, begin: (task: Task) => Promise<Visit>): Promise<void> {
    if (this.visit) this.visit.paused = true;
    try {
      const next = await withProgress(title, begin);
      const old = this.visit;
      this.visit = next;
      next.walk.help.hidden = old?.walk.help.hidden ?? false;
      old?.dispose();
      if (old?.opened.level !== next.opened.level) void old?.opened.level.dispose();
    } catch (error) {
      showError(error);
    }
    if (this.visit) this.visit.paused = false;
    this.graphics.webgpu = this.visit?.webgpu ?? false;
    this.showPanel();
  }

  private applyGraphics(visit: Visit): void {
    const { graphics } = this;
    visit.apply(graphics);
    if (graphics.webgpu === visit.webgpu) return;
    const title = `Switching to ${graphics.webgpu ? 'WebGPU' : 'WebGL'}`;
    void this.replaceVisit(title, (task) => Visit.begin(visit.opened, graphics, task, visit));
  }

  /** The panel's controls are bound to one visit, so each visit gets a new panel, folded as the last one was. */
  private showPanel(): void {
    const { visit, gui: old } = this;
    const gui = (this.gui = createPanel('voxleaf'));
    const names = this.sources.map(({ name }) => name);
    if (names.length > 0) {
      const choice = gui.add({ level: visit?.opened.name ?? '' }, 'level', names).name('Level');
      choice.onChange((name: string) => void this.select(name));
    }
    addButton(gui, 'Open a file…', () => pickFiles((files) => this.openFiles(files)));
    if (visit) {
      addWalkFolders(gui, visit.walk, visit.world, visit.opened.edits);
      addGraphicsFolder(gui, this.graphics, visit, () => this.applyGraphics(visit));
    }
    gui.open(old ? !old._closed : innerWidth >= OPEN_PANEL_WIDTH);
    old?.folders.forEach((folder, index) => gui.folders[index].open(!folder._closed));
    old?.destroy();
  }
}
