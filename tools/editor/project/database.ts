import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import type { LevelFile } from 'voxleaf/bake';
import type { FileSet } from '../../ui/files.js';
import { notify } from '../../ui/notices.js';

interface Schema extends DBSchema {
  /** Version 0.1 kept unsaved work here, by `ProjectFolder.key`. It is now only read and deleted. */
  unsaved: { key: string; value: { file: LevelFile; base: Uint8Array | undefined } };
  /** The files that were dropped last. */
  files: { key: 'last'; value: FileSet };
}

const database = openDB<Schema>('voxleaf-editor', 1, {
  upgrade: (created) => (['unsaved', 'files'] as const).forEach((store) => created.createObjectStore(store)),
});

/** Runs a request on the level tool's IndexedDB database. A failure is shown as a warning, and gives undefined. */
export const useDatabase = <Result>(
  use: (opened: IDBPDatabase<Schema>) => Promise<Result>,
): Promise<Result | undefined> => database.then(use).catch(warnOfStorage);

export function warnOfStorage(error: Error): undefined {
  notify(`Unsaved work cannot be kept for a reload, so save often: ${error.message || error.name}`, 'warning');
  return undefined;
}
