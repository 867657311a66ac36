import { type LevelFile, formatLevelFile, parseLevelFile } from 'voxleaf/bake';
import { sameBytes, textOf } from '../../ui/files.js';
import { memoize } from '../signals.js';

export type SaveStatus = 'Saved' | 'Not saved yet' | 'Unsaved changes' | 'Changed on disk' | 'Deleted from disk';

/** Whether the page shows something that no file on disk holds. */
export const isDirty = (status: SaveStatus): boolean => status !== 'Saved' && status !== 'Not saved yet';

const formatSection = memoize((value: object) => formatLevelFile({ section: value } as LevelFile));

/** Two level files have the same fingerprint if they would be saved as the same text. Unchanged lists cost nothing. */
const fingerprint = (file: LevelFile): string =>
  Object.entries(file)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, value]) => `${key}: ${typeof value === 'object' ? formatSection(value) : value}`)
    .join('\n');

/** Compares three versions of a level file: the page's, the disk's, and the one that the page's work started from. */
export class SaveState {
  /** The file on disk when it was last read or written, or undefined if there was none. */
  disk: Uint8Array | undefined;
  /** The file that the page's work started from, which a save expects to replace. */
  base: Uint8Array | undefined;
  /** The fingerprints of the file on disk, of the page, and of the page when it was last equal to `base`. */
  private diskPrint: string | undefined;
  private pagePrint = '';
  private basePrint: string | undefined;

  get status(): SaveStatus {
    if (this.diskPrint === this.pagePrint) return 'Saved';
    if (this.hasConflict) return this.disk ? 'Changed on disk' : 'Deleted from disk';
    return this.disk || this.isEdited ? 'Unsaved changes' : 'Not saved yet';
  }

  /** Whether the user has changed the level since it was loaded or saved. */
  get isEdited(): boolean {
    return this.pagePrint !== this.basePrint;
  }

  /** Whether something else has changed or deleted the file since this page loaded or saved it. */
  get hasConflict(): boolean {
    return this.disk !== this.base && !sameBytes(this.disk, this.base);
  }

  isOnDisk(file: LevelFile): boolean {
    return this.diskPrint === fingerprint(file);
  }

  /** Pass `file` if it is known what the bytes hold. */
  async setDisk(bytes: Uint8Array | undefined, file?: LevelFile): Promise<void> {
    if (!file && sameBytes(bytes, this.disk)) return;
    file ??= bytes && (await parseLevelFile(bytes, '').catch(() => undefined));
    this.disk = bytes;
    this.diskPrint = file && fingerprint(file);
    this.rebaseIfSaved();
  }

  setPage(file: LevelFile): void {
    this.pagePrint = fingerprint(file);
    this.rebaseIfSaved();
  }

  /** `file` is what the page shows for those bytes. */
  setBase(bytes: Uint8Array | undefined, file: LevelFile | undefined): void {
    this.base = bytes;
    this.basePrint = file && fingerprint(file);
  }

  /** Takes over the base of recovered work, which was stored as text. */
  restoreBase(text: string | undefined): void {
    if (text === textOf(this.base)) return;
    const bytes = text === undefined ? undefined : new TextEncoder().encode(text);
    this.setBase(text === textOf(this.disk) ? this.disk : bytes, undefined);
  }

  private rebaseIfSaved(): void {
    if (this.status === 'Saved') [this.base, this.basePrint] = [this.disk, this.pagePrint];
  }
}
