import { describe, expect, it } from 'vitest';
import { bakeLight } from '../../src/light/bake-light.js';
import { FULL_SKY, emissionOf } from '../../src/light/light-value.js';
import { type Box, growBox } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { createMaterial } from '../../src/voxels/materials.js';
import { seededRandom } from '../../src/voxels/random.js';
import { GLASS, LAMP, MATERIALS, SLAB, STONE, TORCH, expectSameLight, randomVoxels, slowLight } from './slow-light.js';

function room(box: Box = { min: [0, 0, 0], max: [40, 8, 12] }, voxels = new ChunkStore()) {
  voxels.fill(box, STONE);
  voxels.fill(growBox(box, -1), 0);
  return voxels;
}

describe('bakeLight', () => {
  it('leaves a sealed room dark and all around it under the sky', () => {
    const light = bakeLight(room(), MATERIALS);
    expect([light.get(5, 3, 5), light.get(0, 3, 5)]).toEqual([0, 0]);
    expect([light.get(5, 8, 5), light.get(5, -1, 5), light.get(-1, 3, 5)]).toEqual([FULL_SKY, FULL_SKY, FULL_SKY]);
  });

  it.each([0, GLASS, SLAB])('falls through a skylight of material %i and fades a level a voxel', (material) => {
    const voxels = room();
    voxels.set(30, 7, 5, material);
    const light = bakeLight(voxels, MATERIALS);
    expect([30, 31, 34, 16, 15].map((x) => light.get(x, 1, 5) >> 12)).toEqual([15, 14, 11, 1, 0]);
  });

  it('mixes the colours of lamps', () => {
    const voxels = room();
    voxels.set(30, 3, 5, LAMP);
    voxels.set(34, 3, 5, TORCH);
    const light = bakeLight(voxels, MATERIALS);
    expect([29, 30, 31, 34].map((x) => light.get(x, 3, 5))).toEqual([0xe10, 0, 0xe53, 0xb86]);
  });

  it('gives a dim or black material its full level', () => {
    const emission = (color: number) => emissionOf(createMaterial('lamp', color, { emissive: 12 }));
    expect([emission(0x000040), emission(0)]).toEqual([0x00c, 0xccc]);
  });

  it('stores nothing between two models far apart', () => {
    const voxels = room({ min: [2000, 2000, 2000], max: [2010, 2010, 2010] }, room());
    expect(bakeLight(voxels, MATERIALS).chunks.size).toBe(3);
  });

  it('keeps the middle of a hall dark where it is taller than several chunks', () => {
    const voxels = new ChunkStore();
    for (const y of [0, 200]) voxels.fill({ min: [0, y, 0], max: [40, y + 1, 40] }, STONE);
    const light = bakeLight(voxels, MATERIALS);
    expect([0, 5, 20].map((x) => light.get(x, 100, 20) >> 12)).toEqual([14, 9, 0]);
  });

  it.each([1, 2, 3, 4, 5, 6])('equals the slow flood fill, seed %i', (seed) => {
    const within: Box = { min: [-20, -12, 14], max: [36, 14, 44] };
    const voxels = randomVoxels(seededRandom(seed), within);
    const box = growBox(within, 16);
    expectSameLight(bakeLight(voxels, MATERIALS), slowLight(voxels, box), box);
  });
});
