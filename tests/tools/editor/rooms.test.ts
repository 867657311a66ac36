import { expect, test } from 'vitest';
import type { Box, Vec3 } from 'voxleaf';
import { type LevelFile, blankModel } from 'voxleaf/bake';
import { copyItems, pasteItems } from '../../../tools/editor/model/clipboard.js';
import { moveItems, removeItems } from '../../../tools/editor/model/contents.js';
import { LevelDocument } from '../../../tools/editor/model/document.js';
import type { Item } from '../../../tools/editor/model/items.js';
import { flightBetween, openingAt, sizesFor, snapToWalls } from '../../../tools/editor/model/room-plans.js';

const box = (min: Vec3, max: Vec3): Box => ({ min, max });
const room = (index: number): Item => ({ kind: 'rooms', index });

// The hall shares its east wall, at x = 20, with the kitchen and the study.
const DOORWAY = box([20, 1, 2], [21, 8, 6]);
const HOUSE = {
  rooms: [
    { name: 'hall', ...box([0, 1, 0], [20, 10, 20]) },
    { name: 'kitchen', ...box([21, 1, 0], [30, 10, 9]) },
    { name: 'study', ...box([21, 1, 10], [30, 10, 20]) },
  ],
  openings: [DOORWAY, { ...box([30, 4, 2], [31, 8, 6]), material: 'glass' }],
  doors: [{ name: 'door 1', ...DOORWAY }],
  stairs: [{ ...box([2, 1, 16], [12, 11, 20]), up: 'east' }],
  props: [{ model: 'a.glb', position: [22, 1, 4] }],
  edits: [{ ...box([25, 1, 1], [27, 3, 3]), material: 'oak' }],
  start: { position: [28, 1, 7] },
} satisfies LevelFile;

async function typed(selection: Item, fields: Record<string, unknown>) {
  const document = new LevelDocument(blankModel(), HOUSE);
  document.select(selection);
  await document.type('', () => fields);
  return document;
}

test('a shared wall moves for all its rooms, with its doorway and door, and pushes what it meets', async () => {
  const { file, model, design } = await typed(room(1), { min: [24, 1, 0] });
  expect(design.leaves.map(({ min, max }) => [min[0], max[0]]).join(' ')).toBe('0,23 24,30 24,30');
  expect([file.openings![0].min[0], file.doors![0].min[0], file.props![0].position[0]]).toEqual([23, 23, 24]);
  expect([file.openings![1], file.stairs, file.edits]).toEqual([HOUSE.openings[1], HOUSE.stairs, HOUSE.edits]);
  const at = (x: number, z: number) => model.materials[model.voxels.get(x, 2, z)].name;
  expect([at(20, 8), at(23, 8), at(23, 3)]).toEqual(['air', 'plaster', 'air']);
  await expect(typed(room(0), { max: [35, 10, 20] })).rejects.toThrow('no space in "kitchen"');
});

test('stairs follow a ceiling, and a door its doorway', async () => {
  expect((await typed(room(0), { max: [20, 12, 20] })).file.stairs![0].max[1]).toBe(13);
  expect((await typed({ kind: 'openings', index: 0 }, { max: [21, 9, 7] })).file.doors![0].max).toEqual([21, 9, 7]);
});

test('a room moves with all that is in it', () => {
  const moved = moveItems(HOUSE, [room(1)], [0, 0, -20]);
  const depths = [moved.rooms![1], ...moved.openings!, ...moved.doors!, ...moved.edits!].map(({ min }) => min[2]);
  expect([depths, moved.props![0].position[2], moved.start!.position![2]]).toEqual([
    [-20, -18, -18, -18, -19],
    -16,
    -13,
  ]);
  expect(moved.stairs).toBe(HOUSE.stairs);
  expect(moveItems(moved, [room(1)], [0, 0, 20])).toEqual(HOUSE);
});

test('a deleted room leaves the doorway that it shared, and a deleted door its doorway', () => {
  const { rooms, openings, doors, props, edits } = removeItems(HOUSE, [room(1)]);
  expect([rooms!.length, openings, doors, props, edits]).toEqual([2, [DOORWAY], HOUSE.doors, undefined, undefined]);
  expect(removeItems(HOUSE, [{ kind: 'doors', index: 0 }]).openings).toBe(HOUSE.openings);
  expect(removeItems(HOUSE, [{ kind: 'openings', index: 0 }]).doors).toBeUndefined();
});

test('a pasted room has its contents under new names, and no second door in a wall that has one', () => {
  const clip = copyItems(HOUSE, [room(1)]);
  const { file, selection } = pasteItems(HOUSE, clip, [0, 10, 0]);
  expect([selection, file.rooms![3].name, file.doors![1].name]).toEqual([room(3), 'kitchen 2', 'door 2']);
  expect([file.openings!.length, file.props![1].position, file.edits![1].min]).toEqual([4, [22, 11, 4], [25, 11, 1]]);
  expect(file.stairs).toBe(HOUSE.stairs);
  expect(pasteItems(removeItems(HOUSE, [room(1)]), clip, [0, 0, 0]).file.doors).toEqual(HOUSE.doors);
});

test('walls attract walls, openings keep clear of corners, and stairs stay in their room', () => {
  const { rooms } = HOUSE;
  const { doorway, snap } = sizesFor(6);
  expect([22, 25].map((x) => snapToWalls(rooms, 0, [x], snap))).toEqual([-2, 0]);
  expect(openingAt(rooms, [19, 1, 8.4], doorway, snap)).toEqual(box([20, 1, 5], [21, 8, 9]));
  expect(openingAt(rooms, [10, 1, 10], doorway, snap)).toBeUndefined();
  expect(flightBetween(rooms[0], [0, 1, 3], [1, 1, 0], 4)).toEqual({ ...box([0, 1, 0], [4, 11, 10]), up: 'north' });
});
