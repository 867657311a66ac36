import { type Remote, createEndpoint } from 'comlink';
import type { BlockRef } from '../pack/block.js';
import type { PackReader } from '../pack/pack-reader.js';
import type { RangeCache } from '../pack/range-cache.js';
import { WorkerPool } from '../workers/worker-pool.js';
import type { FetchApi, FetchHost } from './fetch-worker.js';

/**
 * A worker that fetches a pack's blocks for the page and for other workers, so that each block is fetched once, and
 * one that only a worker needs never reaches the main thread. It starts with the first `connect` or `prefetch`.
 */
export class SharedFetcher {
  private readonly pool: WorkerPool<FetchApi>;
  private readsAhead = false;

  constructor(
    private readonly reader: PackReader,
    cache: RangeCache,
  ) {
    const { retry, signal } = reader.options;
    const host: FetchHost = { read: ({ start, end }) => cache.read(start, end - start, { signal }) };
    this.pool = new WorkerPool<FetchApi>(
      {
        path: 'level/fetch-worker.js',
        web: (Worker) => new Worker(new URL('./fetch-worker.js', import.meta.url), { type: 'module' }),
      },
      {
        size: 1,
        jobsPerWorker: Infinity,
        host,
        setup: (worker) => {
          // From now on the page leaves new blocks to the worker, which is told of the ranges that the page has asked for.
          reader.proxy = (refs) => this.ask((started) => started.read(refs));
          return worker.open(cache.http.url, retry, cache.store?.name, cache.list());
        },
      },
    );
    signal.addEventListener('abort', () => this.pool.dispose());
  }

  /** Returns a port through which another worker can call the fetch worker's `FetchApi`. */
  async connect(): Promise<InstanceType<typeof MessagePort>> {
    return this.pool
      .run((worker) => worker[createEndpoint]())
      .catch((error: unknown) => {
        this.reader.proxy = undefined;
        throw error;
      });
  }

  /** Where a chunk's block lies in the pack, which is what the fetch worker must be asked for. */
  refOf(key: number): BlockRef | undefined {
    return this.reader.index.chunks.ref(key);
  }

  /** Starts fetching chunks together, which takes fewer requests than if each job asked for its own. */
  prefetch(keys: number[]): void {
    void this.ask((worker) => worker.prefetch(keys.flatMap((key) => this.refOf(key) ?? [])));
  }

  startReadingAhead(): void {
    if (this.readsAhead || !this.reader.proxy) return;
    this.readsAhead = true;
    void this.ask((worker) => worker.startReadingAhead(this.reader.index.byteLength));
  }

  private ask<Result>(job: (worker: Remote<FetchApi>) => Promise<Result>): Promise<Result | undefined> {
    return this.pool.run(job).catch(() => undefined);
  }
}
