import { type Box, boxSize, boxVolume, unionBox } from '../../voxels/box.js';
import { chunkKeyAt, indexInChunk } from '../../voxels/chunk-store.js';
import { AIR } from '../../voxels/materials.js';
import type { ClaimChunk } from '../fill-chunks.js';
import { MAX_CELLS, checkBounds, checkLimit } from '../limits.js';

/** Refuses dense boxes that are past the limits, before any of their cells is read. */
export function checkRegions(boxes: Box[]): void {
  if (boxes.length > 0) checkBounds(boxes.reduce(unionBox));
  checkLimit(
    boxes.reduce((cells, box) => cells + boxVolume(box), 0),
    MAX_CELLS,
    'cells',
  );
}

/** Writes one row. Air never allocates a chunk, and never erases what an earlier region placed. */
function placeRow(claim: ClaimChunk, row: Uint16Array, left: number, y: number, z: number): void {
  for (let at = 0; at < row.length;) {
    if (row[at] === AIR) {
      at++;
      continue;
    }
    const x = left + at;
    const chunk = claim(chunkKeyAt(x, y, z));
    const shift = indexInChunk(x, y, z) - at;
    const end = Math.min(row.length, at + 32 - (x & 31));
    for (; at < end; at++) if (row[at] !== AIR) chunk[shift + at] = row[at];
  }
}

/** Fills a box in the order of every dense format: x fastest, then z, then y. `readRow` writes material ids. */
export function fillRows(claim: ClaimChunk, box: Box, readRow: (row: Uint16Array) => void): void {
  if (boxVolume(box) === 0) return;
  const row = new Uint16Array(boxSize(box)[0]);
  for (let y = box.min[1]; y < box.max[1]; y++)
    for (let z = box.min[2]; z < box.max[2]; z++) {
      readRow(row);
      placeRow(claim, row, box.min[0], y, z);
    }
}
