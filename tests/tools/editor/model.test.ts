import fc from 'fast-check';
import { Ray, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { type Box, type Vec3, boxesOverlap, isEmptyBox, vec3, voxelBox } from 'voxleaf';
import { type LevelFile, applyLevelFile, formatLevelFile, voxelsBetween } from 'voxleaf/bake';
import { levelFromSource } from '../../../src/bake/level-from-source.js';
import { removeItems } from '../../../tools/editor/model/contents.js';
import { LevelDocument } from '../../../tools/editor/model/document.js';
import { RoomFinder } from '../../../tools/editor/model/fit-room.js';
import { type Selection, add, NOTHING, addLeaf, withFields } from '../../../tools/editor/model/items.js';
import { mergeLeaves, moveBox, resizeBox, splitLeaf } from '../../../tools/editor/model/leaf-edits.js';
import { pickVoxel, standingPlace } from '../../../tools/editor/model/pick.js';
import { boxesOfList, fillBoxes } from '../../../tools/editor/model/voxel-edits.js';
import { FLOOR, GLASS, WALL, modelFromPlan } from '../../support/levels.js';

const house = modelFromPlan(`
  ###====##########
  #.......#.......#
  #.......#..#....#
  #...k...d...h...#
  #.......#.......#
  #.......#.......#
  #################`);
const { bounds } = house.voxels.measure();
const box = (...edges: number[]): Box => ({ min: vec3((axis) => edges[axis]), max: vec3((axis) => edges[axis + 3]) });
const [KITCHEN, HALL] = [box(1, 1, 1, 8, 5, 6), box(9, 1, 1, 16, 5, 6)];
const leaf = (index: number): Selection => ({ kind: 'leaves', index });

const open = (file: Partial<LevelFile> = {}) => new LevelDocument(house, { voxels: 'house.vox', ...file });
const twoRooms = () =>
  open({
    leaves: [
      { name: 'kitchen', ...KITCHEN },
      { name: 'hall', ...HALL },
    ],
  });

const smallBox = fc
  .array(fc.tuple(fc.integer({ min: -3, max: 8 }), fc.integer({ min: 1, max: 4 })), { minLength: 3, maxLength: 3 })
  .map((spans) => box(...spans.map(([from]) => from), ...spans.map(([from, length]) => from + length)));

describe('fitting a room', () => {
  test('gives its inside from any of its voxels, past windows, a doorway and a pillar', () => {
    const finder = new RoomFinder(house, bounds);
    for (const room of [KITCHEN, HALL])
      for (let x = room.min[0]; x < room.max[0]; x++)
        for (let z = 1; z < 6; z++)
          if (!house.voxels.get(x, 1, z)) expect(finder.room([x, 1, z]), `from ${x}, ${z}`).toEqual(room);
  });

  test('stops at an authored leaf', () => {
    expect(new RoomFinder(house, bounds, [box(5, 1, 1, 8, 5, 6)]).room([2, 1, 2])).toEqual(box(1, 1, 1, 5, 5, 6));
  });

  test('finds a doorway', () => {
    expect(new RoomFinder(house, bounds).doorway([8, 1, 3])).toEqual(box(8, 1, 3, 9, 5, 4));
  });
});

describe('leaves', () => {
  test('are never resized or moved into another, or to nothing', () => {
    const offset = fc.integer({ min: -12, max: 12 });
    fc.assert(
      fc.property(
        smallBox,
        fc.array(smallBox),
        fc.nat(5),
        fc.tuple(offset, offset, offset),
        (own, others, side, by) => {
          const obstacles = others.filter((other) => !boxesOverlap(own, other));
          for (const result of [resizeBox(own, side, by[0], obstacles), moveBox(own, by, obstacles)])
            expect([isEmptyBox(result), obstacles.some((other) => boxesOverlap(result, other))]).toEqual([
              false,
              false,
            ]);
        },
      ),
      { seed: 1, numRuns: 500 },
    );
    expect(resizeBox(KITCHEN, 1, 5, [HALL])).toEqual(box(1, 1, 1, 9, 5, 6));
    expect(moveBox(KITCHEN, [4, 0, 1], [HALL])).toEqual(box(2, 1, 2, 9, 5, 7));
  });

  test('split in two and merge back', () => {
    const document = twoRooms();
    const { file } = document;
    const split = splitLeaf({ file, selection: leaf(0) }, 2, 3);
    expect(split.file.leaves).toEqual([
      { name: 'kitchen', ...box(1, 1, 1, 8, 5, 3) },
      { name: 'hall', ...HALL },
      { name: 'kitchen 2', ...box(1, 1, 3, 8, 5, 6) },
    ]);
    expect(mergeLeaves(split, leaf(2)).file).toEqual(file);
    expect(mergeLeaves({ ...split, selection: leaf(2) }, leaf(0)).selection).toEqual(leaf(1));
    expect(() => document.commit('', mergeLeaves(split, leaf(1)))).toThrow('overlap "kitchen 2"');
    expect(() => document.commit('', addLeaf(file, box(7, 1, 1, 10, 2, 2)))).toThrow('overlap "kitchen"');
  });

  test('that are automatic become authored when they are changed', () => {
    const state = { file: open().file, selection: { kind: 'automatic', box: KITCHEN } satisfies Selection };
    expect(withFields(state, { name: 'kitchen' })).toEqual({
      file: { ...state.file, leaves: [{ name: 'kitchen', ...KITCHEN }] },
      selection: leaf(0),
    });
    expect(mergeLeaves(state, { kind: 'automatic', box: HALL }).file.leaves).toEqual([
      { name: 'leaf 1', ...box(1, 1, 1, 16, 5, 6) },
    ]);
  });
});

describe('a document', () => {
  test('undoes and redoes every kind of edit, with its selection and its voxels', async () => {
    const document = twoRooms();
    const steps: (() => unknown)[] = [
      () => document.commit('', add(document.file, 'props', { model: 'a.glb', position: [1, 1, 1] })),
      () => document.type('', () => ({ scale: 2 })),
      () =>
        document.commit('', { file: removeItems(document.file, [{ kind: 'leaves', index: 0 }]), selection: NOTHING }),
      () =>
        document.commit(
          '',
          withFields({ ...document.state, selection: { kind: 'material', name: 'wall' } }, { emissive: 9 }),
        ),
      () =>
        document.commit('', {
          ...document.state,
          file: fillBoxes(document.file, [voxelBox(0, 1, 1)], house.materials, 0),
        }),
    ];
    const look = () => [
      formatLevelFile(document.file),
      document.selection,
      document.model.materials[WALL].emissive,
      document.model.voxels.get(0, 1, 1),
    ];
    const looks = [look()];
    for (const step of steps) {
      await step();
      looks.push(look());
    }
    expect(new Set(looks.map(([text]) => text)).size).toBe(looks.length);
    expect(looks.at(-1)!.slice(2)).toEqual([9, 0]);
    for (const expected of looks.toReversed().slice(1)) expect((document.undo(), look())).toEqual(expected);
    expect(document.done).toEqual([]);
    for (const expected of looks.slice(1)) expect((document.redo(), look())).toEqual(expected);
  });

  test('refuses what a bake would, and stays as it was', async () => {
    const document = twoRooms();
    const { file } = document;
    document.select(leaf(1));
    const type = (changes: Record<string, unknown>) => document.type('', () => changes);
    await expect(type({ min: [7, 1, 1] })).rejects.toThrow('overlap "kitchen"');
    await expect(type({ min: [9.5, 1, 1] })).rejects.toThrow(/^min\[0\]: must be a whole number/);
    await expect(type({ max: [9000, 5, 6] })).rejects.toThrow('the limit is 4096');
    await expect(type({ fog: { near: 9, far: 3 } })).rejects.toThrow('must be less than');
    await type({ name: 'hall' });
    expect([document.file === file, document.done]).toEqual([true, []]);
  });

  test('reads a typed name as a level file would', async () => {
    const document = open({
      doors: [
        { name: 'a', ...voxelBox(8, 1, 3) },
        { name: 'b', ...voxelBox(8, 2, 3) },
      ],
    });
    const rename = (index: number, name: string) => {
      document.select({ kind: 'doors', index });
      return document.type('', () => ({ name }));
    };
    await rename(0, ' cafe\u0301 ');
    expect(document.file.doors?.[0].name).toBe('caf\u00e9');
    await expect(rename(1, ' ')).rejects.toThrow('must not be empty');
  });

  test('takes fields typed one after another into an automatic leaf', async () => {
    const document = open();
    document.select({ kind: 'automatic', box: KITCHEN });
    await Promise.all([document.type('', () => ({ name: 'porch' })), document.type('', () => ({ max: [4, 5, 6] }))]);
    expect(document.file.leaves).toEqual([{ name: 'porch', ...box(1, 1, 1, 4, 5, 6) }]);
  });

  test.each([
    ['min', 50, 'max', 60, [50, 60]],
    ['max', 60, 'min', 50, [50, 60]],
    ['max', 20, 'min', 10, [10, 20]],
    ['min', 47, 'max', 48, [47, 48]],
  ])('on a leaf from 27 to 47, takes %s x %i and then %s x %i', async (first, a, second, b, [from, to]) => {
    const document = open({ leaves: [box(27, 1, 1, 47, 5, 6)] });
    document.select(leaf(0));
    const typeX = (key: string, x: number) => document.type('', (old) => ({ [key]: (old[key] as Vec3).with(0, x) }));
    await typeX(first, a);
    await typeX(second, b);
    expect(document.file.leaves).toEqual([box(from, 1, 1, to, 5, 6)]);
  });

  test('keeps what was authored and dug over a voxel file that was saved again', () => {
    const document = open({ leaves: [KITCHEN], edits: [{ ...voxelBox(0, 1, 1), material: 'glass' }] });
    const { file } = document;
    document.replaceSource(modelFromPlan('####\n####', { height: 9 }));
    expect([document.file, document.model.voxels.get(0, 1, 1), document.model.voxels.get(0, 9, 1)]).toEqual([
      file,
      GLASS,
      WALL,
    ]);
    document.replaceSource({ ...house, materials: house.materials.slice(0, 3) });
    expect([document.file, document.model.voxels.get(0, 1, 1)]).toEqual([file, house.voxels.get(0, 1, 1)]);
  });
});

describe('voxel edits', () => {
  test('give the same voxels however they are joined and dropped', () => {
    const fill = fc.tuple(smallBox, fc.constantFrom(0, WALL, GLASS));
    fc.assert(
      fc.property(fc.array(fill, { maxLength: 12 }), (fills) => {
        const joined = fills.reduce<LevelFile>((file, [where, id]) => fillBoxes(file, [where], house.materials, id), {
          voxels: '',
        });
        const edits = fills.map(([where, id]) => ({ ...where, material: house.materials[id].name }));
        expect(voxelsBetween(applyLevelFile(house, joined), applyLevelFile(house, { voxels: '', edits }))).toEqual([]);
      }),
      { seed: 2, numRuns: 60 },
    );
  });

  test('keep a placed cube as one line', () => {
    const list = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [
      2 + (corner & 1),
      1 + ((corner >> 1) & 1),
      2 + (corner >> 2),
      GLASS,
    ]);
    const file = fillBoxes({ voxels: '' }, boxesOfList(list), house.materials, GLASS);
    expect(file.edits).toEqual([{ ...box(2, 1, 2, 4, 3, 4), material: 'glass' }]);
    expect(voxelsBetween(house, applyLevelFile(house, file))).toEqual(list);
  });
});

test('picking sees under the cut, and finds a place to stand', async () => {
  const level = await levelFromSource(house);
  const upright = (x: number, y: number, way: number) => new Ray(new Vector3(x, y, 2.5), new Vector3(0, way, 0));
  const down = (x: number, cut: number) => pickVoxel(level, cut, upright(x, 900, -1));
  expect(down(4.5, Infinity)).toMatchObject({ voxel: [4, 5, 2], cell: [4, 6, 2] });
  expect(down(4.5, 3)).toMatchObject({ voxel: [4, 0, 2], cell: [4, 1, 2], material: FLOOR });
  expect(down(4.5, 3)!.point[1]).toBeCloseTo(1);
  expect(pickVoxel(level, 3, upright(4.5, 2, 1)), 'the roof is cut away').toBeUndefined();
  expect(down(8.5, 3)).toMatchObject({ cell: [8, 2, 2], normal: [0, 1, 0], material: WALL });
  expect(down(40, 3)).toBeUndefined();
  const [x, y, z]: Vec3 = standingPlace(level, 3, [8.5, 2, 5.5], 1.8)!;
  expect([y, house.voxels.get(Math.floor(x), 1, Math.floor(z))]).toEqual([1, 0]);
});
