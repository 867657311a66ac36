import type { BufferAttribute } from 'three';
import { beforeAll, describe, expect, test } from 'vitest';
import { generate } from '../../src/bake/index.js';
import type { VoxelWorld, WorldOptions } from '../../src/three/index.js';
import { distanceToBox } from '../../src/stream/nearest.js';
import { type Vec3, growBox } from '../../src/voxels/box.js';
import { bakeModel, modelFromPlan } from '../support/levels.js';
import { posesAlong, wayThrough } from '../support/picture-path.js';
import { aim, cameraAt, collect, drive } from '../three/driver.js';
import { HALL, KITCHEN, VAULT, bakeHouse, house } from '../three/house.js';

const { k, h, v } = house.places;
const CORNER: Vec3 = [1.5, 2.5, 1.5];
const FAR_CORNER: Vec3 = [158.5, 5.5, 158.5];
const MIDDLE: Vec3 = [80, 2.5, 80];
const rooms = generate('rooms', { size: [160, 14, 160] });
let [housePack, roomsPack]: Uint8Array[] = [];

beforeAll(async () => {
  housePack = await bakeHouse();
  roomsPack = await bakeModel(rooms, { start: { position: [1.5, 1, 1.5], height: 1.8 } });
});

function record(world: VoxelWorld, type: 'leafload' | 'leafunload') {
  const leaves: number[] = [];
  world.on(type, ({ leaf }) => leaves.push(leaf));
  return leaves;
}

describe('the check', () => {
  test.each([500, 1200])('tells of a new leaf every %i ms, though the leaf is drawn at once', async (checkInterval) => {
    const { world, run, network } = await drive(housePack, { checkInterval });
    const events: string[] = [];
    const start = network.time;
    for (const type of ['leafenter', 'leafleave'] as const)
      world.on(type, ({ leaf }) => events.push(`${type} ${leaf} at ${Math.round(network.time - start)}`));
    const camera = cameraAt(k, [0, 2, 7]);
    await run(100, camera, 100);
    await run(100, aim(camera, h, [19, 2, 0]), 100);
    expect([world.currentLeaf, world.drawnLeaves]).toEqual([KITCHEN, [HALL]]);
    await run(checkInterval + 50, camera, 100);
    expect(events).toEqual([
      `leafenter ${KITCHEN} at 0`,
      `leafleave ${KITCHEN} at ${checkInterval}`,
      `leafenter ${HALL} at ${checkInterval}`,
    ]);
  });

  test('keeps the leaves of two cameras, and lets those of one go late once it is gone', async () => {
    const { world, run } = await drive(housePack, { speed: 0, unloadDelay: 3000 });
    const unloaded = record(world, 'leafunload');
    const [first, second] = [cameraAt(k, h), cameraAt(v, h)];
    await run(6000, [first, second], 100);
    expect([world.isResident(KITCHEN), world.isResident(VAULT), unloaded]).toEqual([true, true, []]);
    await run(2500, first, 100);
    expect(unloaded).toEqual([]);
    await run(2500, first, 100);
    expect(unloaded).toEqual([VAULT]);
  });
});

test('a sprint through the rooms never shows a hole, and loads a small part of them', async () => {
  const { world, run, ready } = await drive(roomsPack, { unloadDelay: 0 });
  const poses = posesAlong(wayThrough(rooms.voxels, CORNER), 700, () => 9);
  const camera = cameraAt(poses[0].position, poses[0].lookAt);
  const loaded = record(world, 'leafload');
  await ready(camera);
  for (const { position, lookAt } of poses) {
    world.update(aim(camera, position, lookAt));
    expect(world.missingLeaves).toEqual([]);
    expect(world.stats.resident).toBeLessThan(0.7 * world.stats.total);
    await run(1, []);
  }
  expect(loaded.length).toBeGreaterThan(20);
});

