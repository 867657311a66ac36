import { describe, expect, test } from 'vitest';
import type { LeafTree } from '../../src/leaves/leaf-tree.js';
import { partition } from '../../src/leaves/partition.js';
import { QUALITIES, type Quality } from '../../src/leaves/quality.js';
import { chooseLeaves } from '../../src/visibility/choose-leaves.js';
import { PvsSweep } from '../../src/visibility/pvs.js';
import { symmetricRows } from '../../src/visibility/rows.js';
import { findSightline } from '../../src/visibility/sightline.js';
import { type Box, type Vec3, growBox, vec3, voxelBox } from '../../src/voxels/box.js';
import { OpacityGrid } from '../../src/voxels/opacity-grid.js';
import { seededRandom } from '../../src/voxels/random.js';
import {
  awkwardDirection,
  awkwardGrid,
  boxIn,
  disjointBoxes,
  gridFrom,
  gridOf,
  pointIn,
  voxelsOnRay,
} from '../support/grids.js';
import { modelFromPlan } from '../support/levels.js';

const ROUNDS = Number(process.env.VOXLEAF_ROUNDS ?? 45);

function bakeRows(grid: OpacityGrid, tree: LeafTree, quality: Quality = 'normal') {
  const sweep = new PvsSweep(grid, tree, quality);
  return symmetricRows(
    Array.from({ length: tree.count }, (_, leaf) => sweep.forward(leaf)),
    tree,
  );
}

const leavesOnRay = (grid: OpacityGrid, tree: LeafTree, origin: Vec3, direction: Vec3) => [
  ...new Set(voxelsOnRay(grid, origin, direction).map((voxel) => tree.leafAt(...voxel))),
];

/** The pairs of leaves that random rays join and `sees` denies. */
function missedPairs(random: () => number, grid: OpacityGrid, tree: LeafTree, sees: (a: number, b: number) => boolean) {
  const missed = [];
  for (let ray = 0; ray < 1000; ray++) {
    const leaves = leavesOnRay(grid, tree, pointIn(random, growBox(grid.inner, 1)), awkwardDirection(random));
    for (const a of leaves) for (const b of leaves) if (!sees(a, b)) missed.push([a, b]);
  }
  return missed;
}

function planSight(plan: string) {
  const model = modelFromPlan(plan, { scale: 3 });
  const grid = gridOf(model);
  const tree = partition(grid);
  const rows = bakeRows(grid, tree);
  const leaf = (place: string) => tree.leafAt(...model.places[place]);
  return { grid, tree, leaf, rows, sees: (a: string, b: string) => rows[leaf(a)].includes(leaf(b)) };
}

const HOUSE = `
  ###########
  #k..#...#c#
  #.....h.#.#
  #...#...#.#
  #=###.###.#
  #p#.......#
  ###########`;

