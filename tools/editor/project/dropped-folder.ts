import { type EditStore, VoxleafError, editStore } from 'voxleaf';
import { type ReadFile, formatLevelFile, isLevelFile, isPack } from 'voxleaf/bake';
import { type FileSet, bytesOf, download, findFile } from '../../ui/files.js';
import { assetsOf, mainPathOf, readerOf } from '../../ui/open-files.js';
import { levelName } from '../../viewer/site.js';
import { NEW_LEVEL } from '../model/new-level.js';
import { MODEL_FILE } from '../session.js';
import { useDatabase } from './database.js';
import type { ProjectFolder } from './project-folder.js';

/** More than this, such as a large Minecraft save, would not fit in memory, and is remembered without copies. */
const MOST_COPIED_BYTES = 2 ** 29;

/** Files that were dropped on the page. The browser keeps a copy, so that a reload finds them, and saving downloads. */
export class DroppedFolder implements ProjectFolder {
  readonly key: string;
  readonly store: EditStore;
  readonly levelFile: string;
  readonly voxels: string;
  readonly assets: ProjectFolder['assets'];
  readonly verb = 'Downloaded';
  readonly readFile: ReadFile;
  /** The path of the level file's folder among the dropped files, with its final slash. */
  private readonly prefix: string;

  static async of(files: FileSet): Promise<DroppedFolder> {
    const path = mainPathOf(new Map([...files].filter(([name]) => files.size === 1 || !/\.voxleaf$/i.test(name))));
    const file = files.get(path);
    // The path of a Minecraft save is that of its folder.
    if (!file) return new DroppedFolder(files, path, false);
    const head = await bytesOf(file.slice(0, 1024));
    if (isPack(head, file.name))
      throw new VoxleafError(
        'input',
        `${file.name} is a pack. Open the level file or voxel file that it was baked from.`,
      );
    return new DroppedFolder(files, path, isLevelFile(head, file.name));
  }

  static ofNewLevel(): DroppedFolder {
    const file = new File([formatLevelFile(NEW_LEVEL)], 'untitled.level.json');
    return new DroppedFolder(new Map([[file.name, file]]), file.name, true, true);
  }

  /** The files that were open last. */
  static async last(): Promise<DroppedFolder | undefined> {
    const files = await useDatabase((database) => database.get('files', 'last'));
    return files && DroppedFolder.of(files);
  }

  private constructor(
    private readonly files: FileSet,
    path: string,
    isLevel: boolean,
    readonly isNew = false,
  ) {
    this.prefix = path.replace(/[^/]*$/, '');
    this.voxels = path.slice(this.prefix.length);
    this.levelFile = isLevel ? this.voxels : `${levelName(this.voxels)}.level.json`;
    this.key = `dropped/${this.levelFile}`;
    this.store = editStore(`unsaved/${this.key}`);
    this.readFile = readerOf(files, path);
    this.assets = assetsOf(files, path);
  }

  async readLevel(): Promise<Uint8Array | undefined> {
    const file = this.files.get(this.prefix + this.levelFile);
    return file && bytesOf(file);
  }

  async writeLevel(text: string): Promise<boolean> {
    download(this.levelFile, text);
    await this.addAsset(this.levelFile, new File([text], this.levelFile));
    return true;
  }

  async writePack(name: string, pack: Uint8Array): Promise<void> {
    download(name, pack);
  }

  async addAsset(path: string, file: File): Promise<void> {
    this.files.set(this.prefix + path, file);
    await this.remember();
  }

  /** Puts a file in the place of the one that `readFile` finds. */
  async replace(path: string, file: File): Promise<void> {
    const old = findFile(this.files, this.prefix + this.levelFile, path);
    for (const [key, other] of this.files) if (other === old) this.files.set(key, file);
    await this.remember();
  }

  async models(): Promise<string[]> {
    const inFolder = [...this.files.keys()].filter((path) => path.startsWith(this.prefix) && MODEL_FILE.test(path));
    return inFolder.map((path) => path.slice(this.prefix.length));
  }

  /** A page cannot watch a dropped file, but the one just dropped may be newer than the work that was recovered. */
  watch(onChange: () => void): void {
    onChange();
  }

  /** Stores the files for a reload. It stores copies, since a dropped file cannot be read once it changes on disk. */
  async remember(): Promise<void> {
    const bytes = [...this.files.values()].reduce((sum, { size }) => sum + size, 0);
    for (const [path, file] of this.files) {
      if (copies.has(file) || bytes > MOST_COPIED_BYTES) continue;
      const copy = new File([await file.arrayBuffer()], file.name);
      copies.add(copy);
      this.files.set(path, copy);
    }
    await useDatabase((database) => database.put('files', this.files, 'last'));
  }
}

const copies = new WeakSet<File>();
