import { expect, test } from 'vitest';
import { bakeCoarse } from '../../src/bake/coarse/bake-coarse.js';
import { coarsen } from '../../src/bake/coarse/coarsen.js';
import { fillCaves } from '../../src/bake/coarse/fill-caves.js';
import { FULL_SKY } from '../../src/light/light-value.js';
import type { Box } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { AIR, occluderTable } from '../../src/voxels/materials.js';
import { seededRandom } from '../../src/voxels/random.js';
import { FLOOR, GLASS, WALL, modelFromPlan } from '../support/levels.js';

const { materials } = modelFromPlan('#');
const occluders = occluderTable(materials);

test('a coarse voxel occludes if any of its four does, and takes a material and the most daylight from them', () => {
  const random = seededRandom(1);
  const below = (limit: number) => Math.floor(random() * limit);
  const fine = { voxels: new ChunkStore(), light: new ChunkStore(FULL_SKY) };
  for (let count = 0; count < 20_000; count++) {
    const at = [below(80) - 40, below(6) + 29, below(80) - 40] as const;
    fine.voxels.set(...at, [WALL, FLOOR, GLASS, GLASS][below(4)]);
    fine.light.set(...at, (1 + below(15)) << 12);
  }
  const coarse = coarsen(fine, occluders);
  for (let count = 0; count < 3000; count++) {
    const [x, y, z] = [below(44) - 22, below(8) + 28, below(44) - 22];
    const four = (store: ChunkStore) => [0, 1, 2, 3].map((at) => store.get(2 * x + (at & 1), y, 2 * z + (at >> 1)));
    const solid = four(fine.voxels).filter((material) => occluders[material]);
    const isGlass = four(fine.voxels).filter((material) => material === GLASS).length >= 2;
    expect(solid.length > 0 ? solid : [isGlass ? GLASS : AIR]).toContain(coarse.voxels.get(x, y, z));
    expect(coarse.light.get(x, y, z)).toBe(Math.max(...four(fine.light)));
  }
});

test('a dark cave is filled, but not a long tunnel or a cave that daylight reaches', () => {
  const [voxels, light] = [new ChunkStore(), new ChunkStore(FULL_SKY)];
  const rock: Box = { min: [0, 0, 0], max: [96, 32, 32] };
  voxels.fill(rock, WALL);
  light.fill(rock, 0);
  const hollow = (y: number, length: number): Box => ({ min: [20, y, 5], max: [20 + length, y + 2, 8] });
  for (const box of [hollow(4, 20), hollow(10, 60), hollow(16, 20)]) voxels.fill(box, AIR);
  light.fill(hollow(16, 20), 1 << 12);
  fillCaves({ voxels, light }, occluders);
  expect([4, 10, 16].map((y) => voxels.get(35, y, 6))).toEqual([WALL, AIR, AIR]);
});

test.each([
  ['a wide plain with a mast', 1, { width: 560, storeys: 1, mast: 3 }],
  ['a small plain', 0, { width: 500, storeys: 1, mast: 3 }],
  ['a flat roof', 0, { width: 560, storeys: 2, mast: 0 }],
  ['a building of many storeys with a mast', 0, { width: 560, storeys: 6, mast: 3 }],
])('whether %s gets coarse voxels is %i', (_, expected, { width, storeys, mast }) => {
  const voxels = new ChunkStore();
  for (let y = 0; y < 3 * storeys; y += 3) voxels.fill({ min: [0, y, 0], max: [width, y + 1, width] }, FLOOR);
  const max: Box['max'] = [width, 3 * storeys - 2 + mast, width];
  voxels.fill({ min: [0, 0, 0], max: [1, max[1], 1] }, WALL);
  const lods = bakeCoarse({ voxels, light: new ChunkStore(FULL_SKY) }, materials, { min: [0, 0, 0], max });
  expect(Math.sign(lods.length)).toBe(expected);
});
