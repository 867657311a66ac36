import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { modelFromFunction } from '../../src/bake/index.js';
import { Emitter } from '../../src/level/emitter.js';
import { growBox, openLevel, voxelBox } from '../../src/level/index.js';
import { bakeLight } from '../../src/light/bake-light.js';
import { chunkKey } from '../../src/voxels/chunk-store.js';
import { WALL, bakeModel } from '../support/levels.js';
import { CELLAR, DOORWAY, HALL, KITCHEN, ROOMS, firstDifference, house, open, temporaryFolder } from './fixtures.js';

const model = house();
let pack: Uint8Array<ArrayBuffer>;

beforeAll(async () => {
  pack = await bakeModel(model, { leaves: ROOMS, doors: [{ name: 'hatch', color: 0, ...DOORWAY }] });
});

function packFile() {
  const path = join(temporaryFolder(), 'été 100% #1.voxleaf');
  writeFileSync(path, pack);
  return path;
}

test('the kitchen sees the hall, not the cellar', async () => {
  const level = await open(pack);
  expect(level.bounds).toEqual({ min: [0, 0, 0], max: [84, 8, 16] });
  expect(level.leaf(level.leafAt(...model.places.c))).toEqual(ROOMS[CELLAR]);
  expect(level.peekRow(KITCHEN)).toBeUndefined();
  expect(await level.visibleFrom(KITCHEN)).toEqual([KITCHEN, HALL]);
  expect(level.peekRow(KITCHEN)).toEqual(Int32Array.of(KITCHEN, HALL));
  await expect(level.visibleFrom(level.leafCount)).rejects.toMatchObject({ code: 'input' });
});

test('voxels and light are unknown until loaded, and then as baked', async () => {
  const level = await open(pack);
  expect([level.peekVoxel(0, 3, 0), level.lightAt(...model.places.k)]).toEqual([undefined, undefined]);
  // 32,768 is where a chunk key would wrap round to the house.
  expect([level.peekVoxel(-500, 3, 0), level.peekVoxel(32_768, 3, 0)]).toEqual([0, 0]);
  expect(await level.voxelAt(0.5, 3.9, 0.5)).toBe(WALL);
  const box = growBox(level.bounds, 20);
  await level.load(box);
  expect(firstDifference(level.readVoxels(box), model.voxels.read(box))).toBe(-1);
  expect(firstDifference(level.readLight(box), bakeLight(model.voxels, model.materials).read(box))).toBe(-1);
  expect(level.lightAt(10.5, 6.5, 10.5)).toMatchObject({ sky: 0, red: 14 });
  expect(level.lightAt(10, 50, 10)).toEqual({ sky: 15, red: 0, green: 0, blue: 0 });
});

test('asking for light loads it, and asking whether it is loaded does not', async () => {
  const level = await open(pack);
  expect(level.isLoaded(10, 6, 10)).toBe(false);
  await level.visibleFrom(KITCHEN);
  expect(level.bytes).toBe(0);
  await expect.poll(() => level.lightAt(10.5, 6.5, 10.5), { timeout: 30_000 }).toMatchObject({ sky: 0, red: 14 });
  expect(level.isLoaded(10, 6, 10)).toBe(true);
});

test('opens a buffer, a view into one, a path and a file URL, and detaches nothing', async () => {
  const path = packFile();
  const view = Buffer.concat([Buffer.alloc(3), pack]).subarray(3);
  for (const input of [pack.buffer, view, path, pathToFileURL(path), pathToFileURL(path).href])
    expect(await (await open(input)).voxelAt(0, 3, 0)).toBe(WALL);
  await (await open(pack)).setVoxel(0, 3, 0, 0);
  expect(Buffer.compare(pack, view)).toBe(0);
  await expect(openLevel('absent.voxleaf')).rejects.toThrow(/^absent.voxleaf cannot be read: ENOENT/);
});

test('a closed door blocks sight and movement, and the PVS takes it as open', async () => {
  const level = await open(pack);
  const events: unknown[] = [];
  level.on('door', (event) => events.push(event));
  await level.load(level.bounds);
  const state = async () => [
    level.isDoorOpen('hatch'),
    !level.grid.isOpaque(...DOORWAY.min),
    [...level.collision.closedDoors()].length === 0,
    await level.lineOfSight(model.places.k, model.places.h),
  ];
  expect(await state()).toEqual([false, false, false, false]);
  expect(await level.maySee(model.places.k, model.places.h)).toBe(true);
  level.setDoor('hatch', true);
  level.setDoor('hatch', true);
  expect(await state()).toEqual([true, true, true, true]);
  expect(level.grid.isOpaque(20, 1, 5)).toBe(true);
  expect(events).toEqual([{ name: 'hatch', open: true }]);
  expect(() => level.setDoor('gate', true)).toThrow('no door named "gate"');
});

test('held chunks stay, and ten thousand holds and releases leave memory flat', async () => {
  const ground = modelFromFunction(() => 1, { size: [512, 1, 256], palette: [0] });
  const level = await open(await bakeModel(ground, {}, { quality: 'draft' }));
  const kept = level.hold(voxelBox(0, 0, 0));
  let peak = 0;
  for (let cycle = 0; cycle < 10_000; cycle++) {
    const at = (cycle >> 4) % 128;
    const hold = level.hold(voxelBox(32 * (at % 16), 0, 32 * (at >> 4)));
    await hold.ready;
    hold.release();
    peak = Math.max(peak, level.bytes);
  }
  expect(peak).toBeLessThanOrEqual(66 * 2 ** 17);
  expect([level.peekVoxel(0, 0, 0), level.peekVoxel(32, 0, 0)]).toEqual([1, undefined]);
  expect([level.grid.isOpaque(0, 0, 0), level.grid.isOpaque(32, 0, 0)]).toEqual([true, false]);
  kept.release();
  await level.load(level.bounds);
  await level.load(voxelBox(0, 0, 0));
  expect(level.readVoxels(level.bounds).includes(0)).toBe(false);
});

test('the chunks near an infinite box are those with voxels and those beside them', async () => {
  const level = await open(pack);
  const above = level.chunkKeysNear({ min: [-Infinity, 8, 0], max: [Infinity, Infinity, 32] });
  const expected = [-1, 0, 1, 2, 3].map((x) => chunkKey(x, 0, 0)).concat([0, 1, 2].map((x) => chunkKey(x, 1, 0)));
  expect(above).toEqual(expected);
});

test('a level that has been edited lets Node end, once it has saved', async () => {
  const path = packFile();
  const script = `import { openLevel } from 'voxleaf';
    const level = await openLevel(process.argv[1]);
    await level.setVoxel(0, 3, 0, 0);`;
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, path], { timeout: 60_000 });
  expect(await (await open(path)).voxelAt(0, 3, 0)).toBe(0);
});

test('a listener that throws, or removes itself, does not stop the others', () => {
  const later = vi.spyOn(globalThis, 'queueMicrotask').mockImplementation(() => {});
  onTestFinished(() => later.mockRestore());
  const emitter = new Emitter<{ ping: number }>();
  const heard: number[] = [];
  const stop = emitter.on('ping', () => {
    stop();
    throw new Error('in a listener');
  });
  emitter.on('ping', (value) => heard.push(value));
  emitter.emit('ping', 1);
  emitter.emit('ping', 2);
  expect(heard).toEqual([1, 2]);
  expect(later).toHaveBeenCalledOnce();
  expect(later.mock.calls[0][0]).toThrow('in a listener');
});
