import { SKY_SHIFT, lightChannel } from '../../light/light-value.js';
import { CHUNK_SIZE, CHUNK_VOLUME, type ChunkStore, chunkBox } from '../../voxels/chunk-store.js';
import { FAINTEST_LIGHT, type LitVoxels } from './coarsen.js';

/** A straight run of this many open coarse voxels belongs to a hall or a tunnel, whose far end can be seen. */
const LONG_RUN = 48;

/**
 * Fills the space that no daylight reaches, which holds half the faces of a hilly level and hardly shows from afar.
 * Long runs along x or z stay open.
 */
export function fillCaves({ voxels, light }: LitVoxels, occluders: Uint8Array): void {
  const inLongRun = new Map([...voxels.chunks.keys()].map((key) => [key, findLongRuns(voxels, key, occluders)]));
  let rock = occluders.indexOf(1);
  for (const [key, isLong] of inLongRun) {
    const [chunk, chunkLight] = [voxels.ensureChunk(key), light.ensureChunk(key)];
    for (let at = 0; at < CHUNK_VOLUME; at++) {
      if (occluders[chunk[at]]) rock = chunk[at];
      else if (!isLong[at] && lightChannel(chunkLight[at], SKY_SHIFT) === 0) {
        chunk[at] = rock;
        chunkLight[at] = FAINTEST_LIGHT;
      }
    }
  }
}

/** Flags the voxels of a chunk that lie in a long run. */
function findLongRuns(voxels: ChunkStore, key: number, occluders: Uint8Array): Uint8Array {
  const isLong = new Uint8Array(CHUNK_VOLUME);
  const length = CHUNK_SIZE + 2 * LONG_RUN;
  for (const axis of [0, 2]) {
    const box = chunkBox(key);
    box.min[axis] -= LONG_RUN;
    box.max[axis] += LONG_RUN;
    const copy = voxels.read(box);
    const step = CHUNK_SIZE ** axis;
    for (let row = 0; row < CHUNK_SIZE ** 2; row++) {
      const [inCopy, inChunk] = axis === 0 ? [row * length, row * CHUNK_SIZE] : [row, row];
      for (let start = 0, end = 0; end <= length; end++) {
        if (end < length && !occluders[copy[inCopy + step * end]]) continue;
        if (end - start >= LONG_RUN)
          for (let at = Math.max(0, start - LONG_RUN); at < Math.min(CHUNK_SIZE, end - LONG_RUN); at++)
            isLong[inChunk + step * at] = 1;
        start = end + 1;
      }
    }
  }
  return isLong;
}
