import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { generate } from '../../../src/bake/index.js';
import { type Box, type Level, boxOf, growBox, vec3 } from '../../../src/level/index.js';
import { bakeLight } from '../../../src/light/bake-light.js';
import { occluderTable } from '../../../src/voxels/materials.js';
import { seededRandom } from '../../../src/voxels/random.js';
import { LAMP, WALL, bakeModel } from '../../support/levels.js';
import {
  BREACH,
  CELLAR,
  DOORWAY,
  HALL,
  KITCHEN,
  ROOMS,
  VAULT,
  allRows,
  firstDifference,
  house,
  open,
} from '../fixtures.js';
import { freshRows, leavesOnLine } from './references.js';

let pack: Uint8Array;
beforeAll(async () => void (pack = await bakeModel(house(), { leaves: ROOMS })));

test('a breach changes voxels and rows in the same instant, and its undo seals the cellar again', async () => {
  const level = await open(pack);
  await Promise.all([level.load(level.bounds), level.visibleFrom(HALL)]);
  const look = () => [
    level.peekVoxel(...BREACH.min) === 0,
    !level.grid.isOpaque(...BREACH.min),
    level.peekRow(HALL)!.includes(CELLAR),
  ];
  const atChange: boolean[][] = [];
  level.on('change', ({ voxels }) => voxels && atChange.push(look()));
  const digging = level.fillBox(BREACH, 0);
  while (atChange.length === 0) {
    expect(look()).toEqual([false, false, false]);
    await sleep(1);
  }
  expect(atChange).toEqual([[true, true, true]]);
  expect(await level.visibleFrom(CELLAR)).toEqual([KITCHEN, HALL, CELLAR]);
  await level.setVoxels(await digging);
  await level.settled();
  expect(look()).toEqual([false, false, false]);
});

test('a wall across the doorway tightens the rows of both rooms', async () => {
  const level = await open(pack);
  await level.fillBox(DOORWAY, 'wall');
  await level.settled();
  expect([await level.visibleFrom(KITCHEN), await level.visibleFrom(HALL)]).toEqual([[KITCHEN], [HALL]]);
});

test('a dig behind a closed door is seen through the doorway, for when it opens', async () => {
  const level = await open(await bakeModel(house(), { leaves: ROOMS, doors: [{ name: 'd', color: 0, ...DOORWAY }] }));
  await level.fillBox(BREACH, 0);
  await level.settled();
  expect(await level.visibleFrom(KITCHEN)).toContain(CELLAR);
});

test('a hole in the roof lets in the sky and the outside leaves, until it is mended', async () => {
  const level = await open(pack);
  const outside = level.leafAt(500, 0, 0);
  const undo = await level.setVoxel(73.5, 7.2, 7, 0);
  expect([await level.maySee([73, 2, 7], [500, 0, 0]), await level.maySee([500, 0, 0], [73, 2, 7])]).toEqual([
    true,
    true,
  ]);
  await level.settled();
  expect(level.lightAt(73, 1, 7)!.sky).toBe(15);
  await level.setVoxels(undo);
  await level.settled();
  expect(await level.visibleFrom(VAULT)).toEqual([VAULT]);
  expect(await level.visibleFrom(outside)).not.toContain(VAULT);
  expect(level.lightAt(73, 1, 7)!.sky).toBe(0);
});

test('building far past the bounds grows them, and what was built can be hit, lit and unloaded', async () => {
  const level = await open(pack);
  await level.setVoxel(-900, 300, 2000, LAMP);
  expect(level.bounds).toEqual({ min: [-900, 0, 0], max: [84, 301, 2001] });
  const held = level.hold({ min: [1000, 0, 0], max: [1001, 1, 1] });
  await level.setVoxels(Array.from({ length: 80 }, (_, i) => [1000 + 32 * i, 0, 0, WALL]).flat());
  await level.settled();
  await level.save();
  // Using more chunks than stay loaded with no hold pushes out the lamp's.
  const others = level.hold({ min: [1032, 0, 0], max: [4000, 1, 1] });
  await others.ready;
  others.release();
  expect([level.peekVoxel(-900, 300, 2000), level.peekVoxel(1000, 0, 0)]).toEqual([undefined, WALL]);
  held.release();
  expect(await level.raycast([-899.5, 0, 2000.5], [0, 1, 0])).toMatchObject({ material: LAMP });
  await level.load(growBox(boxOf([-900, 300, 2000], [-900, 300, 2000]), 2));
  expect(level.lightAt(-900, 301, 2000)!.red).toBe(14);
});

test('edits that are not awaited apply in order, and their undo lists unwind them', async () => {
  const level = await open(pack);
  await level.load(level.bounds);
  const before = level.readVoxels(level.bounds);
  const undos = await Promise.all([
    level.fillSphere([41, 3, 7], 3, 0),
    level.setVoxels([40, 3, 7, LAMP, 40, 3, 7, WALL, 41, 3, 7, LAMP]),
    level.fillBox({ min: [42, 4, 8], max: [41, 3, 7] }, 'glass'),
  ]);
  expect([39, 40, 41].map((x) => level.materials[level.peekVoxel(x, 3, 7)!].name)).toEqual(['air', 'wall', 'glass']);
  await Promise.all(undos.reverse().map((undo) => level.setVoxels(undo)));
  expect(firstDifference(level.readVoxels(level.bounds), before)).toBe(-1);
});

