import { type DBSchema, openDB } from 'idb';
import type { LevelFile } from 'voxleaf/bake';
import type { FileSet } from '../../ui/files.js';
import { notify } from '../../ui/notices.js';

/** Work that has not been saved. */
export interface Unsaved {
  file: LevelFile;
  /** The level file that it started from. */
  base: Uint8Array | undefined;
}

interface Keepsakes extends DBSchema {
  unsaved: { key: string; value: Unsaved };
  files: { key: string; value: FileSet };
}

type Store = 'unsaved' | 'files';

const database = openDB<Keepsakes>('voxleaf-editor', 1, {
  upgrade: (created) => (['unsaved', 'files'] as const).forEach((store) => created.createObjectStore(store)),
});

let failed = false;

/** Whether a reload would now lose work. */
export const cannotKeep = (): boolean => failed;

function warn(error: Error): undefined {
  if (!failed)
    notify(
      `This browser cannot keep unsaved work for a reload, so save often: ${error.message || error.name}`,
      'warning',
    );
  failed = true;
  return undefined;
}

/** Keeps a value in the browser through a reload or a crash. Undefined forgets it. */
export async function keep<Name extends Store>(
  store: Name,
  key: string,
  value?: Keepsakes[Name]['value'],
): Promise<void> {
  await database
    .then<unknown>((opened) => (value ? opened.put(store, value, key) : opened.delete(store, key)))
    .catch(warn);
}

export const recall = <Name extends Store>(store: Name, key: string): Promise<Keepsakes[Name]['value'] | undefined> =>
  database.then((opened) => opened.get(store, key)).catch(warn);
