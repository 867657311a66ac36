import { type IDBPDatabase, openDB } from 'idb';
import type { Preset } from 'voxleaf/three';
import type { FileSet } from '../ui/files.js';

/** Files that are larger than this together are not kept, so that they leave room for edits. */
const MAX_KEPT_BYTES = 64 * 2 ** 20;

/** What the viewer keeps in the browser across a reload. */
interface Remembered {
  graphics: Preset;
  /** The files that were last dropped or picked. */
  files: FileSet | undefined;
}

/** A browser that refuses storage remembers nothing. */
async function withStore<Result>(work: (database: IDBPDatabase) => Promise<Result>): Promise<Result | undefined> {
  try {
    const database = await openDB('voxleaf-viewer', 1, { upgrade: (empty) => empty.createObjectStore('values') });
    return await work(database).finally(() => database.close());
  } catch {
    return undefined;
  }
}

export const recall = <Key extends keyof Remembered>(key: Key): Promise<Remembered[Key] | undefined> =>
  withStore((database) => database.get('values', key));

export const remember = <Key extends keyof Remembered>(key: Key, value: Remembered[Key]): Promise<unknown> =>
  withStore((database) => database.put('values', value, key));

export function rememberFiles(files: FileSet): Promise<unknown> {
  const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  return remember('files', bytes <= MAX_KEPT_BYTES ? files : undefined);
}
