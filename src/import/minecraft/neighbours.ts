import { type ChunkStore, chunkBox } from '../../voxels/chunk-store.js';
import { occludes } from '../../voxels/materials.js';
import { COMPASS, isConnector, needsNeighbours } from './block-shapes.js';
import type { Properties } from './block-state.js';
import type { BlockSet } from './block-set.js';

const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

function propertiesFromNeighbours(
  voxels: ChunkStore,
  { materials, states }: BlockSet,
  x: number,
  y: number,
  z: number,
): Properties {
  if (!isConnector(states[voxels.get(x, y, z)].name))
    return { facing: states[voxels.get(x, y - 1, z)].properties.facing ?? 'north' };
  return Object.fromEntries(
    COMPASS.map((side) => {
      const id = voxels.get(x + STEPS[side][0], y, z + STEPS[side][1]);
      return [
        side,
        String(occludes(materials[id]) || isConnector(states[id].name) || /(gate|glass)$/.test(states[id].name)),
      ];
    }),
  );
}

/** Before 1.13 the game worked out from the blocks around them how fences join and doors hang, so old files do not say. */
export function joinNeighbours(voxels: ChunkStore, blocks: BlockSet): void {
  const pending = Uint8Array.from(blocks.states, (state) => Number(needsNeighbours(state)));
  if (!pending.includes(1)) return;
  const joinedIds = new Map<string, number>();

  function joinedId(id: number, properties: Properties): number {
    const key = `${id} ${Object.values(properties).join()}`;
    const state = blocks.states[id];
    const joined =
      joinedIds.get(key) ?? blocks.materialId({ name: state.name, properties: { ...state.properties, ...properties } });
    joinedIds.set(key, joined);
    return joined;
  }

  for (const [key, chunk] of voxels.chunks) {
    const [left, bottom, back] = chunkBox(key).min;
    for (let index = 0; index < chunk.length; index++) {
      const id = chunk[index];
      if (pending[id] !== 1) continue;
      const [x, y, z] = [left + (index & 31), bottom + ((index >> 5) & 31), back + (index >> 10)];
      chunk[index] = joinedId(id, propertiesFromNeighbours(voxels, blocks, x, y, z));
      // The lower half of a door is told its hinge by the upper one.
      const { half, hinge } = blocks.states[id].properties;
      const below = voxels.get(x, y - 1, z);
      if (half === 'upper' && blocks.states[below].name === blocks.states[id].name)
        voxels.set(x, y - 1, z, joinedId(below, { hinge }));
    }
  }
}
