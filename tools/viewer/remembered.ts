import { type IDBPDatabase, openDB } from 'idb';
import type { Preset } from 'voxleaf/three';
import type { FileSet } from '../ui/files.js';

/** Files that are larger than this together are not kept, so that they leave room for edits. */
const MAX_KEPT_BYTES = 64 * 2 ** 20;

const PRESET_KEY = 'voxleaf-viewer graphics';

/** A browser that refuses storage remembers nothing. */
async function unlessRefused<Result>(work: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch {
    return undefined;
  }
}

const withStore = <Result>(work: (database: IDBPDatabase) => Promise<Result>): Promise<Result | undefined> =>
  unlessRefused(async () => {
    const database = await openDB('voxleaf-viewer', 1, { upgrade: (empty) => empty.createObjectStore('values') });
    return work(database).finally(() => database.close());
  });

export const recallFiles = (): Promise<FileSet | undefined> => withStore((database) => database.get('values', 'files'));

/** Keeps the files that were last dropped or picked. */
export function rememberFiles(files: FileSet): Promise<unknown> {
  const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  return withStore((database) => database.put('values', bytes <= MAX_KEPT_BYTES ? files : undefined, 'files'));
}

export const recallPreset = (): Promise<Preset | undefined> =>
  unlessRefused(() =>
    JSON.parse(localStorage.getItem(PRESET_KEY)!, (key, value) =>
      key === 'viewDistance' ? (value ?? Infinity) : value,
    ),
  );

/** This writes at once, so a reload that follows cannot lose it. */
export const rememberPreset = (preset: Preset): Promise<void> =>
  unlessRefused(() => localStorage.setItem(PRESET_KEY, JSON.stringify(preset)));