describe('the PVS', () => {
  test('the kitchen sees the hall and, through glass, the pantry, but not the cellar or the outside', () => {
    const { sees, rows, leaf, tree } = planSight(HOUSE);
    expect([sees('k', 'h'), sees('k', 'p'), sees('k', 'c'), sees('c', 'p')]).toEqual([true, true, false, false]);
    expect(rows[leaf('k')].at(-1)).toBeLessThan(tree.firstOutside);
  });

  test('a room with a window sees every outside leaf, and they share one row', () => {
    const { rows, leaf, tree } = planSight(`
      #####
      =a#b#
      #####`);
    const outside = rows.slice(tree.firstOutside);
    expect(rows[leaf('a')].filter((other) => other >= tree.firstOutside)).toHaveLength(outside.length);
    for (const row of outside) expect([row.includes(leaf('a')), row.includes(leaf('b'))]).toEqual([true, false]);
  });

  test('sight does not pass through an edge or a corner alone', () => {
    const open = ['1,1,1', '2,2,1', '3,3,2'];
    const grid = gridFrom({ min: [0, 0, 0], max: [5, 5, 5] }, (...voxel) => !open.includes(voxel.join()));
    const authored = open.map((name) => ({ name, ...voxelBox(...(name.split(',').map(Number) as Vec3)) }));
    const rows = bakeRows(grid, partition(grid, { authored }));
    expect(rows.slice(0, 3).map((row) => [...row])).toEqual([[0], [1], [2]]);
  });

  test.each([
    [0, true],
    [2, false],
  ])('three pinholes over 2,000 voxels, with the middle one %i aside: visible is %s', (aside, visible) => {
    const grid = new OpacityGrid({ min: [0, 0, 0], max: [2010, 12, 12] });
    grid.fill(grid.inner, true);
    for (const [from, to] of [
      [1, 4],
      [5, 1004],
      [1005, 2004],
      [2005, 2009],
    ])
      grid.fill({ min: [from, 1, 1], max: [to, 11, 11] }, false);
    for (const hole of [voxelBox(4, 2, 3), voxelBox(1004, 5 + aside, 5), voxelBox(2004, 8, 7)]) grid.fill(hole, false);
    const ends = [0, 2005].map((x) => ({ name: `${x}`, min: [x, 0, 0] as Vec3, max: [x + 4, 12, 12] as Vec3 }));
    expect(bakeRows(grid, partition(grid, { authored: ends, quality: 'draft' }))[0].includes(1)).toBe(visible);
  });

  test('no ray leaves it, on awkward grids with any boxes as leaves, at any quality', () => {
    for (let round = 0; round < ROUNDS; round++) {
      const random = seededRandom(round);
      const grid = awkwardGrid(random);
      const quality = QUALITIES[round % 3];
      const tree = partition(grid, {
        authored: disjointBoxes(random, grid.inner, round % 2 ? 25 : 0),
        quality,
        coarseness: quality === 'fine' ? 3 : 1,
      });
      const rows = bakeRows(grid, tree, quality).map((row) => new Set(row));
      const sweep = new PvsSweep(grid, tree, quality);
      const alone = rows.map((row, leaf) =>
        leaf < tree.firstOutside && leaf % 4 === 0 ? new Set(sweep.row(leaf)) : row,
      );
      expect(
        missedPairs(random, grid, tree, (a, b) => rows[a].has(b) && alone[a].has(b)),
        `round ${round}`,
      ).toEqual([]);
    }
  });

  test('a leaf gets the same half whatever was swept before it', () => {
    const grid = gridFrom({ min: [0, 0, 0], max: [30, 12, 30] }, (x, y, z) => (x * x + 3 * y + z * z * z) % 7 < 2);
    const tree = partition(grid);
    const leaves = [...Array(tree.count).keys()];
    const [first, second] = [0, 1].map(() => new PvsSweep(grid, tree, 'normal'));
    const backwards = leaves.toReversed().map((leaf) => second.forward(leaf));
    expect(leaves.map((leaf) => first.forward(leaf))).toEqual(backwards.toReversed());
  });

  test('small models far apart see each other, at the cost of few leaves', () => {
    const far: Box = { min: [2000, 2000, 2000], max: [2008, 2008, 2008] };
    const grid = new OpacityGrid({ min: [0, 0, 0], max: far.max });
    for (const box of [{ min: [0, 0, 0], max: [8, 8, 8] } as Box, far]) {
      grid.fill(box, true);
      grid.fill(growBox(box, -1), false);
    }
    const tree = chooseLeaves(grid);
    const row = bakeRows(grid, tree)[tree.leafAt(8.5, 7, 7)];
    expect(row).toContain(tree.leafAt(1999.5, 2001, 2001));
    expect(tree.count).toBeLessThan(200);
  });
});

test('after digging, the sweep through the hole adds every new sightline', () => {
  for (let round = 0; round < ROUNDS / 2; round++) {
    const random = seededRandom(1000 + round);
    const grid = awkwardGrid(random);
    const tree = partition(grid);
    const rows = bakeRows(grid, tree).map((row) => new Set(row));
    for (let dig = 0; dig < 4; dig++) {
      const hole = boxIn(random, growBox(grid.inner, 1), 5);
      grid.fill(hole, false);
      for (const [near, far] of new PvsSweep(grid, tree, 'draft').through(hole))
        for (const a of near)
          for (const b of far) {
            rows[a].add(b);
            rows[b].add(a);
          }
    }
    expect(
      missedPairs(random, grid, tree, (a, b) => rows[a].has(b)),
      `round ${round}`,
    ).toEqual([]);
  }
});

test('a sightline is a clear line between the two leaves, and there is none round two corners', () => {
  const { grid, tree, leaf } = planSight(HOUSE);
  const [from, to] = findSightline(grid, tree, leaf('k'), leaf('h'))!;
  expect([tree.leafAt(...from), tree.leafAt(...to)]).toEqual([leaf('k'), leaf('h')]);
  expect(
    voxelsOnRay(
      grid,
      from,
      vec3((axis) => to[axis] - from[axis]),
    ),
  ).toContainEqual(to.map(Math.floor));
  expect(findSightline(grid, tree, leaf('k'), leaf('c'))).toBeUndefined();
});
