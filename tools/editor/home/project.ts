import { Emitter } from 'voxleaf';
import {
  type LevelFile,
  type VoxelModel,
  applyLevelFile,
  bakeInWorker,
  formatLevelFile,
  nameFile,
  parseLevelFile,
  readVoxels,
} from 'voxleaf/bake';
import { sameBytes, textOf } from '../../ui/files.js';
import { notify, showError } from '../../ui/notices.js';
import { BAKE_STEPS, type Task } from '../../ui/progress.js';
import { levelName } from '../../viewer/site.js';
import { LevelDocument } from '../model/document.js';
import { NOTHING } from '../model/items.js';
import { packNameOf } from '../session.js';
import { Autosave, type StoredWork, type UnsavedWork } from './autosave.js';
import type { Home } from './home.js';
import { recoverWork } from './recovery.js';
import { SaveState, type SaveStatus } from './save-state.js';

interface Voxels {
  path: string;
  bytes: Uint8Array;
  model: VoxelModel;
}

async function loadVoxels(home: Home, path: string, known?: Voxels): Promise<Voxels> {
  const bytes = await home.readFile(path).catch((error: Error) => {
    throw new Error(`${home.levelFile}: cannot read "${path}": ${error.message}`);
  });
  if (known?.path === path && sameBytes(bytes, known.bytes)) return known;
  const model = await readVoxels(bytes, path);
  for (const warning of model.warnings) notify(warning, 'warning');
  return { path, bytes, model };
}

/** A document and its files. It saves, follows changes on disk, and keeps unsaved work through a reload or a crash. */
export class Project extends Emitter<{ status: undefined; assets: string[] }> {
  readonly name: string;
  private readonly state = new SaveState();
  private readonly autosave: Autosave;
  /** Reads and writes run one at a time, or a save could take its own write for a change on disk. */
  private queue: Promise<unknown> = Promise.resolve();
  private closeQuestion: (() => void) | undefined;
  private baked: { file: LevelFile; source: VoxelModel; pack: Uint8Array<ArrayBuffer> } | undefined;

  static async open(home: Home): Promise<Project> {
    const bytes = await home.readLevel();
    const file = bytes ? await parseLevelFile(bytes, home.levelFile) : { voxels: home.voxels };
    const voxels = await loadVoxels(home, file.voxels);
    try {
      const project = new Project(home, new LevelDocument(voxels.model, file), voxels);
      const { name, state, autosave } = project;
      state.setPage(file);
      state.setBase(bytes, formatLevelFile(file));
      await state.setDisk(bytes);
      await recoverWork(name, autosave, state, (work) => project.inTurn(() => project.restore(work)));
      return project;
    } catch (error) {
      throw nameFile(error, home.levelFile);
    }
  }

  private constructor(
    readonly home: Home,
    readonly document: LevelDocument,
    private voxels: Voxels,
  ) {
    super();
    this.name = levelName(home.levelFile);
    this.autosave = new Autosave(home);
  }

  /** How the page compares with the file on disk, in words for the header. */
  get status(): SaveStatus {
    return this.state.status;
  }

  /** Whether the page shows something that no file on disk holds. */
  get isDirty(): boolean {
    return this.status !== 'Saved' && this.status !== 'Not saved yet';
  }

  /** Keeps unsaved work and follows the files, until `signal` aborts. */
  follow(signal: AbortSignal): void {
    const stop = this.document.on('change', () => {
      void this.update();
      // An undo can go back to a level file that names other voxels.
      if (this.document.file.voxels !== this.voxels.path) this.reload().catch(showError);
    });
    signal.addEventListener('abort', stop);
    this.autosave.guard(signal);
    this.home.watch((paths) => {
      this.reload().catch(showError);
      if (paths) this.emit('assets', paths);
    }, signal);
  }

  save(): Promise<void> {
    return this.inTurn(() => this.write(this.state.disk && this.state.base));
  }

  /** Reads the level file and the voxel file again, and takes what has changed. */
  reload(): Promise<void> {
    return this.inTurn(async () => {
      const { state } = this;
      await this.readDisk();
      if (state.hasConflict && state.disk && !state.isEdited) return this.load(state.disk);
      this.askAboutConflict();
      const { voxels: path } = this.document.file;
      const voxels = await loadVoxels(this.home, path, this.voxels);
      if (voxels === this.voxels) return;
      this.take(voxels, this.document.file);
      notify(`Reloaded ${path}. Your leaves and objects are kept.`, 'hint');
    });
  }

