import { type EditStore, storageError } from './edit-store.js';

/** Saved edits that were not applied when the level was opened. They stay stored until they are discarded. */
export interface StrandedEdits {
  /** They were made on another version of the level, were saved by a second tab or process, or cannot be read. */
  reason: 'version' | 'conflict' | 'damaged';
  /** The file, for `level.importEdits` or to offer as a download. */
  bytes: Uint8Array;
  /**
   * Removes them from the store, and resolves with true. It never removes a file that has changed since it was read,
   * or voxels that importing these bytes has skipped. It then resolves with false, and `level.strandedEdits` has a new
   * entry for what was kept.
   */
  discard(): Promise<boolean>;
}

interface Origin {
  store: EditStore;
  slot: string;
  /** A file of the voxels that the last import of these edits skipped. */
  remainder?: Uint8Array;
}

const areEqual = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, i) => byte === b[i]);

/** Keeps `level.strandedEdits` in step with the slots that its entries came from. */
export class StrandedList {
  readonly entries: StrandedEdits[] = [];
  private readonly origins = new Map<StrandedEdits, Origin>();

  constructor(private readonly reasonFor: (file: Uint8Array) => StrandedEdits['reason']) {}

  add(store: EditStore, slot: string, bytes: Uint8Array): StrandedEdits {
    let discarded: Promise<boolean> | undefined;
    const entry: StrandedEdits = {
      reason: this.reasonFor(bytes),
      bytes,
      discard: () =>
        (discarded ??= this.discard(entry).catch((cause: unknown) => {
          discarded = undefined;
          throw storageError('removed from', store, cause);
        })),
    };
    this.entries.push(entry);
    this.origins.set(entry, { store, slot });
    return entry;
  }

  /** Drops the entry for a slot, which no longer holds the entry's bytes. */
  forget(store: EditStore, slot: string): void {
    for (const [entry, origin] of this.origins) {
      if (origin.store !== store || origin.slot !== slot) continue;
      this.origins.delete(entry);
      this.entries.splice(this.entries.indexOf(entry), 1);
    }
  }

  /** Notes the voxels that an import of a file leaves out, so that discarding the file keeps them. */
  noteImport(file: Uint8Array, remainder: Uint8Array | undefined): void {
    for (const [entry, origin] of this.origins) if (areEqual(entry.bytes, file)) origin.remainder = remainder;
  }

  private async discard(entry: StrandedEdits): Promise<boolean> {
    const origin = this.origins.get(entry);
    if (!origin) return true;
    const { store, slot, remainder } = origin;
    const read = async (): Promise<Uint8Array | undefined> => (await store.list()).get(slot);
    const isUnchanged = (held: Uint8Array | undefined): boolean => held !== undefined && areEqual(held, entry.bytes);
    // A game's own store need not take the second argument of `remove`, so the slot is tested here as well.
    if (isUnchanged(await read()))
      await (remainder ? store.write(slot, remainder, isUnchanged) : store.remove(slot, isUnchanged));
    const kept = await read();
    // The level itself may have saved into the slot since it was emptied.
    if (!this.origins.has(entry)) return true;
    this.forget(store, slot);
    if (kept) this.add(store, slot, kept);
    return !kept;
  }
}
