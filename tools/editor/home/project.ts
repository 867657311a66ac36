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
import { download } from '../../ui/files.js';
import { notify, showError } from '../../ui/notices.js';
import { BAKE_STEPS, type Task } from '../../ui/progress.js';
import { levelName } from '../../viewer/site.js';
import { LevelDocument } from '../model/document.js';
import { NOTHING } from '../model/items.js';
import { packNameOf } from '../session.js';
import type { Home } from './home.js';
import { keep, recall } from './keepsakes.js';

const sameBytes = (a?: Uint8Array, b?: Uint8Array): boolean => a === b || (!!a && !!b && indexedDB.cmp(a, b) === 0);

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
  if (model.unknownBlocks.length > 0)
    notify(`${path}: unknown blocks are drawn with a guessed look: ${model.unknownBlocks.join(', ')}`, 'warning');
  return { path, bytes, model };
}

/** A document and its files. It saves, follows changes on disk, and keeps unsaved work through a reload. */
export class Project extends Emitter<{ saved: undefined; assets: string[] }> {
  readonly name: string;
  /** What the level file holds, as far as the document knows. */
  private saved: LevelFile;
  /** One thing at a time, or a save could take its own write for a change on disk. */
  private queue: Promise<unknown> = Promise.resolve();
  private baked: { file: LevelFile; source: VoxelModel; pack: Uint8Array<ArrayBuffer> } | undefined;

  static async open(home: Home): Promise<Project> {
    const bytes = await home.readLevel();
    const file = bytes ? await parseLevelFile(bytes, home.levelFile) : { voxels: home.voxels };
    const voxels = await loadVoxels(home, file.voxels);
    try {
      const project = new Project(home, new LevelDocument(voxels.model, file), voxels, bytes);
      await project.recover();
      return project;
    } catch (error) {
      throw nameFile(error, home.levelFile);
    }
  }

  private constructor(
    readonly home: Home,
    readonly document: LevelDocument,
    private voxels: Voxels,
    /** The level file that a save expects to replace. */
    private base: Uint8Array | undefined,
  ) {
    super();
    this.name = levelName(home.levelFile);
    this.saved = document.file;
  }

  get isDirty(): boolean {
    return this.document.file !== this.saved;
  }

  get hasFile(): boolean {
    return this.base !== undefined;
  }

  /** Keeps unsaved work and follows the files, until `signal` aborts. */
  follow(signal: AbortSignal): void {
    const stop = this.document.on('change', () => {
      this.keepUnsaved();
      // An undo can go back to a level file that names other voxels.
      if (this.document.file.voxels !== this.voxels.path) this.reload().catch(showError);
    });
    signal.addEventListener('abort', stop);
    // Another tab on the same level may have put its own work there since.
    addEventListener('pagehide', () => this.isDirty && this.keepUnsaved(), { signal });
    this.home.watch((paths) => {
      this.reload().catch(showError);
      if (paths) this.emit('assets', paths);
    }, signal);
  }

  save(): Promise<void> {
    return this.inTurn(() => this.write(this.base));
  }

  /** Reads the level file and the voxel file again, and takes what has changed. */
  reload(): Promise<void> {
    return this.inTurn(async () => {
      const bytes = await this.home.readLevel();
      const hasChanged = !sameBytes(bytes, this.base);
      if (hasChanged && bytes && !this.isDirty) return this.load(bytes);
      if (hasChanged) this.askAbout(bytes);
      const { voxels: path } = this.document.file;
      const voxels = await loadVoxels(this.home, path, this.voxels);
      if (voxels === this.voxels) return;
      this.take(voxels, this.document.file);
      notify(`Reloaded ${path}. Your leaves and objects are kept.`, 'hint');
    });
  }

  /** A full bake of the text that a save would write, which makes it the pack that `voxleaf bake` gives. */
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

  /** The last full bake will do, if nothing has been edited since. */
  async pack(task: Task): Promise<Uint8Array<ArrayBuffer>> {
    const { baked, document } = this;
    return baked?.file === document.file && baked.source === document.source ? baked.pack : this.bake(task);
  }

  async exportPack(task: Task): Promise<void> {
    const name = packNameOf(this.home.levelFile);
    await this.home.writePack(name, await this.bake(task));
    notify(`${this.home.verb} ${name}`, 'hint');
  }

  private async write(expected: Uint8Array | undefined): Promise<void> {
    await this.document.typed;
    const { home, document } = this;
    const { file } = document;
    const text = formatLevelFile(file);
    if (!(await home.writeLevel(text, expected))) return this.askAbout(await home.readLevel());
    this.settle(file, new TextEncoder().encode(text));
    notify(`${home.verb} ${home.levelFile}`, 'hint');
  }

  private async load(bytes: Uint8Array): Promise<void> {
    const file = await parseLevelFile(bytes, this.home.levelFile);
    this.take(await loadVoxels(this.home, file.voxels, this.voxels), file);
    this.settle(file, bytes);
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

  private settle(file: LevelFile, bytes: Uint8Array): void {
    this.saved = file;
    this.base = bytes;
    this.keepUnsaved();
    this.emit('saved', undefined);
  }

  private askAbout(onDisk: Uint8Array | undefined): void {
    const choose = (work: () => Promise<void>) => (): void => void this.inTurn(work).catch(showError);
    const load = async (): Promise<void> => this.load((await this.home.readLevel()) ?? onDisk!);
    notify(
      `${this.home.levelFile} has ${onDisk ? 'changed on' : 'gone from the'} disk, and your version is not saved.`,
      'warning',
      {
        ...(onDisk && { 'Load from disk': choose(load) }),
        'Save mine over it': choose(() => this.write(onDisk)),
      },
    );
  }

  private async recover(): Promise<void> {
    const { home, document } = this;
    const unsaved = await recall('unsaved', home.key);
    if (!unsaved || formatLevelFile(unsaved.file) === formatLevelFile(document.file)) return;
    try {
      if (unsaved.file.voxels !== document.file.voxels) throw new Error(`it was made for ${unsaved.file.voxels}`);
      document.commit('Recover unsaved work', { file: unsaved.file, selection: NOTHING });
      this.base = unsaved.base;
      notify('Recovered your unsaved work. Undo goes back to the saved level.', 'hint');
    } catch (error) {
      notify(`Your unsaved work no longer fits this level: ${(error as Error).message}`, 'warning', {
        'Download it': () => download(`${this.name}-unsaved.level.json`, formatLevelFile(unsaved.file)),
      });
    }
  }

  private keepUnsaved(): void {
    void keep('unsaved', this.home.key, this.isDirty ? { file: this.document.file, base: this.base } : undefined);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}
