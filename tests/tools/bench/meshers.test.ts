import { expect, onTestFinished, test } from 'vitest';
import { modelFromFunction } from '../../../src/bake/index.js';
import { growBox, openLevel } from '../../../src/level/index.js';
import { Cubes, greedyMesher, ourMesher, voxLoader } from '../../../tools/bench/meshers.js';
import { bakeModel } from '../../support/levels.js';

test('every mesher is given the same faces', async () => {
  // No two faces of a checkerboard can merge. Glass fills its gaps, and must count as air.
  const palette = [0xffffff, { color: 0x88ccff, kind: 'translucent' as const }];
  const board = modelFromFunction((x, y, z) => 1 + ((x + y + z) & 1), {
    size: [6, 4, 4],
    origin: [29, -2, 0],
    palette,
  });
  const level = await openLevel(await bakeModel(board));
  onTestFinished(() => level.dispose());
  await level.load(growBox(level.bounds, 2));
  const cubes = new Cubes(level);
  expect((await voxLoader(cubes))()).toBe(48 * 6 * 2);
  expect((await greedyMesher(cubes))()).toBe(48 * 6 * 2);
  // The board crosses the borders of chunks on all three axes, counting the air in front of its faces.
  expect((await ourMesher(cubes))().length).toBeGreaterThanOrEqual(8);
});
