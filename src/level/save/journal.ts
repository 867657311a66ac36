import type { Description } from '../../pack/description.js';
import { readEdits, writeVoxelChanges } from '../../pack/edits-file.js';
import { ChunkStore } from '../../voxels/chunk-store.js';
import { type Brush, paint } from '../edit/brushes.js';
import type { Edit } from '../edit/edit.js';
import { importBrush, readImport } from '../edit/import-edit.js';

// A journal is an edits file that holds the voxels of the edits that were not stored when a page was left. It is made
// from the edits alone, so it needs no chunk and no worker, and covers edits that had not been applied yet.

/** `follows` lists the stamps of the saves that these edits may be replayed on. */
export function writeJournal(edits: Iterable<Edit>, level: Description, follows: string[]): Uint8Array {
  const { id, materials, bounds } = level;
  const changes = new ChunkStore();
  const add = (brush: Brush): void => paint(brush, (x, y, z, material) => changes.set(x, y, z, material + 1));
  let reverts = false;
  for (const edit of edits) {
    if (edit.type === 'import' && edit.replaces) {
      reverts = true;
      changes.chunks.clear();
    }
    if (edit.type === 'import') for (const key of edit.blocks.keys()) add(importBrush(edit, key, materials));
    else add(edit);
  }
  return writeVoxelChanges({ level: id, materials, bounds, journal: { follows, reverts } }, changes.chunks);
}

/** The one edit that has the same effect as those that a journal was written from. */
export function readJournal(file: Uint8Array, level: Description): Edit {
  return { ...readImport(file, level).edit, replaces: readEdits(file).journal?.reverts };
}
