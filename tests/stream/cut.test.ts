import { Raycaster, Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { levelFromSource } from '../../src/bake/level-from-source.js';
import { modelFromFunction } from '../../src/bake/model-from.js';
import { VoxelWorld } from '../../src/three/index.js';
import { cameraAt } from '../three/driver.js';

test('a tower has a lid wherever maxHeight cuts it, also after an edit', async () => {
  const level = await levelFromSource(modelFromFunction(() => 1, { size: [4, 100, 4], palette: [0x808080] }));
  const world = await VoxelWorld.load(level, { start: false, culling: 'frustum', maxHeight: 40 });
  onTestFinished(() => world.dispose());
  const camera = cameraAt([2, 120, 60], [2, 50, 2]);
  const top = async () => {
    await world.ready(camera);
    return new Raycaster(new Vector3(1.3, 200, 1.6), new Vector3(0, -1, 0)).intersectObject(world, false)[0].point.y;
  };
  expect(await top()).toBeCloseTo(40);
  for (const height of [64, 5, Infinity, 70]) {
    world.settings.maxHeight = height;
    expect(await top()).toBeCloseTo(Math.min(height, 100));
  }
  await level.setVoxel(1, 69, 1, 0);
  expect(await top()).toBeCloseTo(69);
});
