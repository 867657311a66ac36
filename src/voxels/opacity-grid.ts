import { BRICK_ROWS, BitGrid, partOf } from './bit-grid.js';
import { type Box, boxesOverlap, intersectBox } from './box.js';
import { type Chunk, type ChunkStore, chunkBox } from './chunk-store.js';

export interface OpacityGridData {
  inner: Box;
  bricks: [x: number, y: number, z: number, rows: Int32Array][];
}

/** Marks the voxels of a level that block visibility. Everything outside `inner`, or never set, is open. */
export class OpacityGrid extends BitGrid {
  constructor(readonly inner: Box) {
    super();
  }

  static fromVoxels(voxels: ChunkStore, occluders: Uint8Array, inner: Box): OpacityGrid {
    const grid = new OpacityGrid(inner);
    for (const [key, chunk] of voxels.chunks) grid.setChunk(key, chunk, occluders);
    return grid;
  }

  static fromData({ inner, bricks }: OpacityGridData): OpacityGrid {
    const grid = new OpacityGrid(inner);
    for (const brick of bricks) grid.store(...brick);
    return grid;
  }

  /** Returns plain data to post to a worker. It shares the grid's arrays. */
  toData(): OpacityGridData {
    return { inner: this.inner, bricks: this.bricks().map(({ x, y, z, rows }) => [x, y, z, rows]) };
  }

  /** Takes a chunk's voxels, or forgets the chunk if there are none. `occluders` is an `occluderTable`. */
  setChunk(key: number, chunk: Chunk | undefined, occluders: Uint8Array): void {
    this.storeChunk(key, chunk && occluderRows(key, chunk, occluders, this.inner));
  }

  /** Does what `setChunk` does, given the chunk's `occluderRows`. */
  setRows(key: number, rows: Int32Array | undefined): void {
    this.storeChunk(key, rows?.slice());
  }

  /** Copies a chunk from another grid with the same inner box, or forgets the chunk if there is no such grid. */
  copyChunk(key: number, from: OpacityGrid | undefined): void {
    this.setRows(key, from?.brickAt(...chunkBox(key).min)?.rows);
  }

  override fill(box: Box, opaque: boolean): void {
    super.fill(intersectBox(box, this.inner), opaque);
  }

  isOpaque(x: number, y: number, z: number): boolean {
    return this.get(x, y, z);
  }

  private storeChunk(key: number, rows: Int32Array | undefined): void {
    const box = chunkBox(key);
    if (boxesOverlap(box, this.inner)) this.store(...box.min, rows);
  }
}

/** Returns a chunk's occluders inside `inner`, as a word for each row along x. */
export function occluderRows(key: number, chunk: Chunk, occluders: Uint8Array, inner: Box): Int32Array {
  const rows = new Int32Array(BRICK_ROWS);
  const part = partOf(inner, ...chunkBox(key).min);
  const from = part[0];
  const to = part[3];
  for (let z = part[2]; z < part[5]; z++)
    for (let row = part[1] + 32 * z; row < part[4] + 32 * z; row++) {
      let word = 0;
      for (let x = from; x < to; x++) word |= occluders[chunk[(row << 5) | x]] << x;
      rows[row] = word;
    }
  return rows;
}
