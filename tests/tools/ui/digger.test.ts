import { expect, test } from 'vitest';
import { type Vec3, openLevel } from 'voxleaf';
import { modelFromFunction } from 'voxleaf/bake';
import type { ShapeBox } from '../../../src/voxels/materials.js';
import { Digger } from '../../../tools/ui/digger.js';
import { GLASS, bakeModel, modelFromPlan } from '../../support/levels.js';

const pack = await bakeModel(modelFromPlan('###\n#.#\n###', { scale: 5, height: 8 }));

async function room(size: number) {
  const level = await openLevel(pack);
  await level.load(level.bounds);
  const digger = Object.assign(new Digger(level), { size, material: GLASS });
  const aim = (direction: Vec3) => level.peekRaycast([7.5, 4.5, 7.5], direction)!;
  const count = (id: number) => level.readVoxels(level.bounds).filter((voxel) => voxel === id).length;
  return { level, digger, aim, count };
}

test('a cube is centred on the hit, and lies wholly on one side of the face', async () => {
  const { level, digger, aim } = await room(3);
  expect(digger.cubeAt(aim([1, 0, 0]), 'behind')).toEqual({ min: [10, 3, 6], max: [13, 6, 9] });
  expect(digger.cubeAt(aim([1, 0, 0]), 'front')).toEqual({ min: [7, 3, 6], max: [10, 6, 9] });
  expect(digger.cubeAt(aim([-1, 0, 0]), 'behind')).toEqual({ min: [2, 3, 6], max: [5, 6, 9] });
  expect(digger.cubeAt(aim([-1, 0, 0]), 'front')).toEqual({ min: [5, 3, 6], max: [8, 6, 9] });
  await level.dispose();
});

test('placing spares walls and the body', async () => {
  const { level, digger, aim, count } = await room(7);
  await digger.place(aim([0, -1, 0]), { min: [7.2, 1, 7.2], max: [7.8, 2.8, 7.8] });
  expect(count(GLASS)).toBe(5 * 7 * 5 - 2);
  await level.dispose();
});

test('what is placed on a carpet replaces it', async () => {
  const palette = [0x808080, { color: 0xff0000, shape: [[0, 0, 0, 16, 1, 16] as ShapeBox] }];
  const level = await openLevel(await bakeModel(modelFromFunction((_, y) => y + 1, { size: [3, 2, 3], palette })));
  await level.load(level.bounds);
  await new Digger(level).place(level.peekRaycast([1.5, 3, 1.5], [0, -1, 0])!);
  expect([level.peekVoxel(1, 1, 1), level.peekVoxel(1, 2, 1), level.peekVoxel(0, 1, 1)]).toEqual([1, 0, 2]);
  await level.dispose();
});

test('undo and redo keep their order when nobody waits, and a new edit ends redo', async () => {
  const { level, digger, aim, count } = await room(1);
  const air = count(0);
  void digger.break(aim([1, 0, 0]));
  void digger.place(aim([-1, 0, 0]));
  for (let step = 0; step < 3; step++) void digger.undo();
  await digger.redo();
  expect([count(0), count(GLASS)]).toEqual([air + 1, 0]);
  void digger.break(aim([0, 0, 1]));
  await digger.redo();
  expect([count(0), count(GLASS)]).toEqual([air + 2, 0]);
  await level.dispose();
});
