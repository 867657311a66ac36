import { HEADER_BYTES } from '../../pack/container.js';
import { type Edits, readEdits } from '../../pack/edits-file.js';
import type { PackIndex } from '../../pack/pack-index.js';
import { decodeRow } from '../../pack/row-codec.js';
import { VoxleafError } from '../../voxels/errors.js';
import { type EditStore, storeNamed } from './edit-store.js';

/** Saved edits that were not applied. They stay stored until they are discarded. */
export interface StrandedEdits {
  /** Made on another version of the level, saved by a second tab or process at the same time, or unreadable. */
  reason: 'version' | 'conflict' | 'damaged';
  /** For `level.importEdits`, or to offer as a download. */
  bytes: Uint8Array;
  discard(): Promise<void>;
}

const EXPLANATIONS = {
  version: 'they belong to another version of the level',
  conflict: 'they were saved beside others, by a second tab or process',
  damaged: 'they are damaged, or in a newer format',
};

/** The header holds the root's checksum, and the root all the others, so it tells one save from another. */
const stampOf = (file: Uint8Array): string => file.subarray(0, HEADER_BYTES).join();

/** The slot that an open level saves to. It never writes over anything that it has not read. */
export class SaveSlot {
  /** What was found for this version of the level. */
  saved?: Edits;
  readonly stranded: StrandedEdits[] = [];
  /** What went wrong while opening, to be reported once there can be listeners. */
  readonly problems: VoxleafError[] = [];
  private readonly store: EditStore;
  private readonly index: PackIndex;
  private readonly levelId: string;
  private slot: string;
  private stamp?: string;

  constructor(store: EditStore | string, index: PackIndex) {
    this.store = typeof store === 'string' ? storeNamed(store) : store;
    this.index = index;
    this.slot = this.levelId = index.description.id;
  }

  /** Takes the slot of this version's edits, if there is one, and lists the others as stranded. */
  async read(): Promise<this> {
    const files = await this.store.list().catch((cause: unknown) => {
      this.problems.push(this.failure('read from', cause));
      return [];
    });
    // A level's own id sorts before the slots that branch from it.
    for (const [slot, file] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) this.examine(slot, file);
    return this;
  }

  /** Where the slot has been written by someone else, this moves to a new one, and tells `onConflict`. */
  async write(file: Uint8Array, onConflict: (error: VoxleafError) => void): Promise<void> {
    try {
      while (!(await this.store.write(this.slot, file, (held) => stampOf(held) === this.stamp))) {
        this.slot = `${this.levelId}-${Math.random().toString(16).slice(2, 10)}`;
        const message = `${this.store.name} holds other edits of this level, so these were saved beside them`;
        onConflict(new VoxleafError('storage', message));
      }
      this.stamp = stampOf(file);
    } catch (cause) {
      throw this.failure('saved to', cause);
    }
  }

  private examine(slot: string, file: Uint8Array): void {
    const edits = readIfSound(file, this.index);
    if (edits?.level === this.levelId && !this.saved) {
      [this.saved, this.slot, this.stamp] = [edits, slot, stampOf(file)];
      return;
    }
    const reason = edits ? (edits.level === this.levelId ? 'conflict' : 'version') : 'damaged';
    const stranded: StrandedEdits = {
      reason,
      bytes: file,
      discard: async () => {
        if (!this.stranded.includes(stranded)) return;
        await this.store.remove(slot).catch((cause: unknown) => Promise.reject(this.failure('removed from', cause)));
        const at = this.stranded.indexOf(stranded);
        if (at >= 0) this.stranded.splice(at, 1);
      },
    };
    this.stranded.push(stranded);
    const message = `Edits in ${this.store.name} were kept but not applied: ${EXPLANATIONS[reason]}`;
    this.problems.push(new VoxleafError('storage', `${message} (see level.strandedEdits)`));
  }

  private failure(action: string, cause: unknown): VoxleafError {
    const why = cause instanceof Error ? cause.message || cause.name : String(cause);
    return new VoxleafError('storage', `Edits could not be ${action} ${this.store.name}: ${why}`, { cause });
  }
}

function readIfSound(file: Uint8Array, { description, tree }: PackIndex): Edits | undefined {
  try {
    const edits = readEdits(file);
    if (edits.level === description.id) for (const [leaf, row] of edits.rows) decodeRow(leaf, row, tree.count);
    return edits;
  } catch (error) {
    if (error instanceof VoxleafError) return undefined;
    throw error;
  }
}