describe('budgets', () => {
  test('loads come nearest first, a few a frame', async () => {
    const { world, run, network } = await drive(roomsPack, {
      start: false,
      culling: 'frustum',
      loadsPerFrame: 3,
      speed: 0,
    });
    await network.during(world.level.load(growBox(world.level.bounds, 64)));
    const loaded = record(world, 'leafload');
    const camera = cameraAt(CORNER, MIDDLE);
    const distances: number[] = [];
    for (let frame = 0; frame < 40; frame++) {
      await run(1, camera);
      const inside = loaded.splice(0).filter((leaf) => leaf < world.level.tree.firstOutside);
      expect(inside.length).toBeLessThanOrEqual(3);
      distances.push(...inside.map((leaf) => distanceToBox(CORNER, world.level.leaf(leaf))));
    }
    expect(distances.length).toBeGreaterThan(15);
    expect(distances).toEqual(distances.toSorted((a, b) => a - b));
  });

  /** The leaves that are resident after each frame, on a clock by which every step takes a millisecond. */
  async function residentOnSlowMachine(options: WorldOptions, frames: number) {
    let time = 0;
    const { world, run } = await drive(roomsPack, { start: false, speed: 30, now: () => time++, ...options });
    const camera = cameraAt([80.5, 2.5, 80.5], CORNER);
    const counts: number[] = [];
    for (let frame = 0; frame < frames; frame++) {
      await run(1, camera);
      counts.push(world.stats.resident);
    }
    return { counts, missing: world.missingLeaves };
  }

  test('prefetchTime slows what an eye must move to see, but never what it sees or could by turning', async () => {
    const turning = await residentOnSlowMachine({ speed: 0 }, 30);
    const fast = await residentOnSlowMachine({ prefetchTime: 1000 }, 60);
    const slow = await residentOnSlowMachine({ unloadDelay: Infinity }, 1000);
    expect(slow.counts[29]).toBeGreaterThanOrEqual(turning.counts[29]);
    expect(slow.counts[59]).toBeLessThan(fast.counts[59] / 2);
    expect([slow.counts.at(-1), slow.missing]).toEqual([fast.counts.at(-1), []]);
  });

  test('short of memory, what is drawn stays and the rest goes at the next check', async () => {
    const { world, run, ready } = await drive(roomsPack);
    const camera = cameraAt(FAR_CORNER, MIDDLE);
    await ready(camera);
    const before = world.stats.resident;
    world.settings.memoryBudget = 1;
    await run(1100, camera, 100);
    expect(world.missingLeaves).toEqual([]);
    expect(world.stats.resident).toBe(world.drawnLeaves.length);
    expect(world.stats.resident).toBeLessThan(before);
  });

  test('the least recently wanted leaves go first', async () => {
    const cells = modelFromPlan(`#############\n#.a.#.b.#.c.#\n#############`, { scale: 2 });
    const leaves = [0, 9, 17].map((x, at) => ({
      name: `${at}`,
      min: [x, 0, 0] as Vec3,
      max: [[9, 17, 26][at], 6, 6] as Vec3,
    }));
    const { world, run } = await drive(await bakeModel(cells, { leaves }), { start: false, speed: 0 });
    const camera = cameraAt(cells.places.a, [0, 0, 0]);
    for (const place of ['b', 'a', 'c']) await run(1000, aim(camera, cells.places[place], [0, 0, 0]), 100);
    const unloaded = record(world, 'leafunload');
    world.settings.memoryBudget = world.stats.bytes;
    await run(600, camera, 100);
    expect(unloaded).toEqual([1]);
  });

  test('what does not fit is not loaded over and over', async () => {
    const { world, run } = await drive(roomsPack, { speed: 100, start: false });
    const camera = cameraAt(CORNER, MIDDLE);
    await run(1000, camera, 100);
    world.settings.memoryBudget = world.stats.bytes / 3;
    await run(2000, camera, 100);
    const loaded = record(world, 'leafload');
    await run(3000, camera, 100);
    expect(loaded).toEqual([]);
    expect(world.stats.bytes).toBeLessThanOrEqual(world.settings.memoryBudget);
  });

  test('a camera inside a wall loads no more than the budget allows', async () => {
    const all = await drive(roomsPack, { start: false });
    const camera = cameraAt([0.5, 2.5, 0.5], MIDDLE);
    await all.ready(camera);
    all.world.update(camera);
    expect(all.world.missingLeaves).toEqual([]);
    const some = await drive(roomsPack, { start: false, speed: 0, memoryBudget: 1000 });
    await some.ready(camera);
    expect(some.world.stats.bytes).toBeLessThan(all.world.stats.bytes);
  });

  test('a window on the outside does not load the hull', async () => {
    const hut = modelFromPlan(`${'#'.repeat(40)}\n=a${'#'.repeat(38)}\n${'#'.repeat(40)}`, { scale: 6 });
    const { world, ready } = await drive(await bakeModel(hut), { start: false, speed: 0 });
    const [inside, outside] = [cameraAt(hut.places.a, [0, 3, 9]), cameraAt([-20, 30, -20], [100, 0, 9])];
    await ready(inside);
    world.update(inside);
    expect(world.drawnLeaves).toContain(world.level.leafAt(-1, 3, 9));
    expect(world.missingLeaves).toEqual([]);
    world.update(outside);
    expect(world.missingLeaves).toContain(world.level.leafAt(100, 7, 9));
  });
});

