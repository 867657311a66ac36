import { type LevelFile, formatLevelFile, parseLevelFile } from 'voxleaf/bake';
import { sameBytes, textOf } from '../../ui/files.js';

export type SaveStatus = 'Saved' | 'Not saved yet' | 'Unsaved changes' | 'Changed on disk' | 'Deleted from disk';

/** Compares three versions of a level file: the page's, the disk's, and the one that the page's work started from. */
export class SaveState {
  /** The file on disk when it was last read or written, or undefined if there was none. */
  disk: Uint8Array | undefined;
  /** The file that the page's work started from, which a save expects to replace. */
  base: Uint8Array | undefined;
  /** The texts that mean the same as the file on disk: its own, and the one that the tool would write for it. */
  private diskTexts: (string | undefined)[] = [];
  private pageText = '';
  /** The page's text when it was last equal to `base`. */
  private baseText: string | undefined;

  get status(): SaveStatus {
    if (this.diskTexts.includes(this.pageText)) return 'Saved';
    if (this.hasConflict) return this.disk ? 'Changed on disk' : 'Deleted from disk';
    return this.disk || this.isEdited ? 'Unsaved changes' : 'Not saved yet';
  }

  /** Whether the user has changed the level since it was loaded or saved. */
  get isEdited(): boolean {
    return this.pageText !== this.baseText;
  }

  /** Whether something else has changed or deleted the file since this page loaded or saved it. */
  get hasConflict(): boolean {
    return !sameBytes(this.disk, this.base);
  }

  isOnDisk(file: LevelFile): boolean {
    return this.diskTexts.includes(formatLevelFile(file));
  }

  async setDisk(bytes: Uint8Array | undefined): Promise<void> {
    if (sameBytes(bytes, this.disk)) return;
    const formatted = bytes && (await parseLevelFile(bytes, '').then(formatLevelFile, () => undefined));
    this.disk = bytes;
    this.diskTexts = [textOf(bytes), formatted];
    this.rebaseIfSaved();
  }

  setPage(file: LevelFile): void {
    this.pageText = formatLevelFile(file);
    this.rebaseIfSaved();
  }

  /** `text` is what the page shows for that file. */
  setBase(bytes: Uint8Array | undefined, text: string | undefined): void {
    this.base = bytes;
    this.baseText = text;
  }

  /** Takes over the base of recovered work, which was stored as text. */
  restoreBase(text: string | undefined): void {
    if (text === textOf(this.base)) return;
    const bytes = text === undefined ? undefined : new TextEncoder().encode(text);
    this.setBase(text === textOf(this.disk) ? this.disk : bytes, undefined);
  }

  private rebaseIfSaved(): void {
    if (this.status === 'Saved') this.setBase(this.disk, this.pageText);
  }
}
