import { expect, onTestFinished, test } from 'vitest';
import { generate } from '../../../src/bake/index.js';
import { Canvas } from '../../../src/bake/generate/canvas.js';
import { planBuilding } from '../../../src/bake/generate/floor-plan.js';
import { type Vec3, openLevel, vec3 } from '../../../src/level/index.js';
import { countRooms } from '../../../tools/bench/count-rooms.js';
import { sprints, views } from '../../../tools/bench/paths.js';
import { sum } from '../../../tools/bench/statistics.js';
import { bakeModel } from '../../support/levels.js';

const SIZE: Vec3 = [72, 23, 60];
const rooms = await bakeModel(generate('rooms', { size: SIZE }), {}, { quality: 'draft' });

async function open(pack: Uint8Array) {
  const level = await openLevel(pack);
  onTestFinished(() => level.dispose());
  return level;
}

test('a seed gives the same views every time, and another seed others', async () => {
  const [first, again, other] = await Promise.all([1, 1, 2].map(async (seed) => views(await open(rooms), 12, seed)));
  expect(first).toHaveLength(12);
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test('a sprint stays in the open, keeps most of its speed and leaves its room', async () => {
  const level = await open(rooms);
  const fullSpeed = (4.56 * level.content.start.height) / 60;
  for (const poses of await sprints(level, 4, 360, 1)) {
    const eyes = poses.map(({ position }) => position);
    const steps = eyes.slice(1).map((eye, at) => Math.hypot(...vec3((axis) => eye[axis] - eyes[at][axis])));
    expect(eyes.filter((eye) => level.peekVoxel(...eye) !== 0)).toEqual([]);
    expect(sum(steps) / steps.length).toBeGreaterThan(0.6 * fullSpeed);
    expect(new Set(eyes.map((eye) => level.leafAt(...eye))).size).toBeGreaterThan(2);
  }
});

test('views keep to the surface of a level that starts under the sky', async () => {
  const terrain = generate('terrain', { size: [48, 48, 48] });
  const level = await open(await bakeModel(terrain, { start: { position: [24, 48, 24] } }, { quality: 'draft' }));
  for (const [{ position }] of await sprints(level, 8, 1, 1))
    expect(await level.raycast(position, [0, 1, 0])).toBeUndefined();
});

test('views follow the tour of a level that has one', async () => {
  const tour = [2, 8].map((x) => ({ position: [x, 2.5, 2] as Vec3, lookAt: [20, 2.5, 2] as Vec3 }));
  const level = await open(await bakeModel(generate('rooms', { size: [12, 7, 12] }), { tour }));
  const eyes = (await views(level, 6, 1)).map(({ position }) => position);
  expect(eyes.map(([x, y, z]) => [Math.floor(x), y, z])).toEqual([2, 3, 4, 5, 6, 7].map((x) => [x, 2.5, 2]));
});

test('the rooms counted in the voxels are those that the generator planned', async () => {
  expect(await countRooms(await open(rooms))).toBe(planBuilding(new Canvas(SIZE, 1)).rooms.length);
});