test('a failed request is an event, leaves a hole and not a wrong mesh, and is tried again', async () => {
  const retry = { attempts: 1, delay: 0, timeout: 600_000 };
  const { world, run, ready, network } = await drive(roomsPack, { retry, start: false });
  const errors: Error[] = [];
  world.on('error', (error) => errors.push(error));
  const camera = cameraAt(FAR_CORNER, MIDDLE);
  network.failWith = 500;
  await expect(ready(camera)).rejects.toMatchObject({ code: 'network' });
  await run(3000, camera, 100);
  expect(world.missingLeaves).toContain(world.level.leafAt(...FAR_CORNER));
  expect(errors[0]).toMatchObject({ code: 'network', message: expect.stringContaining('500') });
  expect(errors).toHaveLength(new Set(errors).size);
  network.failWith = undefined;
  await run(9000, camera, 300);
  expect(world.missingLeaves).toEqual([]);
});

test('ten thousand loads and unloads leave memory and buffers as they were', async () => {
  const plan = modelFromPlan(
    ['#'.repeat(81), `#${'.#'.repeat(40)}`]
      .flatMap((row) => row)
      .join('\n')
      .concat('\n')
      .repeat(10) + '#'.repeat(81),
  );
  const leaves = Array.from({ length: 400 }, (_, at) => {
    const min: Vec3 = [2 * (at % 40), 0, 2 * Math.floor(at / 40)];
    return { name: `${at}`, min, max: [min[0] + 2, 6, min[2] + 2] as Vec3 };
  });
  const options = { culling: 'frustum', speed: 0, unloadDelay: 0, loadsPerFrame: 1000, start: false } as const;
  const { world, run, ready } = await drive(await bakeModel(plan, { leaves }), options);
  const camera = cameraAt([40, 60, 10], [40, 0, 11]);
  let unloads = 0;
  world.on('leafunload', () => unloads++);
  const cycle = async () => {
    await ready(aim(camera, [40, 60, 10], [40, 0, 11]));
    await run(1, camera);
    const [{ geometry }] = collect(world, camera);
    expect((geometry.attributes.position as BufferAttribute).updateRanges.length).toBeLessThanOrEqual(256);
    const state = {
      bytes: world.stats.bytes,
      levelBytes: world.level.bytes,
      gpuBytes: world.stats.gpuBytes,
    };
    await run(3000, aim(camera, [40, 60, 10], [40, 100, 11]), 500);
    return { ...state, bytesLeft: world.stats.bytes };
  };
  const first = await cycle();
  expect(first.bytesLeft).toBeLessThan(first.bytes);
  for (let round = 0; round < 30; round++) expect(await cycle()).toEqual(first);
  expect(unloads).toBeGreaterThan(10_000);
});
