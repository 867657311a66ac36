import { CHUNK_VOLUME, type Chunk, ChunkStore } from '../voxels/chunk-store.js';
import { MAX_CHUNKS, checkLimit } from './limits.js';

/** Gives the chunk to write a voxel into. */
export type ClaimChunk = (key: number) => Chunk;

/** Chunks that a file gets before it is known to be within `MAX_CHUNKS`: 375 MiB. */
const CHUNKS_ON_TRUST = 6000;

/**
 * Runs a reader's writes. A small file could claim gigabytes by putting each voxel in a chunk of its own, so chunks past
 * `onTrust` are at first only counted, and `write` runs again for real once the count is known to be within the limit.
 */
export function fillChunks(write: (claim: ClaimChunk) => void, onTrust = CHUNKS_ON_TRUST): ChunkStore {
  const voxels = new ChunkStore();
  const counted = new Set<number>();
  let scratch: Chunk | undefined;
  write((key) => {
    if (voxels.chunks.size < onTrust) return voxels.ensureChunk(key);
    if (!voxels.chunks.has(key)) counted.add(key);
    checkLimit(onTrust + counted.size, MAX_CHUNKS, 'occupied chunks of 32 x 32 x 32 voxels');
    return (scratch ??= new Uint16Array(CHUNK_VOLUME));
  });
  if (scratch) write((key) => voxels.ensureChunk(key));
  return voxels;
}
