import type { EncodedChunk } from '../../pack/chunk-table.js';
import { deflateBlock } from '../../pack/compress.js';
import { encodeChunks } from '../../pack/write-pack.js';
import { type Box, boxSize } from '../../voxels/box.js';
import { CHUNK_SIZE, type ChunkStore, chunkBox, indexInChunk } from '../../voxels/chunk-store.js';
import { AIR, type Material, occluderTable } from '../../voxels/materials.js';
import { type LitVoxels, coarsen } from './coarsen.js';
import { fillCaves } from './fill-caves.js';

/** A level with no more columns of open ground than this is cheap enough to draw from its own voxels. */
const MAX_FINE_COLUMNS = 512 ** 2;

/** A level with this many floors for each column of open ground is a building, and is better streamed by sight. */
const MAX_FLOORS = 4;

/** Columns are sampled this far apart. It is prime, so that it does not keep step with a grid of rooms. */
const SAMPLE_STEP = 17;

/** Levels of detail are added until this many chunks span the level. Every visit fetches the coarsest. */
const COARSEST_CHUNKS = 4;

/** Encodes the levels of detail from 1 up. A level that is small, or has little open ground, gets none. */
export function bakeCoarse(fine: LitVoxels, materials: readonly Material[], bounds: Box): EncodedChunk[][] {
  const [width, , depth] = boxSize(bounds);
  if (width * depth <= MAX_FINE_COLUMNS || !isOpenGround(fine.voxels, bounds)) return [];
  return encodeLods(fine, materials, Math.ceil(Math.log2(Math.max(width, depth) / (COARSEST_CHUNKS * CHUNK_SIZE))));
}

export function encodeLods(fine: LitVoxels, materials: readonly Material[], count: number): EncodedChunk[][] {
  const occluders = occluderTable(materials);
  const floor = [...fine.voxels.chunks.keys()].reduce(
    (lowest, key) => Math.min(lowest, chunkBox(key).min[1]),
    Infinity,
  );
  const lods = [coarsen(fine, occluders)];
  fillCaves(lods[0], occluders);
  while (lods.length < count) lods.push(coarsen(lods.at(-1)!, occluders));
  return lods.map(({ voxels, light }) => {
    // Only the level's underside shows the light that lamps in its floor cast below it.
    for (const key of light.chunks.keys())
      if (chunkBox(key).max[1] <= floor) for (const store of [voxels, light]) store.chunks.delete(key);
    for (const [key, chunk] of voxels.chunks) flattenHidden(chunk, light.ensureChunk(key), occluders);
    return encodeChunks(voxels, light, deflateBlock);
  });
}

/**
 * Whether a level is mostly open ground, and has much of it. Ground is the highest voxel of a column. A flat roof at
 * the top of the level does not count, and nor does one over many storeys.
 */
function isOpenGround(voxels: ChunkStore, { min, max }: Box): boolean {
  let [ground, floors] = [0, 0];
  for (let z = min[2]; z < max[2]; z += SAMPLE_STEP)
    for (let x = min[0]; x < max[0]; x += SAMPLE_STEP) {
      const column = voxels.read({ min: [x, min[1], z], max: [x + 1, max[1], z + 1] });
      const count = column.reduce((sum, material, y) => sum + Number(material !== AIR && !column[y + 1]), 0);
      floors += count;
      ground += Number(count > 0 && column.at(-1) === AIR);
    }
  return ground * SAMPLE_STEP ** 2 > MAX_FINE_COLUMNS && floors < MAX_FLOORS * ground;
}

const NEIGHBOURS = [-1, 1, -CHUNK_SIZE, CHUNK_SIZE, -(CHUNK_SIZE ** 2), CHUNK_SIZE ** 2];

/**
 * Makes the values that no mesh reads repeat the one before, so that they take no room: the light of occluders, and the
 * material of buried ones. Skirts read both at the sides of a chunk.
 */
function flattenHidden(voxels: Uint16Array, light: Uint16Array, occluders: Uint8Array): void {
  const last = CHUNK_SIZE - 1;
  for (let z = 1; z < last; z++)
    for (let y = 0; y <= last; y++)
      for (let x = 1; x < last; x++) {
        const at = indexInChunk(x, y, z);
        if (!occluders[voxels[at]]) continue;
        light[at] = light[at - 1];
        if (y > 0 && y < last && NEIGHBOURS.every((step) => occluders[voxels[at + step]])) voxels[at] = voxels[at - 1];
      }
}
