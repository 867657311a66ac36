import { expect, test } from 'vitest';
import { type Box, boxContains, growBox, vec3 } from '../../src/voxels/box.js';
import { ChunkStore, chunkKeyAt } from '../../src/voxels/chunk-store.js';
import { OpacityGrid } from '../../src/voxels/opacity-grid.js';
import { Orientation } from '../../src/voxels/orientation.js';
import { seededRandom } from '../../src/voxels/random.js';
import { VoxelRay } from '../../src/voxels/voxel-ray.js';
import { awkwardDirection, awkwardGrid, boxIn, gridFrom, pointIn, voxelsIn, voxelsOnRay } from '../support/grids.js';

const inner: Box = { min: [-35, -3, 20], max: [33, 37, 66] };
const random = seededRandom(1);
const someVoxel = (box: Box) => boxIn(random, box).min;

test('a store and a grid hold what a list of filled boxes says', () => {
  const store = new ChunkStore();
  const grid = new OpacityGrid(inner);
  const fills = [{ box: inner, value: 1 }];
  for (let fill = 0; fill < 40; fill++) fills.push({ box: boxIn(random, inner), value: fill % 2 });
  for (const { box, value } of fills) {
    store.fill(box, value);
    grid.fill(box, value === 1);
  }
  const grids = [grid, OpacityGrid.fromVoxels(store, Uint8Array.of(0, 1), inner)];
  grids.push(OpacityGrid.fromData(structuredClone(grid.toData())));
  const around = growBox(inner, 1);
  const expected = Array.from(
    voxelsIn(around),
    (at) => fills.findLast(({ box }) => boxContains(box, ...at))?.value ?? 0,
  );
  expect(store.read(around).join()).toBe(expected.join());
  expect(store.measure().count).toBe(expected.filter(Boolean).length);
  for (const each of grids)
    expect(Array.from(voxelsIn(around), (at) => +each.isOpaque(...at)).join()).toBe(expected.join());
});

test('a store measures the box around its voxels', () => {
  const store = new ChunkStore();
  store.set(-33, 5, 31, 7);
  store.set(4, -1, 64, 65_535);
  store.set(200, 200, 200, 0);
  expect(store.measure()).toEqual({ bounds: { min: [-33, -1, 31], max: [5, 6, 65] }, count: 2 });
});

test('a forgotten chunk is open, and a copied one is back', () => {
  const [grid, source] = [0, 1].map(() => gridFrom(inner, (x) => x % 2 === 0));
  grid.copyChunk(chunkKeyAt(0, 0, 40), undefined);
  expect([grid.isOpaque(0, 0, 40), grid.isOpaque(-2, 0, 40)]).toEqual([false, true]);
  grid.copyChunk(chunkKeyAt(0, 0, 40), source);
  expect([grid.isOpaque(0, 0, 40), grid.isOpaque(1, 0, 40)]).toEqual([true, false]);
});

test('all 24 orientations read the same voxels', () => {
  const grid = gridFrom(inner, () => random() < 0.5);
  const oriented = new Int32Array(6);
  for (const orientation of Orientation.all(grid))
    for (let sample = 0; sample < 300; sample++) {
      const voxel = someVoxel(growBox(inner, 1));
      orientation.fromBox({ min: voxel, max: vec3((axis) => voxel[axis] + 1) }, oriented);
      const [u, v, w] = oriented;
      expect(((orientation.openWord(u >> 5, v, w) >>> (u & 31)) & 1) === 0).toBe(grid.isOpaque(...voxel));
    }
});

test('a stepped ray visits the voxels that the slow ray does', () => {
  for (let sample = 0; sample < 100; sample++) {
    const grid = awkwardGrid(random);
    const [origin, direction] = [pointIn(random, grid.inner), awkwardDirection(random)];
    const visited = [];
    const ray = new VoxelRay().start(...origin, ...direction);
    for (; boxContains(growBox(grid.inner, 2), ray.x, ray.y, ray.z) && !grid.isOpaque(ray.x, ray.y, ray.z); ray.step())
      visited.push([ray.x, ray.y, ray.z]);
    expect(visited).toEqual(voxelsOnRay(grid, origin, direction));
  }
});
