import { rangeBits, reverseBits, transposeBits } from './bits.js';
import { type Box, type Vec3, boxContains, boxesOverlap, intersectBox, vec3 } from './box.js';
import { type Chunk, type ChunkStore, CHUNK_SIZE, chunkBox, chunkKeysIn } from './chunk-store.js';
import { grown } from './grown.js';

/** Words in one layout of a brick: a word for each row of 32 voxels. */
export const LAYOUT_WORDS = 1024;
const BRICK_WORDS = 4 * LAYOUT_WORDS;
// Two bricks are shared by all chunks that are wholly open or wholly opaque, and are never written.
const OPEN_BRICK = 0;
const OPAQUE_BRICK = BRICK_WORDS;

/** Whether an index into `bits` belongs to a chunk with nothing opaque. */
export const isInOpenBrick = (index: number): boolean => index < OPAQUE_BRICK;

export interface OpacityGridData {
  inner: Box;
  table: Int32Array;
  bits: Int32Array;
}

/**
 * Which voxels stop sight, one bit each. Everything outside `inner`, and everything never set, is open.
 *
 * A chunk's brick holds its bits four times over, so that a sweep in any direction reads whole rows:
 * along +x and -x (word y + 32z), then along +z and -z (word y + 32x).
 */
export class OpacityGrid {
  readonly inner: Box;
  /** The low corner of the table, which covers `inner` and one voxel around it. */
  readonly origin: Vec3;
  /** The table's size in chunks. */
  readonly chunkCounts: Vec3;
  /** For each chunk, x fastest, where its brick starts in `bits`. */
  readonly table: Int32Array;
  bits: Int32Array;
  /** Grows with every change. */
  version = 0;
  private usedWords = 2 * BRICK_WORDS;
  private readonly freeBricks: number[] = [];
  private readonly rows = new Int32Array(LAYOUT_WORDS);

  constructor(inner: Box, expectedChunks = 14) {
    this.inner = inner;
    this.origin = vec3((axis) => (inner.min[axis] - 1) & -CHUNK_SIZE);
    this.chunkCounts = vec3((axis) => ((inner.max[axis] - this.origin[axis]) >> 5) + 1);
    this.table = new Int32Array(this.chunkCounts[0] * this.chunkCounts[1] * this.chunkCounts[2]);
    this.bits = new Int32Array((expectedChunks + 2) * BRICK_WORDS).fill(-1, OPAQUE_BRICK, OPAQUE_BRICK + BRICK_WORDS);
  }

  static fromVoxels(voxels: ChunkStore, occluders: Uint8Array, inner: Box): OpacityGrid {
    const grid = new OpacityGrid(inner, voxels.chunks.size);
    for (const [key, chunk] of voxels.chunks) grid.setChunk(key, chunk, occluders);
    return grid;
  }

  static fromData({ inner, table, bits }: OpacityGridData): OpacityGrid {
    const grid = new OpacityGrid(inner, 0);
    grid.table.set(table);
    grid.bits = bits;
    grid.usedWords = bits.length;
    return grid;
  }

  /** For posting to a worker. The arrays are the grid's own. */
  toData(): OpacityGridData {
    return { inner: this.inner, table: this.table, bits: this.bits.subarray(0, this.usedWords) };
  }

  /** Takes a chunk's voxels, or with none forgets them. `occluders` is an `occluderTable`. */
  setChunk(key: number, chunk: Chunk | undefined, occluders: Uint8Array): void {
    this.setRows(key, chunk && occluderRows(key, chunk, occluders, this.inner, this.rows));
  }

  /** The same from its `occluderRows`. */
  setRows(key: number, rows: Int32Array | undefined): void {
    const box = chunkBox(key);
    if (!boxesOverlap(box, this.inner)) return;
    if (rows) this.rows.set(rows);
    else this.rows.fill(0);
    this.storeRows(this.slotAt(...box.min));
  }

  /** Takes a chunk from another grid with the same inner box, or with none forgets it. */
  copyChunk(key: number, from: OpacityGrid | undefined): void {
    this.setRows(key, from?.rowsOf(this.slotAt(...chunkBox(key).min)));
  }

