import { setImmediate as nextTask } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { type Box, type Level, type Vec3, openLevel } from '../../../src/level/index.js';
import { ChunkStore } from '../../../src/voxels/chunk-store.js';
import { seededRandom } from '../../../src/voxels/random.js';
import { LAMP, WALL, bakeModel } from '../../support/levels.js';
import { BREACH, ROOMS, firstDifference, house, memoryStore, open } from '../fixtures.js';

/** Small enough that edits overlap. It crosses a chunk border, a wall and the outside of the house. */
const REGION: Box = { min: [26, -3, 0], max: [46, 9, 12] };

let pack: Uint8Array;
let file: Uint8Array;

beforeAll(async () => {
  pack = await bakeModel(house(), { leaves: ROOMS });
  const level = await openLevel(pack);
  await level.fillBox(BREACH, LAMP);
  file = await level.exportEdits();
  await level.dispose();
});

async function voxelsOf(level: Level) {
  await level.load(REGION);
  return level.readVoxels(REGION);
}

test('a revert, an import and a save that are not awaited keep their places', async () => {
  const edits = memoryStore();
  const level = await open(pack, { edits });
  await level.setVoxel(5, 3, 5, LAMP);
  await Promise.all([level.revertEdits(), level.setVoxel(5, 3, 5, WALL)]);
  expect(await level.voxelAt(5, 3, 5)).toBe(WALL);
  void level.importEdits(file);
  void level.setVoxel(...BREACH.min, 0);
  await level.save();
  const saved = await open(pack, { edits: memoryStore(await edits.list()) });
  expect([await saved.voxelAt(...BREACH.min), await saved.voxelAt(41, 1, 6)]).toEqual([0, LAMP]);
});

test.each([1, 2, 3, 4])('random calls, awaited or not, act as if they ran one by one: seed %i', async (seed) => {
  const random = seededRandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const point = (): Vec3 => [29 + below(13), below(5), 3 + below(5)];
  const edits = memoryStore();
  const level = await open(pack, { edits });
  let model = house().voxels;
  const copy = () => new ChunkStore(0, structuredClone(model.chunks));
  const checks: Promise<void>[] = [];

  /** The brush's undo list must turn the model after it into the model before it. */
  const brush = (call: Promise<Int32Array>, paint: () => void) => {
    const before = model.read(REGION);
    paint();
    const undone = copy();
    return call.then((undo) => {
      for (let at = 0; at < undo.length; at += 4) undone.set(undo[at], undo[at + 1], undo[at + 2], undo[at + 3]);
      expect(firstDifference(undone.read(REGION), before)).toBe(-1);
    });
  };
  const calls: ((at: Vec3, material: number) => Promise<void>)[] = [
    (at, material) => brush(level.setVoxel(...at, material), () => model.set(...at, material)),
    ([x, y, z], material) => {
      const box: Box = { min: [x - 2, y - 2, z - 2], max: [x + 3, y + 2, z + 2] };
      return brush(level.fillBox(box, material), () => model.fill(box, material));
    },
    ([x, y, z], material) =>
      brush(level.fillSphere([x, y, z], 1, material), () =>
        model.fill({ min: [x - 1, y - 1, z - 1], max: [x + 1, y + 1, z + 1] }, material),
      ),
    async () => {
      model.fill(BREACH, LAMP);
      await level.importEdits(file);
    },
    () => {
      model = house().voxels;
      return level.revertEdits();
    },
    async () => {
      const expected = model.read(REGION);
      const exported = await level.exportEdits();
      const other = await open(pack, { edits: memoryStore(new Map([['0', exported]])) });
      expect(firstDifference(await voxelsOf(other), expected)).toBe(-1);
      await other.dispose();
    },
    () => level.save(),
    (at) => expect(level.setVoxel(...at, 99)).rejects.toThrow('no material'),
  ];

  for (let i = 0; i < 80; i++) {
    checks.push(calls[below(random() < 0.5 ? 3 : calls.length)](point(), below(5)));
    const pause = random();
    if (pause < 0.1) await checks.at(-1);
    else if (pause < 0.3) await nextTask();
  }
  await level.dispose();
  await Promise.all(checks);
  expect(firstDifference(await voxelsOf(await open(pack, { edits })), model.read(REGION))).toBe(-1);
});
