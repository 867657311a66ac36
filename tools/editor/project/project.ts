import {
  type LevelFile,
  type VoxelModel,
  applyLevelFile,
  applyResourcePacks,
  bakeInWorker,
  blankModel,
  formatLevelFile,
  nameFile,
  parseLevelFile,
  readFileOrFolder,
  readResourcePacks,
  readVoxels,
} from 'voxleaf/bake';
import { sameBytes, textOf } from '../../ui/files.js';
import { notify, showError } from '../../ui/notices.js';
import { BAKE_STEPS, type Task } from '../../ui/progress.js';
import { levelName } from '../../viewer/site.js';
import { JobQueue } from '../job-queue.js';
import { LevelDocument } from '../model/document.js';
import { NOTHING } from '../model/items.js';
import { NEW_LEVEL } from '../model/new-level.js';
import { packNameOf } from '../session.js';
import { observe, watch } from '../signals.js';
import { UnsavedWorkStore, type StoredWork, type UnsavedWork } from './unsaved-work.js';
import type { ProjectFolder } from './project-folder.js';
import { recoverWork } from './recovery.js';
import { SaveState, type SaveStatus, isDirty } from './save-state.js';

/** Writing a large level takes a while, so it waits this many milliseconds for the edit to be shown first. */
const AUTOSAVE_DELAY = 300;

interface Voxels {
  source: string;
  /** The file's bytes. A folder has none, and is not read again. */
  bytes?: Uint8Array;
  model: VoxelModel;
}

/** Returns a text that differs between level files that name different voxels. */
const sourceOf = ({ voxels, dimension, box, resourcePacks }: LevelFile): string =>
  JSON.stringify([voxels, dimension, box?.min, box?.max, resourcePacks]);

async function loadVoxels(folder: ProjectFolder, file: LevelFile, known?: Voxels): Promise<Voxels> {
  const source = sourceOf(file);
  if (!file.voxels) return known?.source === source ? known : { source, model: blankModel() };
  const input = await readFileOrFolder(folder.readFile, file.voxels).catch((error: Error) => {
    throw new Error(`${folder.levelFile}: cannot read "${file.voxels}": ${error.message}`);
  });
  const bytes = input instanceof Uint8Array ? input : undefined;
  if (known?.source === source && sameBytes(bytes, known.bytes)) return known;
  const packs = await readResourcePacks(file.resourcePacks ?? [], folder.readFile);
  const model = await applyResourcePacks(await readVoxels(input, file.voxels, file), packs);
  for (const warning of model.warnings) notify(warning, 'warning');
  return { source, bytes, model };
}

/** A document and its files. It saves, follows changes on disk, and keeps unsaved work through a reload or a crash. */
export class Project {
  readonly name: string;
  /** How the page compares with the file on disk, in words for the header. */
  status: SaveStatus = 'Saved';
  private readonly state = new SaveState();
  private readonly autosave: UnsavedWorkStore;
  /** Reads and writes run one at a time, or a save could take its own write for a change on disk. */
  private readonly jobs = new JobQueue();
  private closeQuestion: (() => void) | undefined;
  private baked: { file: LevelFile; source: VoxelModel; pack: Uint8Array<ArrayBuffer> } | undefined;

  static async open(folder: ProjectFolder): Promise<Project> {
    const bytes = await folder.readLevel();
    const fresh = folder.voxels ? { voxels: folder.voxels, ...folder.part } : NEW_LEVEL;
    const file = bytes ? await parseLevelFile(bytes, folder.levelFile) : fresh;
    const voxels = await loadVoxels(folder, file);
    try {
      const project = new Project(folder, new LevelDocument(voxels.model, file), voxels);
      const { name, state, autosave } = project;
      state.setPage(file);
      state.setBase(bytes, file);
      await state.setDisk(bytes, bytes && file);
      await recoverWork(name, autosave, state, (work) => project.jobs.add(() => project.restore(work)), folder.isNew);
      return project;
    } catch (error) {
      throw nameFile(error, folder.levelFile);
    }
  }

  private constructor(
    readonly folder: ProjectFolder,
    readonly document: LevelDocument,
    private voxels: Voxels,
  ) {
    observe(this, 'status');
    this.name = levelName(folder.levelFile);
    this.autosave = new UnsavedWorkStore(folder);
  }

  /** Keeps unsaved work and follows the files, until `signal` aborts. `onFiles` is told which files have changed. */
  follow(signal: AbortSignal, onFiles: (paths: string[]) => void): void {
    const { document, folder } = this;
    watch(
      () => [document.file],
      () => {
        void this.update(AUTOSAVE_DELAY);
        // An undo can go back to a level file that names other voxels.
        if (sourceOf(document.file) !== this.voxels.source) this.reload().catch(showError);
      },
    );
    watch(
      () => document.model.warnings,
      () => document.model.warnings.forEach((warning) => notify(`${folder.levelFile}: ${warning}`, 'warning')),
    );
    this.autosave.guard(signal);
    folder.watch((paths) => {
      this.reload().catch(showError);
      if (paths) onFiles(paths);
    }, signal);
  }

