import type { ChunkStore } from '../../voxels/chunk-store.js';
import { occludes } from '../../voxels/materials.js';
import type { BlockSet } from './block-set.js';
import { COMPASS, needsNeighbours } from './block-shapes.js';
import { isConnector, isDoor } from './block-state.js';

const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

/** Before 1.13 the game worked out from the blocks around them how fences join and doors hang, so old files do not say. */
export function joinNeighbours(voxels: ChunkStore, blocks: BlockSet): void {
  const { materials, states } = blocks;
  const joins = (id: number): boolean =>
    occludes(materials[id]) || isConnector(states[id].name) || /(gate|glass)$/.test(states[id].name);
  voxels.forEachWhere(states.map(needsNeighbours), (id, x, y, z) => {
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

/** Builders also place doors sideways, so that closed they stand open. This gives those the pseudo-property `sideways`. */
export function markSidewaysDoors(voxels: ChunkStore, blocks: BlockSet): void {
  const { materials, states } = blocks;
  const doors = states.map(({ name }) => isDoor(name));
  voxels.forEachWhere(doors, (id, x, y, z) => {
    // Both halves look at the upper one's neighbours, which floors and carpets do not reach.
    const top = states[voxels.get(x, y + 1, z)].name === states[id].name ? y + 1 : y;
    const freeSides = (dx: number, dz: number): number =>
      [1, -1].filter((sign) => !materials[voxels.get(x + sign * dx, top, z + sign * dz)].solid).length;
    const [dx, dz] = /east|west/.test(states[id].properties.facing ?? '') ? [1, 0] : [0, 1];
    if (freeSides(dz, dx) === 2 && freeSides(dx, dz) < 2)
      voxels.set(x, y, z, blocks.variantId(id, { sideways: 'true' }));
  });
}
