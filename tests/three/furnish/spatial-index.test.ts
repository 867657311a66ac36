import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openLevel } from '../../../src/level/index.js';
import { SpatialIndex } from '../../../src/three/furnish/spatial-index.js';
import { type Box, boxesOverlap, growBox, vec3 } from '../../../src/voxels/box.js';
import { bakeHouse } from './fixtures.js';

const corner = fc.oneof(fc.integer({ min: -80, max: 200 }), fc.constant(32 * 1024 * 2));
const edge = fc.oneof(fc.nat(70), fc.nat(400));
const boxes = fc.tuple(fc.tuple(corner, corner, corner), fc.tuple(edge, edge, edge)).map(([min, size]): Box => ({
  min: vec3((axis) => min[axis] / 2),
  max: vec3((axis) => (min[axis] + size[axis]) / 2),
}));
const sorted = (items: number[]) => items.toSorted((x, y) => x - y);

test('searches equal a test of every box, while boxes come, move and go', async () => {
  const level = await openLevel(await bakeHouse({}));
  const { tree } = level;
  const steps = fc.array(fc.tuple(fc.nat(60), fc.option(boxes), boxes), { minLength: 80, maxLength: 120 });
  const property = fc.property(steps, (changes) => {
    const index = new SpatialIndex<number>(tree);
    const all = new Map<number, Box>();
    const slow = (box: Box) =>
      sorted([...all.keys()].filter((item) => boxesOverlap(growBox(all.get(item)!, 1 / 256), box)));
    for (const [item, box, query] of changes) {
      for (const set of [all, index])
        if (box) set.set(item, box);
        else set.delete(item);
      const leaf = tree.leafAt(...query.min);
      expect(sorted(index.overlapping(query))).toEqual(slow(query));
      expect(sorted(index.inLeaf(leaf))).toEqual(slow(tree.box(leaf)));
      if (box) expect(index.touches(item, new Set([leaf]))).toBe(slow(tree.box(leaf)).includes(item));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
  await level.dispose();
});