test('a game loop paces the light with its budget', async () => {
  const level = await open(pack);
  await level.load(growBox(level.bounds, 32));
  await level.setVoxel(73, 3, 7, LAMP);
  let frames = 0;
  for (; level.lightAt(80, 3, 7)!.red === 0; frames++) level.step(50);
  expect(frames).toBeGreaterThan(5);
  await level.settled();
  expect(level.lightAt(80, 3, 7)!.red).toBe(8);
});

test.each<[string, string, (level: Level) => Promise<unknown>]>([
  ['input', 'no material 99', (level) => level.setVoxel(0, 0, 0, 99)],
  ['input', 'no material "cheese"', (level) => level.fillBox(BREACH, 'cheese')],
  ['input', 'coordinate NaN', (level) => level.setVoxels([0, 0, 0, 0, 0, NaN, 0, 0])],
  ['input', 'four numbers', (level) => level.setVoxels([0, 0, 0])],
  ['input', 'radius -1', (level) => level.fillSphere([0, 0, 0], -1, 0)],
  ['limit', 'within 16000', (level) => level.setVoxel(2 ** 32, 0, 0, 0)],
  ['limit', 'at most 4194304 voxels', (level) => level.fillSphere([0, 0, 0], 5000, 0)],
])('refuses a bad edit whole: %s, %s', async (code, message, edit) => {
  const level = await open(pack);
  await expect(edit(level)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  expect(await level.voxelAt(0, 0, 0)).not.toBe(0);
});

test('1,000 mixed edits: no ray leaves the PVS after any, and rows and light settle to those of a fresh bake', async () => {
  const model = generate('rooms', { size: [96, 21, 96], seed: 3 });
  const level = await open(await bakeModel(model));
  await allRows(level);
  const random = seededRandom(11);
  const below = (limit: number) => Math.floor(random() * limit);
  const pointIn = ({ min, max }: Box) => vec3((axis) => min[axis] + random() * (max[axis] - min[axis]));
  const occluders = occluderTable(model.materials);
  const isOpaque = (x: number, y: number, z: number) => occluders[model.voxels.get(x, y, z)] === 1;
  const region = growBox(level.bounds, 2);
  const materialFor = (roll: number) => (roll < 0.55 ? 0 : below(model.materials.length));
  let undo: Int32Array = new Int32Array();
  let lines = 0;

  for (let i = 0; i < 1000; i++) {
    const at = pointIn(region);
    const material = materialFor(random());
    const edits = [
      () => level.setVoxel(...at, material),
      () =>
        level.fillBox(
          boxOf(
            at,
            vec3((axis) => at[axis] + 6 * random() - 3),
          ),
          material,
        ),
      () => level.fillSphere(at, 0.5 + 1.5 * random(), material),
      () => level.setVoxels([...at, material, ...pointIn(region), 0, ...pointIn(region), 0]),
      () => level.setVoxels(undo),
    ];
    undo = await edits[below(edits.length)]();
    const changed = Array.from({ length: undo.length / 4 }, (_, n) => vec3((axis) => undo[4 * n + axis]));
    for (const voxel of changed) model.voxels.set(...voxel, level.peekVoxel(...voxel)!);

    // Every new sightline passes through a changed voxel. The others check that tightening took nothing away.
    for (let ray = 0; ray < 60; ray++) {
      const voxel = ray < 45 ? changed[below(changed.length)] : undefined;
      const from = voxel ? vec3((axis) => voxel[axis] + random()) : pointIn(region);
      const along = vec3((axis) => (random() - 0.5) * (axis === 1 ? 0.3 : 1));
      const leaves = leavesOnLine(level, isOpaque, from, along);
      lines += Number(leaves.length > 2);
      const blind = leaves.filter((leaf) => leaves.some((other) => !level.peekRow(leaf)!.includes(other)));
      if (blind.length > 0) expect.fail(`after edit ${i}, leaf ${blind[0]} misses one of ${leaves.join()}`);
    }
  }
  expect(lines).toBeGreaterThan(5000);

  await level.settled();
  const pairs = (rows: ArrayLike<number>[]) =>
    rows.slice(0, level.tree.firstOutside).reduce((sum, row) => sum + row.length, 0);
  expect(pairs(await allRows(level)) / pairs(freshRows(level, model))).toBeLessThan(1.1);
  const lit = growBox(level.bounds, 16);
  await level.load(lit);
  expect(firstDifference(level.readVoxels(lit), model.voxels.read(lit))).toBe(-1);
  expect(firstDifference(level.readLight(lit), bakeLight(model.voxels, model.materials).read(lit))).toBe(-1);
});
