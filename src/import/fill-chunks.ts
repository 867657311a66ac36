import { CHUNK_VOLUME, type Chunk, ChunkStore } from '../voxels/chunk-store.js';
import { MAX_CHUNKS, checkLimit } from './limits.js';

/** Returns the chunk with this key, and allocates it if it is new. */
export type ClaimChunk = (key: number) => Chunk;

/** This many chunks, or 375 MiB, are allocated before a file is known to be within `MAX_CHUNKS`. */
const MAX_UNCHECKED_CHUNKS = 6000;

/**
 * Runs a reader's writes. A small file could claim gigabytes by putting each voxel in a chunk of its own, so chunks past
 * `unchecked` are at first only counted, and `write` runs again for real once the count is known to be within the limit.
 */
export function fillChunks(write: (claim: ClaimChunk) => void, unchecked = MAX_UNCHECKED_CHUNKS): ChunkStore {
  const voxels = new ChunkStore();
  const counted = new Set<number>();
  let scratch: Chunk | undefined;
  write((key) => {
    if (voxels.chunks.size < unchecked) return voxels.ensureChunk(key);
    if (!voxels.chunks.has(key)) counted.add(key);
    checkLimit(unchecked + counted.size, MAX_CHUNKS, 'occupied chunks of 32 x 32 x 32 voxels');
    return (scratch ??= new Uint16Array(CHUNK_VOLUME));
  });
  if (scratch) write((key) => voxels.ensureChunk(key));
  return voxels;
}
