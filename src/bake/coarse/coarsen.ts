import { FULL_SKY, brighter } from '../../light/light-value.js';
import type { Box } from '../../voxels/box.js';
import { CHUNK_SIZE, ChunkStore, chunkBox, chunkKeyAt, indexInChunk } from '../../voxels/chunk-store.js';
import { AIR } from '../../voxels/materials.js';

export interface LitVoxels {
  voxels: ChunkStore;
  light: ChunkStore;
}

/** The light of an occluder that is open in part, where that part is pitch dark. */
export const FAINTEST_LIGHT = 1;

// These are steps in a copy of a chunk that includes the layer above it.
const UP = CHUNK_SIZE;
const ALONG_Z = CHUNK_SIZE * (CHUNK_SIZE + 1);
const FOUR = [0, 1, ALONG_Z, ALONG_Z + 1];

/**
 * Merges each 2 × 1 × 2 voxels into one. Heights are kept, so flat ground and water stay exactly where they are.
 *
 * A coarse voxel occludes if any of its four does. It therefore hides all that they hide, and whatever the level's own
 * voxels cull is hidden at every level of detail.
 *
 * It has the brightest light of the four even if it occludes, which lights the skirt of the tile beside it. Only an
 * occluder that is solid all through has the light 0.
 */
export function coarsen(fine: LitVoxels, occluders: Uint8Array): LitVoxels {
  const coarse = { voxels: new ChunkStore(AIR), light: new ChunkStore(FULL_SKY) };
  for (const key of new Set([...fine.voxels.chunks.keys(), ...fine.light.chunks.keys()])) {
    const { min, max } = chunkBox(key);
    const box: Box = { min, max: [max[0], max[1] + 1, max[2]] };
    const [voxels, light] = [fine.voxels.read(box), fine.light.read(box)];
    const coarseKey = chunkKeyAt(min[0] >> 1, min[1], min[2] >> 1);
    const [coarseVoxels, coarseLight] = [coarse.voxels.ensureChunk(coarseKey), coarse.light.ensureChunk(coarseKey)];
    for (let z = 0; z < CHUNK_SIZE; z += 2)
      for (let y = 0; y < CHUNK_SIZE; y++)
        for (let x = 0; x < CHUNK_SIZE; x += 2) {
          const from = x + UP * y + ALONG_Z * z;
          const to = indexInChunk((min[0] + x) >> 1, y, (min[2] + z) >> 1);
          let [brightest, occluding] = [0, 0];
          for (const step of FOUR) {
            if (light[from + step] !== brightest) brightest = brighter(brightest, light[from + step]);
            occluding += occluders[voxels[from + step]];
          }
          coarseVoxels[to] = mergeMaterials(voxels, from, occluders);
          coarseLight[to] = brightest || (occluding > 0 && occluding < FOUR.length ? FAINTEST_LIGHT : 0);
        }
  }
  return coarse;
}

/** Takes an occluder that shows from above, or else any occluder, or else a material that at least two of the four have. */
function mergeMaterials(voxels: Uint16Array, at: number, occluders: Uint8Array): number {
  let [best, bestScore] = [AIR, 1];
  for (const step of FOUR) {
    const material = voxels[at + step];
    if (material === AIR) continue;
    let score = occluders[material] * (occluders[voxels[at + step + UP]] ? 4 : 8);
    for (const other of FOUR) score += Number(voxels[at + other] === material);
    if (score > bestScore) [best, bestScore] = [material, score];
  }
  return best;
}
