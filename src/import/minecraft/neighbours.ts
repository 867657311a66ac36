import { type ChunkStore, chunkBox } from '../../voxels/chunk-store.js';
import { occludes } from '../../voxels/materials.js';
import type { BlockSet } from './block-set.js';
import { COMPASS, needsNeighbours } from './block-shapes.js';
import { type BlockState, isConnector } from './block-state.js';

const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

/** Calls `visit` for each voxel whose block state passes the test. */
function forEachBlock(
  voxels: ChunkStore,
  { states }: BlockSet,
  test: (state: BlockState) => boolean,
  visit: (id: number, x: number, y: number, z: number) => void,
): void {
  const wanted = Uint8Array.from(states, (state) => Number(test(state)));
  if (!wanted.includes(1)) return;
  for (const [key, chunk] of voxels.chunks) {
    const [left, bottom, back] = chunkBox(key).min;
    for (let index = 0; index < chunk.length; index++)
      if (wanted[chunk[index]] === 1)
        visit(chunk[index], left + (index & 31), bottom + ((index >> 5) & 31), back + (index >> 10));
  }
}

/** Before 1.13 the game worked out from the blocks around them how fences join and doors hang, so old files do not say. */
export function joinNeighbours(voxels: ChunkStore, blocks: BlockSet): void {
  const { materials, states } = blocks;
  const joins = (id: number): boolean =>
    occludes(materials[id]) || isConnector(states[id].name) || /(gate|glass)$/.test(states[id].name);
  forEachBlock(voxels, blocks, needsNeighbours, (id, x, y, z) => {
    const { name, properties } = states[id];
    if (isConnector(name)) {
      const sides = COMPASS.map((side) => [side, String(joins(voxels.get(x + STEPS[side][0], y, z + STEPS[side][1])))]);
      return voxels.set(x, y, z, blocks.variantId(id, Object.fromEntries(sides)));
    }
    // The upper half of a door stores only the hinge, and the lower half only the facing.
    const below = voxels.get(x, y - 1, z);
    voxels.set(x, y, z, blocks.variantId(id, { facing: states[below].properties.facing ?? 'north' }));
    if (states[below].name === name) voxels.set(x, y - 1, z, blocks.variantId(below, { hinge: properties.hinge }));
  });
}

/** Builders also place doors sideways, so that closed they stand open. Swinging those would block the doorway. */
export function openDoorways(voxels: ChunkStore, blocks: BlockSet): void {
  const { materials, states } = blocks;
  const isDoor = ({ name }: BlockState): boolean => name.endsWith('_door');
  forEachBlock(voxels, blocks, isDoor, (id, x, y, z) => {
    // Both halves look at the upper one's neighbours, which floors and carpets do not reach.
    const top = states[voxels.get(x, y + 1, z)].name === states[id].name ? y + 1 : y;
    const freeSides = (dx: number, dz: number): number =>
      [1, -1].filter((sign) => !materials[voxels.get(x + sign * dx, top, z + sign * dz)].solid).length;
    const [dx, dz] = /east|west/.test(states[id].properties.facing ?? '') ? [1, 0] : [0, 1];
    if (freeSides(dz, dx) === 2 && freeSides(dx, dz) < 2)
      voxels.set(x, y, z, blocks.variantId(id, { sideways: 'true' }));
  });
}
