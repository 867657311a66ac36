import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { bake, sourceFromLevel } from '../../../src/bake/index.js';
import { type EditStore, type Level, growBox, openLevel } from '../../../src/level/index.js';
import { LAMP, WALL, bakeModel } from '../../support/levels.js';
import {
  BREACH,
  CELLAR,
  DOORWAY,
  HALL,
  ROOMS,
  allRows,
  errorsOf,
  eventually,
  firstDifference,
  house,
  memoryStore,
  open,
  temporaryFolder,
} from '../fixtures.js';

let pack: Uint8Array;
/** The same house with its materials in another order, and one more voxel. */
let laterPack: Uint8Array;

beforeAll(async () => {
  pack = await bakeModel(house(), { leaves: ROOMS });
  const later = house();
  later.materials.splice(3, 2, later.materials[4], later.materials[3]);
  later.voxels.set(50, 1, 5, WALL);
  laterPack = await bakeModel(later, { leaves: ROOMS });
});

function packFile() {
  const path = join(temporaryFolder(), 'house.voxleaf');
  writeFileSync(path, pack);
  return path;
}

const savesBeside = (path: string) => readdirSync(dirname(path)).filter((name) => name !== 'house.voxleaf');

async function makeEdits(level: Level) {
  await level.fillBox(BREACH, 0);
  await level.setVoxel(50, 3, 7, LAMP);
  await level.setVoxel(70, 7, 7, 0);
  await level.setVoxel(-40, 20, 3, WALL);
}

async function expectSame(level: Level, expected: Level) {
  const box = growBox(expected.bounds, 16);
  await Promise.all([level.load(box), expected.load(box)]);
  expect(level.bounds).toEqual(expected.bounds);
  expect(firstDifference(level.readVoxels(box), expected.readVoxels(box))).toBe(-1);
  expect(firstDifference(level.readLight(box), expected.readLight(box))).toBe(-1);
}

async function editedLevel(path?: string) {
  const level = await open(path ?? pack);
  await makeEdits(level);
  await level.settled();
  await level.save();
  return level;
}

test('edits come back from a file beside the pack, with their rows and light', async () => {
  const path = packFile();
  const edited = await editedLevel(path);
  expect(savesBeside(path)).toEqual([`house.voxleaf.${edited.id}.edits`]);
  const reopened = await open(path);
  expect(await allRows(reopened)).toEqual(await allRows(edited));
  await expectSame(reopened, edited);
  expect(await (await open(path, { edits: false })).visibleFrom(HALL)).not.toContain(CELLAR);
});

test('a save made before the light and rows had settled finishes them when it is opened', async () => {
  const path = packFile();
  const level = await openLevel(path);
  // A game loop that grants the light hardly any work.
  level.on('change', ({ voxels }) => voxels && level.step(20));
  await makeEdits(level);
  await level.fillBox(DOORWAY, WALL);
  await level.dispose();
  const [reopened, expected] = [await open(path), await editedLevel()];
  await expected.fillBox(DOORWAY, WALL);
  await expected.settled();
  expect(await reopened.visibleFrom(HALL)).toContain(CELLAR);
  await reopened.settled();
  await expectSame(reopened, expected);
  expect(await allRows(reopened)).toEqual(await allRows(expected));
});

test('disposing saves an edit that was never awaited, and refuses later ones', async () => {
  const edits = join(temporaryFolder(), 'new folder', 'slot 1');
  const level = await openLevel(pack, { edits });
  void level.fillBox(BREACH, 0);
  await level.dispose();
  await expect(level.setVoxel(0, 0, 0, 0)).rejects.toThrow('disposed');
  expect(await (await open(pack, { edits })).voxelAt(...BREACH.min)).toBe(0);
});

test('exported edits go into another copy, bake into a new pack, and can be reverted', async () => {
  const edited = await editedLevel();
  const copy = await open(pack);
  await copy.importEdits(await edited.exportEdits());
  await copy.settled();
  await expectSame(copy, edited);
  await expectSame(await open(await bake(await sourceFromLevel(copy), { threads: 1 })), edited);

  await copy.revertEdits();
  await copy.settled();
  expect(await allRows(copy)).toEqual(await allRows(await open(pack)));
  expect(firstDifference(copy.readVoxels(edited.bounds), house().voxels.read(edited.bounds))).toBe(-1);
});

test('edits of another version are kept and reported, and applied only when asked', async () => {
  const path = packFile();
  await (await editedLevel(path)).dispose();
  writeFileSync(path, laterPack);
  const level = await open(path);
  const errors = errorsOf(level);
  await eventually(() => errors).toMatchObject([
    { code: 'storage', message: expect.stringContaining('another version') },
  ]);
  expect(await level.voxelAt(...BREACH.min)).toBe(WALL);
  await level.setVoxel(5, 3, 5, WALL);
  await level.save();
  expect(savesBeside(path)).toHaveLength(2);

  const [stranded] = level.strandedEdits;
  expect(stranded.reason).toBe('version');
  await expect(level.importEdits(stranded.bytes)).rejects.toThrow('another version');
  await level.importEdits(stranded.bytes, { anyVersion: true });
  expect(level.materials[await level.voxelAt(50, 3, 7)].name).toBe('lamp');
  expect([await level.voxelAt(50, 1, 5), await level.voxelAt(...BREACH.min)]).toEqual([WALL, 0]);
  await stranded.discard();
  await level.dispose();
  expect([level.strandedEdits, savesBeside(path).length]).toEqual([[], 1]);
});

