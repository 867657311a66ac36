import type { Level, StrandedEdits } from 'voxleaf';
import { Digger } from '../ui/digger.js';
import { bytesOf, download, pickFiles } from '../ui/files.js';
import { notify, offerStoredWork } from '../ui/notices.js';
import { HostNotice } from './host-notice.js';
import { importAnyVersion } from './import-edits.js';

const REASONS: Record<StrandedEdits['reason'], string> = {
  version: 'Edits from another version of this level are kept, but not applied.',
  conflict: 'Edits that another tab made to this level are kept, but not applied.',
  damaged: 'Edits of this level that cannot be read are kept.',
};

/** The user's commands on a level's edits as a whole, and the notices about edits that are not applied or not saved. */
export class SavedEdits {
  readonly digger: Digger;
  readonly hostNotice = new HostNotice();
  private offers: (() => void)[] = [];

  constructor(
    private readonly level: Level,
    private readonly name: string,
  ) {
    this.digger = new Digger(level);
    level.on('error', this.showError);
  }

  /** Shows an error of the level or its world. A failed save comes with a button that exports the edits. */
  readonly showError = (error: Error): void => {
    // Stranded edits have notices of their own.
    if (error.message.includes('strandedEdits')) return;
    if (this.hostNotice.show(error)) return;
    const isUnsaved = 'code' in error && error.code === 'storage';
    notify(error.message, 'error', isUnsaved ? { 'Export edits': () => this.export() } : {});
  };

  async export(): Promise<void> {
    download(`${this.name}.edits`, await this.level.exportEdits());
  }

  import(): void {
    pickFiles(async (files) => {
      for (const file of files.values()) await this.apply(await bytesOf(file), file.name);
    }, false);
  }

  revert(): void {
    notify(`Put every voxel of ${this.name} back as it was baked? This cannot be undone.`, 'warning', {
      Revert: () => this.digger.clearHistoryAfter(() => this.level.revertEdits()),
      Cancel: () => {},
    });
  }

  /** Shows a notice for each set of stored edits that the level did not apply. */
  offerStranded(): void {
    for (const close of this.offers) close();
    this.offers = this.level.strandedEdits.map((edits, index, all) => {
      const apply = async (): Promise<void> => {
        await this.apply(edits.bytes);
        // The old copy goes only once the new one is safe.
        await this.level.save();
        await edits.discard();
      };
      const remove = async (): Promise<void> => {
        if (!(await edits.discard()))
          notify('Another tab has changed those edits, so they were not deleted.', 'warning');
      };
      // Whatever is still stored afterwards, such as another tab's newer edits, is offered again.
      const andOfferRest = (work: () => Promise<void>) => () => work().finally(() => this.offerStranded());
      return offerStoredWork(REASONS[edits.reason] + (all.length > 1 ? ` (${index + 1} of ${all.length})` : ''), {
        use: edits.reason === 'damaged' ? {} : { Apply: andOfferRest(apply) },
        download: () => download(`${this.name}-earlier.edits`, edits.bytes),
        remove: andOfferRest(remove),
      });
    });
  }

  private async apply(file: Uint8Array, fileName?: string): Promise<void> {
    const { isOtherVersion, missing } = await this.digger.clearHistoryAfter(() => importAnyVersion(this.level, file));
    if (isOtherVersion && fileName)
      notify(`Applied ${fileName}, which was made on another version of this level.`, 'hint');
    if (missing) notify(`The edits were applied, but ${missing}.`, 'warning');
  }
}
