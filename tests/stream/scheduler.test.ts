import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Cell } from '../../src/stream/cell.js';
import { requestFor } from '../../src/stream/request.js';
import { Scheduler } from '../../src/stream/scheduler.js';
import type { StreamSettings } from '../../src/stream/stream-settings.js';
import { voxelBox } from '../../src/voxels/box.js';

const BYTES = 100;
const NEVER = new AbortController().signal;

/** A scheduler of cells that each cost one load, whose loads end when the test says so. */
function setUp(given: Partial<StreamSettings> = {}) {
  const settings = { loadsPerFrame: 4, memoryBudget: Infinity, unloadDelay: 1000, ...given } as StreamSettings;
  const cells = Array.from({ length: 20 }, (_, leaf) => new Cell(leaf, true, voxelBox(leaf, 0, 0)));
  const log = { time: 0, started: [] as number[], resident: [] as number[], errors: [] as unknown[], held: 0 };
  const loads = new Map<Cell, (error?: Error) => void>();
  const scheduler = new Scheduler(settings, {
    now: () => log.time,
    contentBytes: () => 0,
    load: async (cell) => {
      log.started.push(cell.leaf);
      await new Promise<void>((resolve, reject) => loads.set(cell, (error) => (error ? reject(error) : resolve())));
      log.held++;
      return { upload: () => BYTES, release: () => log.held-- };
    },
    unload: () => {},
    onResident: (cell) => log.resident.push(cell.leaf),
    onError: (error) => log.errors.push(error),
    wake: () => {},
  });
  const endLoads = async (error?: Error) => {
    for (const [cell, end] of loads) if (loads.delete(cell)) end(error);
    await new Promise(setImmediate);
  };
  const frame = (hasTime = true) => {
    scheduler.beginFrame(1);
    scheduler.run(() => hasTime);
  };
  const request = (leaves: number[], byteLimit = Infinity) =>
    requestFor(
      leaves.map((leaf) => cells[leaf]),
      byteLimit,
    );
  return { scheduler, cells, log, endLoads, frame, request };
}

test('holes go first, and only what an eye must move to see waits for time', async () => {
  const { scheduler, log, endLoads, frame, request } = setUp();
  scheduler.replace('moving', [request([0, 1])]);
  scheduler.replace('turning', [request([2, 3, 4])]);
  scheduler.replace('visible', [request([5, 6, 7])]);
  frame(false);
  expect(log.started).toEqual([5, 6, 7, 2, 3, 4]);
  await endLoads();
  frame(false);
  expect([log.resident, log.started.slice(6)]).toEqual([[5, 6, 7, 2], []]);
  await endLoads();
  frame();
  expect([log.resident.slice(4), log.started.slice(6)]).toEqual([
    [3, 4],
    [0, 1],
  ]);
});

test('a wait needs no frames, ignores the budgets, and ends at its byte limit', async () => {
  const { scheduler, log, endLoads, request } = setUp({ loadsPerFrame: 1 });
  const all = scheduler.wait(request([0, 1, 2]), NEVER);
  scheduler.run(() => false);
  await endLoads();
  scheduler.run(() => false);
  await all;
  const none = scheduler.wait(request([3, 4], 3 * BYTES), NEVER);
  scheduler.run(() => false);
  await none;
  expect([log.started, log.resident]).toEqual([
    [0, 1, 2],
    [0, 1, 2],
  ]);
});

test('a failed cell is tried again after half a second, and then ever later up to eight seconds', async () => {
  const { scheduler, log, endLoads, frame, request } = setUp();
  const times: number[] = [];
  for (; log.time < 24_000; log.time += 100) {
    scheduler.replace('visible', [request([0])]);
    frame();
    if (log.started.splice(0).length > 0) times.push(log.time);
    await endLoads(new Error('no'));
  }
  expect(times).toEqual([0, 500, 1500, 3500, 7500, 15_500, 23_500]);
  expect(log.errors).toHaveLength(times.length);
});

test('after any sequence of calls, its totals are those of the cells, and dispose releases everything', async () => {
  const leaves = fc.uniqueArray(fc.nat(19));
  const call = fc.tuple(fc.constantFrom('visible', 'turning', 'moving', 'frame', 'end', 'fail', 'evict'), leaves);
  await fc.assert(
    fc.asyncProperty(fc.array(call, { minLength: 20, maxLength: 60 }), async (calls) => {
      const { scheduler, cells, log, endLoads, frame, request } = setUp({ memoryBudget: 10 * BYTES });
      const inState = (...states: string[]) => cells.filter(({ state }) => states.includes(state));
      for (const [name, some] of calls) {
        log.time += 200;
        const before = log.resident.length;
        if (name === 'frame') frame(some.length % 2 === 0);
        else if (name === 'end' || name === 'fail') await endLoads(name === 'fail' ? new Error('no') : undefined);
        else if (name === 'evict') scheduler.evict(some.map((leaf) => cells[leaf]));
        else scheduler.replace(name, [request(some)]);
        expect(log.resident.length - before).toBeLessThanOrEqual(4);
        expect(new Set(scheduler.resident)).toEqual(new Set(inState('resident')));
        expect([scheduler.bytes, scheduler.costInFlight, log.held]).toEqual([
          BYTES * inState('resident').length,
          inState('loading', 'meshed').length,
          inState('meshed').length,
        ]);
      }
      scheduler.dispose();
      await endLoads();
      expect([scheduler.bytes, log.held, inState('loading', 'meshed', 'resident')]).toEqual([0, 0, []]);
    }),
    { seed: 1, numRuns: 60 },
  );
});
