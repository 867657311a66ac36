import type { PackIndex } from '../../pack/pack-index.js';
import { inNode } from '../../workers/platform.js';
import type { EditStore } from './edit-store.js';
import type { SaveSlot } from './save-slot.js';

export const DATABASE = 'voxleaf';

/** Where a level's edits go, and what was there when it was opened. */
export interface Saves {
  /** A store, or the name of the platform's own. */
  store: EditStore | string;
  slot?: SaveSlot;
}

/** A site that has never saved an edit fetches none of the storage code, and is given no database. */
export async function findSaves(store: EditStore | string, index: PackIndex): Promise<Saves> {
  const isUnused = typeof store === 'string' && !inNode && !(await hasDatabase().catch(() => true));
  if (isUnused) return { store };
  const { SaveSlot } = await import('./editor.js');
  return { store, slot: await new SaveSlot(store, index).read() };
}

const hasDatabase = async (): Promise<boolean> => (await indexedDB.databases()).some(({ name }) => name === DATABASE);
