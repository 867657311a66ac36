import type { ChunkTable, EncodedChunk } from '../pack/chunk-table.js';
import { type Box, boxVolume, boxesOverlap, growBox, intersectBox } from '../voxels/box.js';
import { CHUNK_SIZE, CHUNK_VOLUME, chunkBox, chunkKey, chunkKeysIn } from '../voxels/chunk-store.js';

/** Chunk keys are unique within this distance of the origin. Nothing exists beyond it. */
const REACH = 511 * CHUNK_SIZE;
const ALL_CHUNKS: Box = { min: [-REACH, -REACH, -REACH], max: [REACH, REACH, REACH] };

const NEIGHBOUR_STEPS = [chunkKey(1, 0, 0), chunkKey(0, 1, 0), chunkKey(0, 0, 1)].flatMap((key) => [
  key - chunkKey(0, 0, 0),
  chunkKey(0, 0, 0) - key,
]);

export const isWithinReach = (x: number, y: number, z: number): boolean =>
  Math.abs(x) < REACH && Math.abs(y) < REACH && Math.abs(z) < REACH;

/** Lists the chunks that exist in the source or through edits, whether or not they are loaded. */
export class ChunkDirectory {
  /** Each edited chunk's changes, as they were last encoded. */
  readonly edits = new Map<number, EncodedChunk>();
  /** Maps each key to true if the chunk may hold voxels, and to false if it holds only light. */
  private readonly chunks = new Map<number, boolean>();

  constructor(baked: Pick<ChunkTable, 'keys' | 'hasVoxels'>, edits: readonly EncodedChunk[]) {
    for (const key of baked.keys()) this.add(key, baked.hasVoxels(key));
    for (const edit of edits) {
      this.edits.set(edit.key, edit);
      this.add(edit.key, edit.hasVoxels);
    }
  }

  has(key: number): boolean {
    return this.chunks.has(key);
  }

  hasVoxels(key: number): boolean {
    return this.chunks.get(key) === true;
  }

  add(key: number, hasVoxels: boolean): void {
    this.chunks.set(key, hasVoxels || this.hasVoxels(key));
  }

  /** The chunks that exist in a box, which may be infinite. */
  keysIn(box: Box): number[] {
    const finite = intersectBox(box, ALL_CHUNKS);
    // Looking up a key is about 16 times cheaper than testing a chunk's box.
    return boxVolume(growBox(finite, CHUNK_SIZE / 2)) / CHUNK_VOLUME < 16 * this.chunks.size
      ? chunkKeysIn(finite).filter((key) => this.chunks.has(key))
      : [...this.chunks.keys()].filter((key) => boxesOverlap(chunkBox(key), finite));
  }

  /** The chunks whose part of a box can hold faces: those with voxels, and those beside them. */
  keysNear(box: Box): number[] {
    const near = new Set<number>();
    for (const key of this.keysIn(growBox(box, 1))) {
      if (!this.hasVoxels(key)) continue;
      near.add(key);
      for (const step of NEIGHBOUR_STEPS) near.add(key + step);
    }
    return [...near].filter((key) => boxesOverlap(chunkBox(key), box)).sort((a, b) => a - b);
  }
}
