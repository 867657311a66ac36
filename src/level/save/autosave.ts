import type { Edit } from '../edit/edit.js';
import type { LevelState } from '../level-state.js';
import { writeJournal } from './journal.js';
import type { SaveSlot } from './save-slot.js';

/** Edits that are made within this many milliseconds are saved together. */
const DELAY_MS = 50;

/** Each save writes all edits, so a large file waits longer. */
const BYTES_PER_EXTRA_MS = 10_000;

/**
 * Saves a level's edits soon after they are made. Without a slot it only encodes the edited chunks, so that they can
 * unload. If the page is left before an edit is stored, the edit goes into a journal, which the next visit replays.
 */
export class Autosave {
  /** Counts the changes to the level. Those up to `savedVersion` are stored. */
  private version = 0;
  private savedVersion = 0;
  /** The edits that are not stored yet, in order, each with the version that must be saved to store it. */
  private readonly unsaved = new Map<Edit, number>();
  /** Whether the page has been left with edits unsaved. It may still run for a moment, or come back from a cache. */
  private hasJournal = false;
  private lastBytes = 0;
  private lastWrite: Promise<void> = Promise.resolve();
  /** The write that waits for the last one to end. Further calls to `save` share it. */
  private nextWrite?: Promise<void>;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly state: LevelState,
    private readonly slot: SaveSlot | undefined,
    private readonly snapshot: () => Uint8Array,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Remembers an edit for the journal, from the call that asked for it until it is stored or has failed. */
  track(edit: Edit, applied: Promise<unknown>): void {
    if (!this.slot?.journals) return;
    this.unsaved.set(edit, Infinity);
    addEventListener('pagehide', this.saveJournal);
    void applied
      .then(
        () => this.unsaved.set(edit, this.version),
        () => this.unsaved.delete(edit),
      )
      .then(() => this.forgetSaved());
  }

  noteChange(): void {
    this.version++;
  }

  saveSoon(): void {
    if (!this.state.source.inMemory)
      this.timer ??= setTimeout(() => void this.save(), DELAY_MS + this.lastBytes / BYTES_PER_EXTRA_MS);
  }

  /** Saves all that has changed so far. A failure rejects, and is reported as well. */
  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const write = (this.nextWrite ??= this.lastWrite.then(() => this.write()));
    this.lastWrite = write.catch(this.onError);
    return write;
  }

  private async write(): Promise<void> {
    const { slot, state } = this;
    this.nextWrite = undefined;
    if (this.version === this.savedVersion || state.source.inMemory) return;
    await state.chunks.encodeInSlices();
    const { version } = this;
    if (slot) {
      const file = this.snapshot();
      this.lastBytes = file.length;
      const written = slot.write(file, this.onError);
      // The journal names the saves that it can follow, and this is a new one.
      if (this.hasJournal) this.saveJournal();
      await written;
    } else state.chunks.encodeEdits();
    this.savedVersion = version;
    this.forgetSaved();
  }

  private forgetSaved(): void {
    const { slot, unsaved } = this;
    for (const [edit, version] of unsaved) if (version <= this.savedVersion) unsaved.delete(edit);
    if (!slot?.journals || unsaved.size > 0) return;
    removeEventListener('pagehide', this.saveJournal);
    if (this.hasJournal) slot.removeJournal().catch(this.onError);
    this.hasJournal = false;
  }

  private readonly saveJournal = (): void => {
    const slot = this.slot!;
    this.hasJournal = true;
    slot.saveJournal(writeJournal(this.unsaved.keys(), this.state.source.description, slot.stamps)).catch(this.onError);
  };
}
