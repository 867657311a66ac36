import type { WorkerScript } from '../workers/thread.js';
import type { PoolOptions, WorkerPool } from '../workers/worker-pool.js';

/** Lends `work` a pool, which stops when it is done or `signal` aborts. Only a bake that needs workers loads their code. */
export async function withWorkers<Api, Result>(
  script: WorkerScript,
  { signal, ...options }: PoolOptions<Api> & { signal?: AbortSignal },
  work: (pool: WorkerPool<Api>) => Promise<Result>,
): Promise<Result> {
  const workers = await import('../workers/worker-pool.js');
  signal?.throwIfAborted();
  const pool = new workers.WorkerPool<Api>(script, options);
  const abort = (): void => pool.dispose(signal?.reason);
  signal?.addEventListener('abort', abort);
  try {
    return await work(pool);
  } finally {
    signal?.removeEventListener('abort', abort);
    pool.dispose();
  }
}