  fill(box: Box, opaque: boolean): void {
    const inside = intersectBox(box, this.inner);
    for (const key of chunkKeysIn(inside)) {
      const chunk = chunkBox(key);
      const slot = this.slotAt(...chunk.min);
      const { min, max } = withinChunk(inside, chunk);
      const columns = rangeBits(min[0], max[0], 0);
      const { rows } = this;
      rows.set(this.rowsOf(slot));
      for (let z = min[2]; z < max[2]; z++)
        for (let row = min[1] + 32 * z; row < max[1] + 32 * z; row++)
          rows[row] = opaque ? rows[row] | columns : rows[row] & ~columns;
      this.storeRows(slot);
    }
  }

  isOpaque(x: number, y: number, z: number): boolean {
    if (!boxContains(this.inner, x, y, z)) return false;
    return ((this.bits[this.table[this.slotAt(x, y, z)] + (y & 31) + ((z & 31) << 5)] >>> (x & 31)) & 1) === 1;
  }

  private slotAt(x: number, y: number, z: number): number {
    const { origin, chunkCounts } = this;
    return ((x - origin[0]) >> 5) + chunkCounts[0] * (((y - origin[1]) >> 5) + chunkCounts[1] * ((z - origin[2]) >> 5));
  }

  private rowsOf(slot: number): Int32Array {
    return this.bits.subarray(this.table[slot], this.table[slot] + LAYOUT_WORDS);
  }

  /** Makes `rows` the contents of a slot. */
  private storeRows(slot: number): void {
    const { rows, table } = this;
    this.version++;
    if (table[slot] > OPAQUE_BRICK) this.freeBricks.push(table[slot]);
    if ((rows[0] === 0 || rows[0] === -1) && rows.every((row) => row === rows[0])) {
      table[slot] = rows[0] === 0 ? OPEN_BRICK : OPAQUE_BRICK;
    } else {
      table[slot] = this.freeBricks.pop() ?? this.addBrick();
      writeLayouts(rows, this.bits, table[slot]);
    }
  }

  private addBrick(): number {
    if (this.usedWords === this.bits.length) this.bits = grown(this.bits);
    this.usedWords += BRICK_WORDS;
    return this.usedWords - BRICK_WORDS;
  }
}

/** The part of a box that lies in a chunk, from the chunk's corner. */
function withinChunk(box: Box, chunk: Box): Box {
  const { min, max } = intersectBox(box, chunk);
  return { min: vec3((axis) => min[axis] - chunk.min[axis]), max: vec3((axis) => max[axis] - chunk.min[axis]) };
}

/** A chunk's occluders inside `inner`, as a word for each row along x. */
export function occluderRows(
  key: number,
  chunk: Chunk,
  occluders: Uint8Array,
  inner: Box,
  rows: Int32Array = new Int32Array(LAYOUT_WORDS),
): Int32Array {
  readOccluders(chunk, occluders, withinChunk(inner, chunkBox(key)), rows.fill(0));
  return rows;
}

function readOccluders(chunk: Chunk, occluders: Uint8Array, { min, max }: Box, rows: Int32Array): void {
  const from = min[0] | 0;
  const to = max[0] | 0;
  for (let z = min[2] | 0; z < max[2]; z++)
    for (let row = (min[1] + 32 * z) | 0; row < max[1] + 32 * z; row++) {
      let word = 0;
      for (let x = from; x < to; x++) word |= occluders[chunk[(row << 5) | x]] << x;
      rows[row] = word;
    }
}

function writeLayouts(rows: Int32Array, bits: Int32Array, brick: number): void {
  const alongZ = brick + 2 * LAYOUT_WORDS;
  bits.set(rows, brick);
  bits.set(rows, alongZ);
  for (let y = 0; y < 32; y++) transposeBits(bits, alongZ + y, 32);
  for (let row = 0; row < LAYOUT_WORDS; row++) {
    bits[brick + LAYOUT_WORDS + row] = reverseBits(bits[brick + row]);
    bits[alongZ + LAYOUT_WORDS + row] = reverseBits(bits[alongZ + row]);
  }
}
