import { expect, onTestFinished, test } from 'vitest';
import { modelFromFunction } from '../../src/bake/index.js';
import { levelFromSource } from '../../src/bake/level-from-source.js';
import { type Level, growBox } from '../../src/level/index.js';
import { bakeLight } from '../../src/light/bake-light.js';
import { VoxelWorld } from '../../src/three/index.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { LAMP, WALL, bakeModel } from '../support/levels.js';
import { cameraAt } from '../three/driver.js';
import { BREACH, DOORWAY, ROOMS, allRows, firstDifference, house, open } from './fixtures.js';

async function inMemory(...args: Parameters<typeof levelFromSource>) {
  const level = await levelFromSource(...args);
  onTestFinished(() => level.dispose());
  return level;
}

test('a model in memory answers at once, as its pack does once it is loaded', async () => {
  const model = house();
  const design = { leaves: ROOMS, doors: [{ name: 'hatch', color: 0, ...DOORWAY }] };
  const baked = await open(await bakeModel(model, design));
  const level = await inMemory({ ...model, design });
  const box = growBox(baked.bounds, 20);
  await baked.load(box);
  expect(firstDifference(level.readVoxels(box), baked.readVoxels(box))).toBe(-1);
  expect(firstDifference(level.readLight(box), baked.readLight(box))).toBe(-1);
  expect(level.content).toEqual({ ...baked.content, leaves: [] });
  expect(level.peekRaycast(model.places.k, [1, 0, 0])).toMatchObject({ door: 'hatch' });
  const everyLeaf = [...Array(level.leafCount).keys()];
  expect(await allRows(level)).toEqual(everyLeaf.map(() => everyLeaf));
});

test('edits relight a level in memory, leave its model alone, and can be reverted', async () => {
  const [model, edited] = [house(), house()];
  const level = await inMemory(model);
  void level.fillBox(BREACH, 0);
  void level.setVoxel(50, 3, 7, LAMP);
  edited.voxels.fill(BREACH, 0);
  edited.voxels.set(50, 3, 7, LAMP);
  await level.settled();
  const box = growBox(level.bounds, 20);
  expect(firstDifference(level.readLight(box), bakeLight(edited.voxels, edited.materials).read(box))).toBe(-1);
  await level.revertEdits();
  await level.settled();
  expect(firstDifference(model.voxels.read(box), house().voxels.read(box))).toBe(-1);
  expect(firstDifference(level.readVoxels(box), model.voxels.read(box))).toBe(-1);
  expect(firstDifference(level.readLight(box), bakeLight(model.voxels, model.materials).read(box))).toBe(-1);
});

test('a level in memory never unloads a chunk, and may be empty', async () => {
  const level = await inMemory(modelFromFunction(() => 1, { size: [512, 1, 256], palette: [0] }));
  level.hold(level.bounds).release();
  expect(level.readVoxels(level.bounds).includes(0)).toBe(false);
  const empty = await inMemory({ voxels: new ChunkStore(), materials: house().materials });
  await empty.setVoxel(40, 2, 3, WALL);
  expect(empty.peekRaycast([0, 2.5, 3.5], [1, 0, 0])).toMatchObject({ voxel: [40, 2, 3] });
});

test('a world draws a level in memory as it draws the pack, before and after an edit', async () => {
  const model = house();
  const camera = cameraAt(model.places.h, model.places.c);
  const trianglesOf = async (level: Level) => {
    const world = await VoxelWorld.load(level, { culling: 'off' });
    const count = async () => {
      await level.settled();
      await world.ready(camera);
      world.update(camera);
      return world.stats.triangles;
    };
    const counts = [await count(), await level.fillBox(BREACH, 0).then(count)];
    await world.dispose();
    return counts;
  };
  const baked = await open(await bakeModel(model, { leaves: [{ name: 'all', ...model.voxels.measure().bounds }] }));
  const [before, after] = await trianglesOf(await inMemory(model));
  expect([before, after]).toEqual(await trianglesOf(baked));
  expect(after).toBeGreaterThan(Math.max(before, 50));
});
