import type { Box } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import { fixedInts } from './scratch.js';

// The mesher's working arrays are constants of its modules, shared by all meshers: a piece is meshed in one call. V8
// compiles the address and length of such an array into the code that reads it. It does not do so for a field or an
// imported name, so each module takes what its hot loops need into constants of its own.

export const MAX_ROWS = (CHUNK_SIZE + 2) ** 2;
export const MAX_CELLS = (CHUNK_SIZE + 2) ** 3;

/** What a voxel is to the mesher. Air is 0. */
export const Kind = {
  OCCLUDER: 1,
  /** A detail is drawn but does not occlude: it is a shape, a cut-out or translucent. */
  DETAIL: 2,
} as const;

/** The piece being meshed, with its one-voxel apron. */
export const grid = {
  voxels: new Uint16Array(MAX_CELLS),
  /** The `Kind` of each cell. */
  kinds: new Uint8Array(MAX_CELLS),
  /** The size of the piece, without the apron. */
  size: fixedInts(3),
  stride: fixedInts(3),
  /** The point of each cell of the piece that holds a detail, in the order of the cells. */
  details: new Int32Array(CHUNK_SIZE ** 3),
  detailCount: 0,
  cellCount: 0,
};

const { DETAIL } = Kind;
const { voxels, kinds, size, stride, details } = grid;
const voxelPairs = new Int32Array(voxels.buffer);
const kindWords = new Int32Array(kinds.buffer);
const EACH_BYTE = 0x01010101;

/** A bit for each cell, set for an occluder. */
const occluderWords = new Int32Array((MAX_CELLS >> 5) + 2);
const occluderBytes = new Uint8Array(occluderWords.buffer);

// For each row along x that has an open voxel, these hold its number, its first point and a bit for each open voxel.
const openRows = new Int32Array(MAX_ROWS);
const openPoints = new Int32Array(MAX_ROWS);
const openBits = new Int32Array(MAX_ROWS);
let openCount = 0;

/** `source` is a dense copy of `growBox(box, 1)`. */
export function loadGrid(box: Box, source: Uint16Array, kindsByMaterial: Uint8Array): void {
  let cells = 1;
  for (let axis = 0; axis < 3; axis++) {
    size[axis] = box.max[axis] - box.min[axis];
    if (size[axis] > CHUNK_SIZE) throw new RangeError(`A piece is at most ${CHUNK_SIZE} voxels long`);
    stride[axis] = cells;
    cells *= size[axis] + 2;
  }
  if (source.length !== cells) throw new RangeError(`A piece and its apron are ${cells} voxels, not ${source.length}`);
  voxels.set(source);
  // The scan takes eight at a time, and must not see what an earlier piece left.
  for (let cell = cells; (cell & 7) !== 0; cell++) voxels[cell] = source[0];
  const seen = scan(cells, kindsByMaterial);
  grid.cellCount = cells;
  listOpen();
  grid.detailCount = seen & (DETAIL * EACH_BYTE) ? listDetails() : 0;
}

export const cellAt = (point: number): number =>
  (((point >> 4) & 63) + Math.imul(stride[1], (point >> 14) & 63) + Math.imul(stride[2], point >> 24)) | 0;

/** The row of a point's cell. */
export const rowAt = (point: number): number => (((point >> 14) & 63) + Math.imul(size[1] + 2, point >> 24)) | 0;

/** Returns the offset from a cell to its neighbour on one side. */
export const stepTo = (side: number): number => Math.imul(2 * (side & 1) - 1, stride[side >> 1]);

/**
 * Sets a bit in `fronts` for each open voxel in front of this side of an occluder, and lists the point at the start
 * of each row that has one. Returns how many rows those are.
 */
export function findFronts(side: number, fronts: Int32Array, points: Int32Array): number {
  const toBack = 1 - stepTo(side);
  const rowLength = stride[1];
  let count = 0;
  for (let index = 0, end = openCount; index < end; index++) {
    const row = openRows[index];
    const bits = openBits[index] & occludersFrom((Math.imul(row, rowLength) + toBack) | 0);
    fronts[row] = bits;
    points[count] = openPoints[index];
    count += (bits | (0 - bits)) >>> 31;
  }
  return count;
}

/** Fills `kinds` and the occluders' bits. Returns the kinds that it met, each in any of four bytes. */
function scan(cells: number, byMaterial: Uint8Array): number {
  let seen = 0;
  for (let run = 0, end = (cells + 7) >> 3; run < end; run++) {
    const low = kindsOf(byMaterial, voxelPairs[run << 2], voxelPairs[(run << 2) | 1]);
    const high = kindsOf(byMaterial, voxelPairs[(run << 2) | 2], voxelPairs[(run << 2) | 3]);
    kindWords[run << 1] = low;
    kindWords[(run << 1) | 1] = high;
    // The product gathers the `OCCLUDER` bits of the eight bytes in its top one.
    occluderBytes[run] = Math.imul((low & EACH_BYTE) | ((high & EACH_BYTE) << 4), 0x01020408) >>> 24;
    seen |= low | high;
  }
  return seen;
}

/** Returns the kinds of two pairs of voxels, a byte each. */
const kindsOf = (byMaterial: Uint8Array, first: number, second: number): number =>
  byMaterial[first & 0xffff] |
  (byMaterial[first >>> 16] << 8) |
  (byMaterial[second & 0xffff] << 16) |
  (byMaterial[second >>> 16] << 24);

/** The bits of the 32 cells from this one on. */
const occludersFrom = (cell: number): number =>
  (occluderWords[cell >> 5] >>> cell) | ((occluderWords[(cell >> 5) + 1] << 1) << ~cell);

/** Lists the rows of the piece that have an open voxel. */
function listOpen(): void {
  const inside = (-1 >>> (32 - size[0])) | 0;
  let count = 0;
  for (let z = 1; z <= size[2]; z++)
    for (let y = 1; y <= size[1]; y++) {
      const row = y + Math.imul(size[1] + 2, z);
      const open = ~occludersFrom(Math.imul(row, stride[1]) + 1) & inside;
      openRows[count] = row;
      openPoints[count] = (y << 14) | (z << 24);
      openBits[count] = open;
      count += (open | (0 - open)) >>> 31;
    }
  openCount = count;
}

function listDetails(): number {
  let count = 0;
  for (let index = 0; index < openCount; index++)
    for (let x = 1, start = openRows[index] * stride[1]; x <= size[0]; x++)
      if (kinds[start + x] & DETAIL) details[count++] = openPoints[index] + (x << 4);
  return count;
}
