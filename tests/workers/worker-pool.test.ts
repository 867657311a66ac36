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
