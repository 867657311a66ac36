import { HEADER_BYTES } from '../../pack/container.js';
import { type Edits, readEdits } from '../../pack/edits-file.js';
import { decodePvs } from '../../pack/pvs-codec.js';
import { VoxleafError } from '../../voxels/errors.js';
import { inNode } from '../../workers/platform.js';
import type { Edit } from '../edit/edit.js';
import type { LevelSource } from '../source/level-source.js';
import { type EditStore, storageError } from './edit-store.js';
import { FileStore } from './file-store.js';
import { IndexedDbStore } from './indexed-db-store.js';
import { readJournal } from './journal.js';
import { LocalStorageStore } from './local-storage-store.js';
import { StrandedList } from './stranded-edits.js';

/** The store that `edits: name` uses: files named `<name>.<slot>.edits` under Node, and IndexedDB elsewhere. */
export const editStore = (name: string): EditStore => (inNode ? new FileStore(name) : new IndexedDbStore(name));

/** A stamp tells one save from another: the header holds the root's checksum, and the root holds all the others. */
const stampOf = (file: Uint8Array): string => file.subarray(0, HEADER_BYTES).join();

const randomName = (): string => Math.random().toString(16).slice(2, 10);

/** The slot that an open level saves to. It never writes over a file that it has not read or written itself. */
export class SaveSlot {
  /** The save that the level starts from. */
  saved?: Edits;
  /** The stamp of the slot's file ('' if it has none), then that of a write which may or may not have reached it. */
  stamps = [''];
  readonly stranded: StrandedList;
  /** Where a page keeps its journals. Node and workers have no page to leave, and so no such store. */
  readonly journals?: EditStore;
  /** What went wrong while opening, to be reported once the level can have listeners. */
  readonly problems: VoxleafError[] = [];
  private readonly store: EditStore;
  private slot: string;
  /** It starts with the time, so that journals sort from oldest to newest. */
  private readonly journalSlot = `${Date.now()}-${randomName()}`;

  static async open(store: EditStore | string, source: LevelSource): Promise<SaveSlot> {
    const slot = new SaveSlot(store, source);
    await slot.read();
    return slot;
  }

  private constructor(
    store: EditStore | string,
    private readonly source: LevelSource,
  ) {
    this.store = typeof store === 'string' ? editStore(store) : store;
    this.slot = source.description.id;
    this.stranded = new StrandedList((file) => this.reasonFor(file));
    if ('onpagehide' in globalThis)
      this.journals = new LocalStorageStore(typeof store === 'string' ? store : store.name);
  }

  /** If someone else has written the slot, this moves to a new slot and tells `onConflict`. */
  async write(file: Uint8Array, onConflict: (error: VoxleafError) => void): Promise<void> {
    const { store, stamps: known } = this;
    this.stamps = [known[0], stampOf(file)];
    try {
      while (!(await store.write(this.slot, file, (held) => held.length > 0 && known.includes(stampOf(held))))) {
        this.slot = `${this.source.description.id}-${randomName()}`;
        const message = `${store.name} holds other edits of this level, so these were saved beside them`;
        onConflict(new VoxleafError('storage', message));
      }
    } catch (cause) {
      throw storageError('saved to', store, cause);
    }
    this.stamps = [stampOf(file)];
    this.stranded.forget(store, this.slot);
  }

  async saveJournal(file: Uint8Array): Promise<void> {
    await this.journals?.write(this.journalSlot, file, () => true);
  }

  async removeJournal(): Promise<void> {
    await this.journals?.remove(this.journalSlot);
  }

  /**
   * Hands `applyAndSave` the edits of each journal that follows the level's save, and then removes that journal. Any
   * other journal, and one whose replay fails, is kept as stranded edits.
   */
  async replayJournals(applyAndSave: (edit: Edit) => Promise<void>): Promise<void> {
    const { journals, source } = this;
    const [stamp] = this.stamps;
    if (!journals) return;
    // A page that may not use localStorage has no journals.
    for (const [slot, file] of bySlot(await journals.list().catch(() => []))) {
      const edits = this.readIfSound(file);
      const follows = edits?.level === source.description.id && edits.journal?.follows.includes(stamp);
      try {
        if (follows) await applyAndSave(readJournal(file, source.description)).then(() => journals.remove(slot));
        else this.strand(journals, slot, file);
      } catch {
        this.strand(journals, slot, file);
      }
    }
  }

  /** Takes the first slot that holds edits of this version, and lists the others as stranded. */
  private async read(): Promise<void> {
    const files = await this.store.list().catch((cause: unknown) => {
      this.problems.push(storageError('read from', this.store, cause));
      return [];
    });
    // The slot named after the level's id sorts before the slots that branched from it.
    for (const [slot, file] of bySlot(files)) {
      const edits = this.saved ? undefined : this.readIfSound(file);
      if (edits?.level !== this.source.description.id || edits.journal) this.strand(this.store, slot, file);
      else [this.saved, this.slot, this.stamps] = [edits, slot, [stampOf(file)]];
    }
  }

  private strand(store: EditStore, slot: string, file: Uint8Array): void {
    const why = EXPLANATIONS[this.stranded.add(store, slot, file).reason];
    const message = `Edits in ${store.name} were kept but not applied: ${why} (see level.strandedEdits)`;
    this.problems.push(new VoxleafError('storage', message));
  }

  private reasonFor(file: Uint8Array): keyof typeof EXPLANATIONS {
    const edits = this.readIfSound(file);
    if (!edits) return 'damaged';
    return edits.level === this.source.description.id ? 'conflict' : 'version';
  }

  private readIfSound(file: Uint8Array): Edits | undefined {
    const { description, tree } = this.source;
    try {
      const edits = readEdits(file);
      if (edits.level === description.id) for (const [leaf, pvs] of edits.pvs) decodePvs(leaf, pvs, tree.count);
      return edits;
    } catch (error) {
      if (error instanceof VoxleafError) return undefined;
      throw error;
    }
  }
}

const EXPLANATIONS = {
  version: 'they belong to another version of the level',
  conflict: 'they were saved beside others, by a second tab or process',
  damaged: 'they are damaged, or in a newer format',
};

const bySlot = (files: Iterable<[string, Uint8Array]>): [string, Uint8Array][] =>
  [...files].sort(([a], [b]) => (a < b ? -1 : 1));
