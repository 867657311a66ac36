import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { VoxleafError } from '../../src/voxels/errors.js';
import { type PoolOptions, WorkerPool } from '../../src/workers/worker-pool.js';

interface Api {
  open(factor: number): void;
  scale(value: number): { value: number; threadId: number };
  ask(): string;
  refuse(): void;
  crash(): void;
  hang(): Promise<void>;
  workUntilStopped(started: Int32Array): Promise<void>;
  spin(started: Int32Array): void;
}

function poolOf(options: PoolOptions<Api>, path = '../../tests/workers/sample-worker.mjs') {
  const web = () => new Worker(path);
  const pool = new WorkerPool<Api>({ path, web }, { setup: (worker) => worker.open(3), ...options });
  onTestFinished(() => pool.dispose());
  return pool;
}

test('shares jobs among as many workers as it may start, each set up first', async () => {
  const pool = poolOf({ size: 2 });
  const results = await Promise.all([0, 1, 2, 3, 4, 5, 6].map((value) => pool.run((worker) => worker.scale(value))));
  expect(results.map(({ value }) => value)).toEqual([0, 3, 6, 9, 12, 15, 18]);
  expect(new Set(results.map(({ threadId }) => threadId)).size).toBe(2);
});

test('a VoxleafError keeps its class and code from a worker, and from the host through a worker', async () => {
  const answer = () => Promise.reject(new VoxleafError('network', 'no line'));
  const pool = poolOf({ size: 1, host: { answer } });
  await expect(pool.run((worker) => worker.refuse())).rejects.toStrictEqual(new VoxleafError('limit', 'too much'));
  await expect(pool.run((worker) => worker.ask())).rejects.toStrictEqual(new VoxleafError('network', 'no line'));
});

test('a crash fails the job in hand, and the next job gets a new worker', async () => {
  const pool = poolOf({ size: 1, jobsPerWorker: 1 });
  const [crashed, next] = [pool.run((worker) => worker.crash()), pool.run((worker) => worker.scale(2))];
  await expect(crashed).rejects.toThrow('ended with code 3');
  expect((await next).value).toBe(6);
});

test('a missing script is an error, not a wait', async () => {
  await expect(poolOf({}, 'workers/absent.js').run((worker) => worker.scale(1))).rejects.toThrow('absent.js');
});

test('disposing rejects running, waiting and later jobs', async () => {
  const pool = poolOf({ size: 1, jobsPerWorker: 1 });
  const jobs = [pool.run((worker) => worker.hang()), pool.run((worker) => worker.hang())];
  const reason = new Error('enough');
  pool.dispose(reason);
  const results = await Promise.allSettled([...jobs, pool.run((worker) => worker.hang())]);
  expect(results).toEqual(Array.from({ length: 3 }, () => ({ status: 'rejected', reason })));
});

test('Node survives when a worker is stopped while its code is being optimised', async () => {
  // These keep V8's background compiler at work past the stop, and make its next allocation schedule a collection.
  const flags = [
    '--concurrent-recompilation-delay=100',
    '--min-semi-space-size=64',
    '--max-semi-space-size=64',
    '--initial-old-space-size=32',
  ];
  const script = fileURLToPath(new URL('stop-busy-workers.mjs', import.meta.url));
  expect(await promisify(execFile)(process.execPath, [...flags, script])).toEqual({ stdout: '', stderr: '' });
});

test.each([
  ['gives up when it is told to', 'workUntilStopped'],
  ['never returns', 'spin'],
] as const)('the thread of a job that %s ends, and the jobs queued behind it do not run', async (_, method) => {
  const started = once(process, 'worker');
  const pool = poolOf({ size: 1, jobsPerWorker: Infinity });
  const counts = new Int32Array(new SharedArrayBuffer(4));
  pool.run((worker) => worker[method](counts)).catch(() => {});
  const [thread] = await started;
  await expect.poll(() => counts[0], { timeout: 60_000 }).toBe(1);
  pool.run((worker) => worker.spin(counts)).catch(() => {});
  await setImmediate();
  pool.dispose();
  Atomics.notify(counts, 0);
  const [code] = await once(thread, 'exit');
  expect({ code, started: counts[0] }).toEqual({ code: method === 'spin' ? 1 : 0, started: 1 });
});
