import { expect, test } from 'vitest';
import type { LeafTree } from '../../src/leaves/leaf-tree.js';
import { PvsStore } from '../../src/level/pvs-store.js';
import { packBlock } from '../../src/pack/block.js';
import { LEAVES_PER_PAGE, encodePvsPages } from '../../src/pack/pvs-codec.js';

test('the PVS store stays within its budget however many leaves are visited, and still answers for all', async () => {
  const count = 400 * LEAVES_PER_PAGE;
  const leaves = [...Array(count).keys()];
  const pages = encodePvsPages(leaves.map((leaf) => Int32Array.of(leaf)));
  const tree = { count, firstOutside: count - 1 } as LeafTree;
  const store = new PvsStore({ name: 'pack', tree, readPvsPage: async (page) => packBlock(pages[page]) }, 10_000);
  expect((await store.union(leaves)).length).toBe(count);
  expect(leaves.filter((leaf) => store.peek(leaf)).length).toBeLessThan(count / 4);
  expect(store.peek(0)).toBeUndefined();
  await store.load([0]);
  expect(store.peek(0)).toEqual(Int32Array.of(0));
});
