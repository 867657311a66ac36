import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { EditStore } from '../../src/level/index.js';
import { open } from '../level/fixtures.js';

// Users keep packs and saves, so these files are never made again: two sealed cells at x = -1 and x = 1, with a red
// lamp in the west wall, and a save in which the voxel between them has been dug out.
const stored = (name: string) => readFileSync(new URL(`version-1/${name}`, import.meta.url));

test('a pack of format 1 still reads', async () => {
  const level = await open(stored('cells.pack'));
  await level.load(level.bounds);
  expect(level.leaf(level.leafAt(1, 1, 1))).toEqual({ name: 'east', min: [0, 0, 0], max: [3, 3, 3] });
  expect([...level.readVoxels({ min: [-2, 1, 1], max: [3, 2, 2] })]).toEqual([2, 0, 1, 0, 1]);
  expect([level.lightAt(-1, 1, 1)!.red, level.lightAt(1, 1, 1)!.red]).toEqual([8, 0]);
  expect(await level.visibleFrom(1)).toEqual([1]);
});

test('saved edits of format 1 still read', async () => {
  const edits: EditStore = {
    name: 'a stored file',
    list: async () => new Map([['save', stored('cells.edits')]]),
    write: async () => true,
    remove: async () => {},
  };
  const level = await open(stored('cells.pack'), { edits });
  await level.load(level.bounds);
  expect([level.peekVoxel(0, 1, 1), level.lightAt(1, 1, 1)!.red]).toEqual([0, 6]);
  expect(await level.visibleFrom(1)).toEqual([0, 1]);
});
