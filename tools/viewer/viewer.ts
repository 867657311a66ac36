import type GUI from 'lil-gui';
import { VoxleafError, openLevel } from 'voxleaf';
import { PRESETS, type Preset } from 'voxleaf/three';
import { type FileSet, pickFiles } from '../ui/files.js';
import { clearNotices, notify, showError } from '../ui/notices.js';
import { type Task, withProgress } from '../ui/progress.js';
import { addGraphicsFolder } from './graphics-panel.js';
import { addButton, createPanel } from './panel.js';
import { recallFiles, rememberFiles, rememberPreset } from './remembered.js';
import { SavedEdits } from './saved-edits.js';
import { type LevelEntry, droppedEntry } from './level-entries.js';
import { type Graphics, type OpenedLevel, LevelScene } from './level-scene.js';
import { addWalkFolders } from './walk-panel.js';

/** On a narrower page the panel starts folded. */
const OPEN_PANEL_WIDTH = 900;

/** The page: its list of levels, the one on show, and the panel. A level stays on show until the next is ready. */
export class Viewer {
  current: LevelScene | undefined;
  readonly graphics: Graphics;
  private entries: LevelEntry[];
  private gui: GUI | undefined;

  constructor(entries: LevelEntry[], preset?: Preset) {
    this.entries = entries;
    this.graphics = { ...PRESETS.high, ...preset, webgpu: false };
    this.showPanel();
  }

  /** Opens what the page's address names. That is a level of the site, or the last file that was opened here. */
  async openAddress(): Promise<void> {
    const { level = '', file } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    const files = file ? await recallFiles() : undefined;
    const kept = files && (await droppedEntry(files));
    if (kept && kept.fileName === file) {
      await this.open(kept);
      notify(`This is the copy of ${file} that the browser kept. Open the file again if it has changed.`, 'hint');
      return;
    }
    await this.select(level);
    if (file) notify(`The browser has no copy of ${file}. Open it again to get back to it and its edits.`, 'warning');
  }

  /** Opens the level of this name, or else the first. */
  async select(name: string): Promise<void> {
    const entry = this.entries.find((other) => other.name === name) ?? this.entries.at(0);
    if (entry) await this.open(entry);
  }

  async openFiles(files: FileSet): Promise<void> {
    const entry = await droppedEntry(
      files,
      this.entries.find(({ name }) => name === this.current?.opened.name),
    );
    await this.open(entry);
    if (this.entries.includes(entry) && !entry.base) await rememberFiles(entry.files!);
  }

  private open(entry: LevelEntry): Promise<void> {
    clearNotices();
    return this.replaceScene(`Opening ${entry.name}`, async (task) => {
      const opened = await this.openEntry(entry, task);
      const scene = await LevelScene.create(opened, this.graphics, task).catch(async (error: unknown) => {
        await opened.level.dispose();
        throw error;
      });
      const known = this.entries.findIndex(({ name }) => name === entry.name);
      this.entries = known < 0 ? [...this.entries, entry] : this.entries.with(known, entry);
      document.title = `${entry.name} – voxleaf`;
      // The address names the level, so that a reload comes back to it.
      const address = new URLSearchParams(entry.fileName ? { file: entry.fileName } : { level: entry.name });
      if (this.current || entry.fileName) history.replaceState(null, '', `#${address}`);
      opened.edits.offerStranded();
      return scene;
    });
  }

  private async openEntry(entry: LevelEntry, task: Task): Promise<OpenedLevel> {
    const { name, fileName } = entry;
    const { input, assets, edits } = await entry.pack(task);
    task.report('Opening the pack');
    // The same level may be opening again, and must find its latest edits. A failure has its own notice.
    await this.current?.opened.level.save().catch(() => {});
    const level = await openLevel(input, { edits, signal: task.signal }).catch((error: unknown) => {
      throw error instanceof VoxleafError && fileName
        ? new VoxleafError(error.code, `${fileName}: ${error.message}`)
        : error;
    });
    return { name, level, assets, edits: new SavedEdits(level, name) };
  }

  private async replaceScene(title: string, begin: (task: Task) => Promise<LevelScene>): Promise<void> {
    if (this.current) this.current.paused = true;
    try {
      const next = await withProgress(title, begin);
      const old = this.current;
      this.current = next;
      if (old?.walk.help.hidden) next.walk.help.hidden = true;
      old?.dispose();
      if (old?.opened.level !== next.opened.level) void old?.opened.level.dispose();
    } catch (error) {
      showError(error);
    }
    if (this.current) this.current.paused = false;
    this.graphics.webgpu = this.current?.webgpu ?? false;
    this.showPanel();
  }

  private applyGraphics(scene: LevelScene): void {
    const { graphics } = this;
    scene.apply(graphics);
    void rememberPreset(graphics);
    if (graphics.webgpu === scene.webgpu) return;
    const title = `Switching to ${graphics.webgpu ? 'WebGPU' : 'WebGL'}`;
    void this.replaceScene(title, (task) => LevelScene.create(scene.opened, graphics, task, scene));
  }

  /** The panel's controls are bound to one scene, so each scene gets a new panel, folded as the last one was. */
  private showPanel(): void {
    const { current: scene, gui: old } = this;
    const gui = (this.gui = createPanel('voxleaf'));
    const names = this.entries.map(({ name }) => name);
    if (names.length > 0) {
      const choice = gui.add({ level: scene?.opened.name ?? '' }, 'level', names).name('Level');
      choice.onChange((name: string) => void this.select(name));
    }
    addButton(gui, 'Open a file…', () => pickFiles((files) => this.openFiles(files)));
    if (scene) {
      addWalkFolders(gui, scene.walk, scene.world, scene.opened.edits);
      addGraphicsFolder(gui, this.graphics, scene, () => this.applyGraphics(scene));
    }
    gui.open(old ? !old._closed : innerWidth >= OPEN_PANEL_WIDTH);
    old?.folders.forEach((folder, index) => gui.folders[index].open(!folder._closed));
    old?.destroy();
  }
}
