import { PerspectiveCamera } from 'three';
import { expect, test } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { type Vec3, LevelCuller, seededRandom, voxelBox } from '../../src/level/index.js';
import { occluderTable } from '../../src/voxels/materials.js';
import { aimed, pointsOnRay, randomCamera, viewOf } from '../cull/rays.js';
import { bakeModel } from '../support/levels.js';
import { BREACH, DOORWAY, HALL, KITCHEN, ROOMS, eventually, house, open } from './fixtures.js';

const looking = (eye: Vec3, target: Vec3) => viewOf(aimed(new PerspectiveCamera(70, 1, 0.05, 200), eye, target));
const EAST = looking([10, 2, 7], [80, 2, 7]);
const [IN_HALL, HALL_CORNER, IN_CELLAR] = [voxelBox(30, 2, 7), voxelBox(23, 2, 2), voxelBox(50, 2, 7)];

const openHouse = async () => open(await bakeModel(house(), { leaves: ROOMS }), { edits: false });

test('it culls by the frustum at first, and by the PVS and the voxels once it has fetched them', async () => {
  const culler = new LevelCuller(await openHouse());
  const sees = () => [IN_HALL, IN_CELLAR, voxelBox(23, 2, 3)].map((box) => culler.cull(EAST).sees(box));
  expect(sees()).toEqual([true, true, true]);
  await eventually(sees).toEqual([true, false, false]);
  expect(culler.cull(EAST).leaves.toSorted()).toEqual(Int32Array.of(KITCHEN, HALL));
  expect(culler.cull(EAST).chunks(16)).toEqual([0, 1, 2].map((x) => [x, 0, 0]));
});

test('doors and edits count in the next result', async () => {
  const level = await openHouse();
  const culler = new LevelCuller(level);
  await culler.ready(EAST);
  const sees = () => [IN_HALL, IN_CELLAR].map((box) => culler.cull(EAST).sees(box));
  const door = level.addDoor({ name: 'door', ...DOORWAY });
  expect(sees()).toEqual([false, false]);
  door.open = true;
  expect(sees()).toEqual([true, false]);
  await level.fillBox(BREACH, 0);
  expect(sees()).toEqual([true, true]);
});

test('boxes and the camera are in world units', async () => {
  const culler = new LevelCuller(await openHouse(), { voxelSize: 0.5, origin: [100, 0, 0] });
  const view = looking([105, 1, 3.5], [140, 1, 3.5]);
  await culler.ready(view);
  const visible = culler.cull(view);
  expect([115, 125].map((x) => visible.sees(voxelBox(x, 1, 3)))).toEqual([true, false]);
  expect([IN_HALL, HALL_CORNER].map((box) => visible.seesVoxels(box))).toEqual([true, false]);
});

test('every point on the ray of a pixel is seen, whatever has loaded', async () => {
  const source = generate('rooms', { size: [64, 16, 64], seed: 2 });
  const level = await open(await bakeModel(source), { edits: false });
  const [culler, random, occluders] = [new LevelCuller(level), seededRandom(3), occluderTable(source.materials)];
  const isOpaque = (x: number, y: number, z: number) => occluders[source.voxels.get(x, y, z)] === 1;
  for (let index = 0; index < 60; index++) {
    const camera = randomCamera(random, level.bounds);
    if (index % 3 === 2) await culler.ready(viewOf(camera));
    const visible = culler.cull(viewOf(camera));
    const points = Array.from({ length: 60 }, () => pointsOnRay(random, camera, level.bounds, isOpaque)).flat();
    expect(points.filter((point) => !visible.sees({ min: point, max: point })).slice(0, 3)).toEqual([]);
  }
});
