import { describe, expect, it } from 'vitest';
import { bakeLight } from '../../src/light/bake-light.js';
import { FULL_SKY } from '../../src/light/light-value.js';
import { Relighter } from '../../src/light/relighter.js';
import { type Box, boxContains, boxSize, growBox, voxelBox } from '../../src/voxels/box.js';
import { ChunkStore, chunkKeysIn } from '../../src/voxels/chunk-store.js';
import { seededRandom } from '../../src/voxels/random.js';
import { LAMP, MATERIALS, STONE, expectSameLight, randomBox, randomVoxels, slowLight } from './slow-light.js';

/** A world that starts with nothing loaded, and loads what was asked for only when told to. */
function streamedWorld(baked: ChunkStore) {
  const bakedLight = bakeLight(baked, MATERIALS);
  const [loaded, asked] = [new Set<number>(), new Set<number>()];
  const world = {
    voxels: new ChunkStore(),
    light: new ChunkStore(FULL_SKY),
    materials: MATERIALS,
    bounds: baked.measure().bounds,
    request: (key: number) => loaded.has(key) || !asked.add(key),
  };
  const load = (keys: Iterable<number> = asked) => {
    for (const key of keys) {
      if (loaded.has(key)) continue;
      loaded.add(key);
      if (baked.chunks.has(key)) world.voxels.chunks.set(key, baked.chunks.get(key)!.slice());
      if (bakedLight.chunks.has(key)) world.light.chunks.set(key, bakedLight.chunks.get(key)!);
    }
  };
  const relighter = new Relighter(world);
  const edit = (box: Box, material: number) => {
    load(chunkKeysIn(box));
    world.voxels.fill(box, material);
    relighter.changed(box);
  };
  const settle = () => {
    for (; !relighter.settled; load()) relighter.step(5000);
  };
  return { world, relighter, load, edit, settle };
}

function sealedRoom() {
  const voxels = new ChunkStore();
  voxels.fill({ min: [0, 0, 0], max: [40, 10, 40] }, STONE);
  voxels.fill({ min: [1, 1, 1], max: [39, 9, 39] }, 0);
  return voxels;
}

describe('Relighter', () => {
  it('spreads and withdraws the light of a lamp and of a hole in the roof', () => {
    const { world, edit, settle } = streamedWorld(sealedRoom());
    const lightAfter = (y: number, material: number) => {
      edit(voxelBox(30, y, 30), material);
      settle();
      return world.light.get(33, 4, 30);
    };
    expect([lightAfter(4, LAMP), lightAfter(9, 0), lightAfter(4, 0), lightAfter(9, STONE)]).toEqual([
      0x0c00, 0xbc00, 0xc000, 0,
    ]);
  });

  it('keeps to its budget, and reports every voxel that it changes', () => {
    const { world, relighter, load, edit } = streamedWorld(sealedRoom());
    const box: Box = { min: [14, 0, 14], max: [40, 10, 40] };
    const [width, height] = boxSize(box);
    load(chunkKeysIn(growBox(box, 1)));
    edit(voxelBox(30, 4, 30), LAMP);
    let steps = 0;
    for (; !relighter.settled; steps++) {
      const before = world.light.read(box);
      const boxes = relighter.step(100);
      const changed = [...world.light.read(box).entries()]
        .filter(([i, light]) => light !== before[i])
        .map(([i]) => [14 + (i % width), Math.floor(i / width) % height, 14 + Math.floor(i / width / height)]);
      expect(changed.length).toBeLessThanOrEqual(100);
      expect(changed.filter(([x, y, z]) => !boxes.some((relit) => boxContains(relit, x, y, z)))).toEqual([]);
    }
    expect(steps).toBeGreaterThan(10);
  });

  it('is not settled while a chunk that it needs has not come', () => {
    const { relighter, edit } = streamedWorld(sealedRoom());
    edit(voxelBox(30, 4, 30), LAMP);
    relighter.step(Infinity);
    expect(relighter.settled).toBe(false);
  });

  it.each([1, 2, 3, 4, 5, 6])('ends equal to a fresh bake whatever the order of edits and loads, seed %i', (seed) => {
    const random = seededRandom(seed);
    const within: Box = { min: [-12, -8, 18], max: [20, 10, 44] };
    const { world, relighter, load, edit, settle } = streamedWorld(randomVoxels(random, within));
    for (let i = 0; i < 80; i++) {
      const material = random() < 0.4 ? 0 : Math.floor(random() * MATERIALS.length);
      edit(randomBox(random, growBox(within, 8), i % 8 === 0 && material <= STONE ? 20 : 2), material);
      relighter.step(random() * 2000);
      if (random() < 0.1) load();
    }
    settle();
    const box = growBox(within, 24);
    load(chunkKeysIn(box));
    expectSameLight(world.light, slowLight(world.voxels, box), box);
    expectSameLight(world.light, bakeLight(world.voxels, MATERIALS).read(box), box);
  });
});
