import { VoxleafError } from '../../voxels/errors.js';

/** Decides from a slot's present bytes whether it may be replaced or removed. */
export type SlotTest = (held: Uint8Array) => boolean;

/** Keeps a level's edits as files in named slots. There is usually one slot for each version that was edited. */
export interface EditStore {
  /** Names the store in messages and in the journal, so two saved games of one level need different names. */
  readonly name: string;
  /** Every slot's file, by the slot's name. */
  list(): Promise<Map<string, Uint8Array>>;
  /** Replaces a slot whole or not at all. Returns false, and writes nothing, if `mayReplace` refuses its file. */
  write(slot: string, file: Uint8Array, mayReplace: SlotTest): Promise<boolean>;
  /** Removes a slot, unless it holds a file that `mayRemove` refuses. */
  remove(slot: string, mayRemove?: SlotTest): Promise<void>;
}

export function storageError(action: string, store: EditStore, cause: unknown): VoxleafError {
  const why = cause instanceof Error ? cause.message || cause.name : String(cause);
  return new VoxleafError('storage', `Edits could not be ${action} ${store.name}: ${why}`, { cause });
}
