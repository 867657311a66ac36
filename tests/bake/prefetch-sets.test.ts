import { expect, test } from 'vitest';
import { findNeighbours } from '../../src/bake/prefetch-sets.js';
import { partition } from '../../src/leaves/partition.js';
import { AXES, growBox } from '../../src/voxels/box.js';
import { seededRandom } from '../../src/voxels/random.js';
import { awkwardGrid, disjointBoxes, voxelsIn } from '../support/grids.js';

test('two leaves are neighbours exactly when an open voxel of one adjoins an open voxel of the other', () => {
  const random = seededRandom(1);
  let pairs = 0;
  for (let round = 0; round < 30; round++) {
    const grid = awkwardGrid(random);
    const tree = partition(grid, { authored: disjointBoxes(random, grid.inner, round % 2 ? 25 : 0) });
    const leafAt = (voxel) => Math.min(tree.leafAt(...voxel), tree.firstOutside);
    const expected = Array.from({ length: tree.count }, () => new Set<number>());
    for (const voxel of voxelsIn(growBox(tree.inner, 1)))
      for (const axis of AXES) {
        const next = voxel.with(axis, voxel[axis] + 1);
        if (grid.isOpaque(...voxel) || grid.isOpaque(...next) || leafAt(voxel) === leafAt(next)) continue;
        expected[leafAt(voxel)].add(leafAt(next));
        expected[leafAt(next)].add(leafAt(voxel));
        pairs++;
      }
    expect(findNeighbours(grid, tree).map((row) => new Set(row))).toEqual(expected);
  }
  expect(pairs).toBeGreaterThan(1000);
});