  /** Bakes the text that a save would write, so that the pack is the one that `voxleaf bake` gives. */
  async bake({ signal, report }: Task): Promise<Uint8Array<ArrayBuffer>> {
    await this.document.typed;
    const { file, source } = this.document;
    const read = await parseLevelFile(new TextEncoder().encode(formatLevelFile(file)), this.home.levelFile);
    const pack = await bakeInWorker(applyLevelFile(source, read), {
      signal,
      readFile: this.home.readFile,
      onWarning: (message) => notify(message, 'warning'),
      onProgress: ({ step, fraction }) => report(BAKE_STEPS[step], fraction),
    });
    this.baked = { file, source, pack };
    return pack;
  }

  /** Gives the pack of the last bake if nothing has been edited since, and otherwise bakes. */
  async pack(task: Task): Promise<Uint8Array<ArrayBuffer>> {
    const { baked, document } = this;
    return baked?.file === document.file && baked.source === document.source ? baked.pack : this.bake(task);
  }

  async exportPack(task: Task): Promise<void> {
    const name = packNameOf(this.home.levelFile);
    await this.home.writePack(name, await this.bake(task));
    notify(`${this.home.verb} ${name}`, 'hint');
  }

  private async readDisk(): Promise<Uint8Array | undefined> {
    await this.state.setDisk(await this.home.readLevel());
    void this.update();
    return this.state.disk;
  }

  private async write(expected: Uint8Array | undefined): Promise<void> {
    await this.document.typed;
    const { home, document, state } = this;
    const text = formatLevelFile(document.file);
    if (await home.writeLevel(text, expected)) {
      const bytes = new TextEncoder().encode(text);
      await state.setDisk(bytes);
      state.setBase(bytes, text);
      await this.update();
      notify(`${home.verb} ${home.levelFile}`, 'hint');
    } else {
      await this.readDisk();
      this.askAboutConflict();
    }
  }

  private async load(bytes: Uint8Array): Promise<void> {
    const file = await parseLevelFile(bytes, this.home.levelFile);
    this.take(await loadVoxels(this.home, file.voxels, this.voxels), file);
    notify(`Loaded ${this.home.levelFile} from disk. Undo brings back what was here.`, 'hint');
  }

  private take(voxels: Voxels, file: LevelFile): void {
    try {
      this.document.replaceSource(voxels.model, file);
    } catch (error) {
      throw nameFile(error, `${file.voxels} was not reloaded: ${this.home.levelFile}`);
    }
    this.voxels = voxels;
  }

  /** Shows stored work in the page, as a step that can be undone. Unsaved work that it replaces is set aside. */
  private async restore(work: StoredWork): Promise<void> {
    const { file, base } = work;
    const { state, document, unsavedWork: replaced } = this;
    const voxels = file.voxels === this.voxels.path ? this.voxels : await loadVoxels(this.home, file.voxels);
    if (voxels === this.voxels) document.commit('Recover unsaved work', { file, selection: NOTHING });
    else this.take(voxels, file);
    if (replaced) await this.autosave.setAside(replaced);
    state.restoreBase(base);
    if (await this.update()) await work.remove();
    notify('Recovered your unsaved work. Undo goes back to what was here.', 'hint');
    this.askAboutConflict();
  }

  private askAboutConflict(): void {
    const { disk, hasConflict } = this.state;
    if (!hasConflict) return;
    const load = async (): Promise<void> => this.load((await this.readDisk()) ?? disk!);
    this.closeQuestion?.();
    this.closeQuestion = notify(
      `${this.home.levelFile} ${disk ? 'has changed on' : 'was deleted from'} disk, and your version is not saved.`,
      'warning',
      {
        ...(disk && { 'Load from disk': () => this.inTurn(load) }),
        [disk ? 'Save mine over it' : 'Save it again']: () => this.inTurn(() => this.write(disk)),
      },
    );
  }

  /** What the user would lose with this page. An unedited level is worth keeping only if its file is gone. */
  private get unsavedWork(): UnsavedWork | undefined {
    const { isEdited, disk, base } = this.state;
    if (!this.isDirty || (disk && !isEdited)) return undefined;
    return { file: this.document.file, base: textOf(base), time: Date.now() };
  }

  /** Follows any change of the document or of the file on disk. Resolves with whether the unsaved work is stored. */
  private update(): Promise<boolean> {
    this.state.setPage(this.document.file);
    if (!this.state.hasConflict) this.closeQuestion?.();
    this.emit('status', undefined);
    return this.autosave.keep(this.unsavedWork);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}