  save(): Promise<void> {
    return this.jobs.add(() => this.write(this.state.disk && this.state.base));
  }

  /** Reads the level file and the voxel file again, and takes what has changed. */
  reload(): Promise<void> {
    return this.jobs.add(async () => {
      const { state } = this;
      await this.readDisk();
      if (state.hasConflict && state.disk && !state.isEdited) return this.load(state.disk);
      this.askAboutConflict();
      const { voxels: path } = this.document.file;
      const voxels = await loadVoxels(this.folder, this.document.file, this.voxels);
      if (voxels === this.voxels) return;
      this.take(voxels, this.document.file);
      notify(`Reloaded ${path}. Your leaves and objects are kept.`, 'hint');
    });
  }

  /** Copies resource packs beside the level, and stacks them on those that it has. */
  async addResourcePacks(packs: File[]): Promise<void> {
    const { document, folder } = this;
    if (!document.file.voxels) throw new Error('Resource packs are for levels that are made from Minecraft files.');
    for (const pack of packs) await folder.addAsset(pack.name, pack);
    await this.jobs.add(async () => {
      const names = packs.map(({ name }) => name);
      const kept = (document.file.resourcePacks ?? []).filter((name) => !names.includes(name));
      const file = { ...document.file, resourcePacks: [...kept, ...names] };
      this.take(await loadVoxels(folder, file), file);
    });
  }

  /** Bakes the text that a save would write, so that the pack is the one that `voxleaf bake` gives. */
  async bake({ signal, report }: Task): Promise<Uint8Array<ArrayBuffer>> {
    await this.document.typing.idle;
    const { file, source } = this.document;
    const read = await parseLevelFile(new TextEncoder().encode(formatLevelFile(file)), this.folder.levelFile);
    const pack = await bakeInWorker(applyLevelFile(source, read), {
      signal,
      readFile: this.folder.readFile,
      onWarning: (message) => void notify(message, 'warning'),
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
    const name = packNameOf(this.folder.levelFile);
    await this.folder.writePack(name, await this.bake(task));
    notify(`${this.folder.verb} ${name}`, 'hint');
  }

  private async readDisk(): Promise<Uint8Array | undefined> {
    await this.state.setDisk(await this.folder.readLevel());
    void this.update();
    return this.state.disk;
  }

  private async write(expected: Uint8Array | undefined): Promise<void> {
    await this.document.typing.idle;
    const { folder, state } = this;
    const { file } = this.document;
    const text = formatLevelFile(file);
    if (await folder.writeLevel(text, expected)) {
      const bytes = new TextEncoder().encode(text);
      await state.setDisk(bytes, file);
      state.setBase(bytes, file);
      await this.update();
      notify(`${folder.verb} ${folder.levelFile}`, 'hint');
    } else {
      await this.readDisk();
      this.askAboutConflict();
    }
  }

  private async load(bytes: Uint8Array): Promise<void> {
    const file = await parseLevelFile(bytes, this.folder.levelFile);
    this.take(await loadVoxels(this.folder, file, this.voxels), file);
    notify(`Loaded ${this.folder.levelFile} from disk. Undo brings back what was here.`, 'hint');
  }

  private take(voxels: Voxels, file: LevelFile): void {
    try {
      this.document.replaceSource(voxels.model, file);
    } catch (error) {
      throw nameFile(error, `${file.voxels ?? this.name} was not reloaded: ${this.folder.levelFile}`);
    }
    this.voxels = voxels;
  }

  /** Shows stored work in the page, as a step that can be undone. Unsaved work that it replaces is set aside. */
  private async restore(work: StoredWork): Promise<void> {
    const { file, base } = work;
    const { state, document, unsavedWork: replaced } = this;
    const voxels = sourceOf(file) === this.voxels.source ? this.voxels : await loadVoxels(this.folder, file);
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
      `${this.folder.levelFile} ${disk ? 'has changed on' : 'was deleted from'} disk, and your version is not saved.`,
      'warning',
      {
        ...(disk && { 'Load from disk': () => this.jobs.add(load) }),
        [disk ? 'Save mine over it' : 'Save it again']: () => this.jobs.add(() => this.write(disk)),
      },
    );
  }

  /** What the user would lose with this page. An unedited level is worth keeping only if its file is gone. */
  private get unsavedWork(): UnsavedWork | undefined {
    const { status, isEdited, disk, base } = this.state;
    if (!isDirty(status) || (disk && !isEdited)) return undefined;
    return { file: this.document.file, base: textOf(base), time: Date.now() };
  }

  /** Follows any change of the document or of the file on disk. Resolves with whether the unsaved work is stored. */
  private update(delay = 0): Promise<boolean> {
    this.state.setPage(this.document.file);
    if (!this.state.hasConflict) this.closeQuestion?.();
    this.status = this.state.status;
    return this.autosave.keep(this.unsavedWork, delay);
  }
}
