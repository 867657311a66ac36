import { expect, test } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { partition } from '../../src/leaves/partition.js';
import { Profile } from '../../src/leaves/profile.js';
import { decodeLeafTree, encodeLeafTree } from '../../src/leaves/tree-codec.js';
import { type Box, type Vec3, boxContains, boxVolume, boxesOverlap, growBox, vec3 } from '../../src/voxels/box.js';
import { OpacityGrid } from '../../src/voxels/opacity-grid.js';
import { seededRandom } from '../../src/voxels/random.js';
import { awkwardGrid, boxIn, disjointBoxes, gridOf, pointIn, voxelsIn } from '../support/grids.js';
import { modelFromPlan } from '../support/levels.js';

test('leaves tile space, keep authored boxes exactly, and survive encoding', () => {
  const random = seededRandom(1);
  for (let round = 0; round < 40; round++) {
    const grid = awkwardGrid(random);
    const authored = disjointBoxes(random, grid.inner, round % 2 ? 30 : 0);
    const tree = partition(grid, { authored });
    const boxes = Array.from({ length: tree.count }, (_, leaf) => tree.box(leaf));
    const leavesWhere = (holds: (box: Box) => boolean) => boxes.flatMap((box, leaf) => (holds(box) ? [leaf] : []));
    expect(boxes.slice(0, authored.length)).toEqual(authored.map(({ min, max }) => ({ min, max })));
    expect(leavesWhere((box) => boxesOverlap(box, grid.inner))).toEqual([...boxes.keys()].slice(0, tree.firstOutside));
    for (let sample = 0; sample < 30; sample++) {
      const point = pointIn(random, growBox(grid.inner, sample % 3 ? 1 : 1000));
      expect(leavesWhere((box) => boxContains(box, ...point))).toEqual([tree.leafAt(...point)]);
      const query = boxIn(random, growBox(grid.inner, 2));
      expect(tree.leavesIn(query)).toEqual(leavesWhere((box) => boxesOverlap(box, query)));
    }
    expect(decodeLeafTree(grid.inner, encodeLeafTree(tree)).nodes).toEqual(tree.nodes);
  }
});

test('in a tree of thousands of leaves, each box that is asked for holds just the points of its leaf', () => {
  const random = seededRandom(3);
  const grid = gridOf(generate('rooms', { size: [192, 42, 192] }));
  const tree = partition(grid, { authored: disjointBoxes(random, grid.inner, 5) });
  expect(tree.count).toBeGreaterThan(3000);
  let volume = 0;
  for (let leaf = tree.count - 1; leaf >= 0; leaf--) {
    expect(tree.leavesIn(tree.box(leaf))).toEqual([leaf]);
    if (leaf < tree.firstOutside) volume += boxVolume(tree.box(leaf));
  }
  expect(volume).toBe(boxVolume(grid.inner));
});

test('a profile counts what a loop over the voxels counts', () => {
  const random = seededRandom(2);
  for (let round = 0; round < 60; round++) {
    const grid = awkwardGrid(random);
    const box = boxIn(random, grid.inner);
    const axis = round % 3;
    const open = [...voxelsIn(box)].filter((voxel) => !grid.isOpaque(...voxel));
    const wallAt = (voxel: Vec3, step: number) =>
      grid.isOpaque(...vec3((own) => voxel[own] + (own === axis ? step : 0)));
    const profile = new Profile(grid, axis).measure(box);
    expect(profile.volume).toBe(open.length);
    expect(profile.faces).toBe([-1, 1].flatMap((step) => open.filter((voxel) => wallAt(voxel, step))).length);
  }
});

test('no leaf spans two rooms', () => {
  const model = modelFromPlan(`
    ###############
    #aa.....#....b#
    #.......#.....#
    #.............#
    #.......#.....#
    #......a#b....#
    ###############`);
  const tree = partition(gridOf(model));
  const leavesOf = (from: number, to: number) => tree.leavesIn({ min: [from, 1, 1], max: [to, 5, 6] });
  expect(leavesOf(1, 8).filter((leaf) => leavesOf(9, 14).includes(leaf))).toEqual([]);
});

test('overlapping authored leaves are refused by name', () => {
  const grid = new OpacityGrid({ min: [0, 0, 0], max: [9, 9, 9] });
  const hall = { name: 'hall', min: [0, 0, 0] as Vec3, max: [5, 5, 5] as Vec3 };
  const den = { name: 'den', min: [4, 4, 4] as Vec3, max: [8, 8, 8] as Vec3 };
  expect(() => partition(grid, { authored: [hall, den] })).toThrow(/"(hall|den)" and "(hall|den)" overlap/);
});

test('a large hull is shared among several outside leaves a side', () => {
  const inner: Box = { min: [0, 0, 0], max: [300, 2, 300] };
  const grid = new OpacityGrid(inner);
  grid.fill(inner, true);
  const tree = partition(grid);
  expect(tree.firstOutside).toBe(1);
  expect(tree.leavesIn({ min: [0, 2, 0], max: [300, 3, 300] })).toHaveLength(8);
});

test.each([[[]], [[1]], [[1, 0]], [[0, 0]], [[200]]])('the numbers %j are no tree', (numbers) => {
  expect(() => decodeLeafTree({ min: [0, 0, 0], max: [4, 4, 4] }, numbers)).toThrow('the leaf tree is damaged');
});
