import { formatLevelFile } from 'voxleaf/bake';
import { download, textOf } from '../../ui/files.js';
import { notify, offerStoredWork } from '../../ui/notices.js';
import type { UnsavedWorkStore, StoredWork } from './unsaved-work.js';
import type { SaveState } from './save-state.js';

/**
 * Brings back unsaved work when a level opens. This tab's own work is restored at once. If it has none, so is the
 * newest work of a closed tab that started from the file now on disk. All other work is offered in notices.
 */
export async function recoverWork(
  name: string,
  autosave: UnsavedWorkStore,
  state: SaveState,
  restore: (work: StoredWork) => Promise<void>,
  onlyOffers = false,
): Promise<void> {
  const found: StoredWork[] = [];
  for (const work of await autosave.list()) {
    if (state.isOnDisk(work.file)) await work.remove();
    // Work that is only offered must leave this tab's slot, which the next edit overwrites.
    else found.push(onlyOffers && work.isOwn ? await autosave.setAside(work) : work);
  }
  const chosen = !onlyOffers && found.find(({ isOwn, base }) => isOwn || base === textOf(state.disk));
  if (chosen) {
    found.splice(found.indexOf(chosen), 1);
    await restore(chosen).catch(async (error: Error) => {
      notify(`Your unsaved work no longer fits this level: ${error.message}`, 'warning');
      // It must leave this tab's slot, which the next edit overwrites.
      found.push(await autosave.setAside(chosen));
      await chosen.remove();
    });
  }
  found.forEach(function offer(work, index): void {
    const when = work.time ? new Date(work.time).toLocaleString() : 'an earlier visit';
    const count = found.length > 1 ? ` (${index + 1} of ${found.length})` : '';
    const offerAgain = (error: unknown): never => {
      offer(work, index);
      throw error;
    };
    offerStoredWork(`Unsaved work from ${when} is kept, but not applied.${count}`, {
      use: { Restore: () => restore(work).catch(offerAgain) },
      download: () => download(`${name}-unsaved.level.json`, formatLevelFile(work.file)),
      remove: () => work.remove(),
    });
  });
}