test('a missing material skips only its own voxels, and discarding the edits keeps those', async () => {
  const path = packFile();
  await (await editedLevel(path)).dispose();
  const renamed = house();
  renamed.materials[LAMP].name = 'torch';
  writeFileSync(path, await bakeModel(renamed));
  const bringBack = async () => {
    const level = await open(path);
    errorsOf(level);
    const stranded = level.strandedEdits.at(-1)!;
    const { skipped } = await level.importEdits(stranded.bytes, { anyVersion: true });
    await level.save();
    return { level, skipped, isGone: await stranded.discard() };
  };
  const first = await bringBack();
  expect(first).toMatchObject({ skipped: [{ material: 'lamp', voxels: 1 }], isGone: false });
  expect([await first.level.voxelAt(...BREACH.min), await first.level.voxelAt(50, 3, 7)]).toEqual([0, 0]);
  expect(first.level.strandedEdits).toMatchObject([{ reason: 'version' }]);
  await first.level.dispose();

  // The first version has lamps, so it can take the voxel that was skipped.
  rmSync(`${path}.${first.level.id}.edits`);
  writeFileSync(path, pack);
  const second = await bringBack();
  expect(second).toMatchObject({ skipped: [], isGone: true });
  expect([await second.level.voxelAt(...BREACH.min), await second.level.voxelAt(50, 3, 7)]).toEqual([WALL, LAMP]);
});

test.each([
  ['files', () => join(temporaryFolder(), 'save')],
  ["a game's own store", () => memoryStore()],
])('discarding never removes a slot that has changed since it was read: %s', async (_, makeStore) => {
  const edits = makeStore();
  const openQuietly = async () => {
    const level = await open(pack, { edits });
    errorsOf(level);
    return level;
  };
  const build = async (level: Level, x: number) => {
    await level.setVoxel(x, 3, 5, WALL);
    await level.settled();
    await level.save();
  };
  const [a, b] = [await openQuietly(), await openQuietly()];
  await build(a, 5);
  await build(b, 6);
  const reloaded = await openQuietly();
  const [stale] = reloaded.strandedEdits;
  await build(b, 7);
  expect([await stale.discard(), await stale.discard()]).toEqual([false, false]);
  expect(reloaded.strandedEdits).toHaveLength(1);
  const [newer] = reloaded.strandedEdits;
  await reloaded.importEdits(newer.bytes);
  expect(await reloaded.voxelAt(7, 3, 5)).toBe(WALL);
  expect([await newer.discard(), reloaded.strandedEdits, (await openQuietly()).strandedEdits]).toEqual([true, [], []]);
});

test('moving an entity is no new version', async () => {
  const entities = [{ type: 'crate', position: house().places.k, size: house().places.k, data: {} }];
  expect((await open(await bakeModel(house(), { leaves: ROOMS, entities }))).id).toBe((await open(pack)).id);
});

test('a damaged save is left as it is, and new edits are saved beside it', async () => {
  const path = packFile();
  await (await editedLevel(path)).dispose();
  const save = join(dirname(path), savesBeside(path)[0]);
  const damaged = readFileSync(save).subarray(0, -5);
  writeFileSync(save, damaged);
  const level = await open(path);
  errorsOf(level);
  await level.setVoxel(5, 3, 5, WALL);
  await level.dispose();
  const reopened = await open(path);
  errorsOf(reopened);
  expect(reopened.strandedEdits).toMatchObject([{ reason: 'damaged', bytes: damaged }]);
  expect(await reopened.voxelAt(5, 3, 5)).toBe(WALL);
});

test('two levels that save at once lose nothing', async () => {
  const path = packFile();
  const levels = [await open(path), await open(path)];
  const errors = levels.map(errorsOf);
  await Promise.all(levels.map((level, i) => level.setVoxel(5 + i, 3, 5, WALL)));
  await Promise.all(levels.map((level) => level.dispose()));
  expect(errors.flat()).toMatchObject([{ code: 'storage' }]);
  const level = await open(path);
  errorsOf(level);
  expect(level.strandedEdits).toMatchObject([{ reason: 'conflict' }]);
  await level.importEdits(level.strandedEdits[0].bytes);
  expect([await level.voxelAt(5, 3, 5), await level.voxelAt(6, 3, 5)]).toEqual([WALL, WALL]);
});

test('a full disk is an event and a rejected save, and the edits are saved once there is room', async () => {
  const files = new Map<string, Uint8Array>();
  let isFull = true;
  const edits: EditStore = {
    name: 'the disk',
    list: async () => files,
    remove: async (slot) => void files.delete(slot),
    write: async (slot, file) => (isFull ? Promise.reject(new Error('ENOSPC')) : Boolean(files.set(slot, file))),
  };
  const level = await open(pack, { edits });
  const errors = errorsOf(level);
  await level.fillBox(BREACH, 0);
  const failure = { code: 'storage', message: 'Edits could not be saved to the disk: ENOSPC' };
  await eventually(() => errors[0]).toMatchObject(failure);
  await expect(level.save()).rejects.toMatchObject(failure);
  isFull = false;
  await level.save();
  expect(await (await open(pack, { edits })).voxelAt(...BREACH.min)).toBe(0);
});

test('a file that cannot be written is an error, and leaves nothing behind', async () => {
  const path = packFile();
  const level = await open(path);
  errorsOf(level);
  mkdirSync(`${path}.${level.id}.edits`);
  await level.setVoxel(5, 3, 5, WALL);
  await expect(level.save()).rejects.toMatchObject({ code: 'storage' });
  await level.dispose();
  expect(savesBeside(path)).toHaveLength(1);
});
