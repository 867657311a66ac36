import type { Level, StrandedEdits } from 'voxleaf';
import { bytesOf, download, pickFiles } from './files.js';
import { notify, showError } from './notices.js';

const REASONS: Record<StrandedEdits['reason'], string> = {
  version: 'This browser holds edits from another version of this level. They are kept, but not applied.',
  conflict: 'This browser holds edits that another tab made to this level. They are kept, but not applied.',
  damaged: 'This browser holds edits of this level that cannot be read. They are kept.',
};

export function exportEdits(level: Level, name: string): void {
  level.exportEdits().then((bytes) => download(`${name}.edits`, bytes), showError);
}

export function importEdits(level: Level): void {
  pickFiles(async (files) => {
    for (const file of files.values()) await level.importEdits(await bytesOf(file));
  }, false);
}

export function revertEdits(level: Level, name: string): void {
  notify(`Put every voxel of ${name} back as it was baked? This cannot be undone.`, 'warning', {
    Revert: () => void level.revertEdits().catch(showError),
  });
}

/**
 * Shows what goes wrong with a level, and offers a way out where edits are at stake. Call it as soon as the level
 * opens. It returns its listener, for the errors of a world.
 */
export function reportProblems(level: Level, name: string): (error: Error) => void {
  level.strandedEdits.forEach((edits, index, all) => {
    const apply = async (): Promise<void> => {
      await level.importEdits(edits.bytes, { anyVersion: true });
      // The old copy goes only once the new one is safe.
      await level.save();
      await edits.discard();
    };
    notify(REASONS[edits.reason] + (all.length > 1 ? ` (${index + 1} of ${all.length})` : ''), 'warning', {
      ...(edits.reason !== 'damaged' && { Apply: () => void apply().catch(showError) }),
      Download: () => download(`${name}-earlier.edits`, edits.bytes),
      Delete: () => void edits.discard().catch(showError),
    });
  });
  const report = (error: Error): void => {
    // Those have their own notices.
    if (error.message.includes('strandedEdits')) return;
    const isUnsaved = 'code' in error && error.code === 'storage';
    notify(error.message, 'error', isUnsaved ? { 'Export edits': () => exportEdits(level, name) } : {});
  };
  level.on('error', report);
  return report;
}
