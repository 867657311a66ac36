import type { WorkerScript } from '../workers/thread.js';
import type { PoolOptions, WorkerPool } from '../workers/worker-pool.js';

/**
 * Calls `work` with a new pool, and stops the pool when the work is done or `signal` aborts. The pool's code is imported
 * only here, so that a bake on one thread starts sooner.
 */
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
