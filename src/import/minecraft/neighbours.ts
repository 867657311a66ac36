import { chunkBox } from '../../voxels/chunk-store.js';
import { occludes } from '../../voxels/materials.js';
import { COMPASS, isConnector, needsNeighbours } from './block-shapes.js';
import type { Properties } from './block-state.js';
import type { Build } from './build.js';

const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

function propertiesFromNeighbours({ voxels, materials, states }: Build, x: number, y: number, z: number): Properties {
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
export function joinNeighbours(build: Build): void {
  const pending = Uint8Array.from(build.states, (state) => Number(needsNeighbours(state)));
  if (!pending.includes(1)) return;
  const joinedIds = new Map<string, number>();

  function joinedId(id: number, properties: Properties): number {
    const key = `${id} ${Object.values(properties).join()}`;
    const state = build.states[id];
    const joined =
      joinedIds.get(key) ?? build.materialId({ name: state.name, properties: { ...state.properties, ...properties } });
    joinedIds.set(key, joined);
    return joined;
  }

  for (const [key, chunk] of build.voxels.chunks) {
    const [left, bottom, back] = chunkBox(key).min;
    for (let index = 0; index < chunk.length; index++) {
      const id = chunk[index];
      if (pending[id] !== 1) continue;
      const [x, y, z] = [left + (index & 31), bottom + ((index >> 5) & 31), back + (index >> 10)];
      chunk[index] = joinedId(id, propertiesFromNeighbours(build, x, y, z));
      // The lower half of a door is told its hinge by the upper one.
      const { half, hinge } = build.states[id].properties;
      const below = build.voxels.get(x, y - 1, z);
      if (half === 'upper' && build.states[below].name === build.states[id].name)
        build.set(x, y - 1, z, joinedId(below, { hinge }));
    }
  }
}
