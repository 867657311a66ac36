import type { Remote } from 'comlink';
import type { WorkerScript } from '../../workers/thread.js';
import { WorkerPool } from '../../workers/worker-pool.js';
import type { LevelState } from '../level-state.js';
import type { RepairApi, RepairHost } from './repair-worker.js';

const SCRIPT: WorkerScript = {
  path: 'level/edit/repair-worker.js',
  web: (Worker) => new Worker(new URL('./repair-worker.js', import.meta.url), { type: 'module' }),
};

/** Runs one job at a time on the worker that repairs a level's PVS and light. The first job starts it. */
export class RepairThread {
  private pool?: WorkerPool<RepairApi>;
  /** Chunks that were built in since the worker's last job. Its copies are more open than the level, which is safe. */
  private readonly stale = new Set<number>();
  /** Settles when the last job has ended and its result is in the level. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly state: LevelState,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.pool?.dispose(signal.reason));
  }

  markStale(key: number): void {
    this.stale.add(key);
  }

  /** The job must put its result into the level before it ends, because the next job builds on that. */
  run<Result>(job: (worker: Remote<RepairApi>) => Promise<Result>): Promise<Result> {
    const result = this.turn.then(async () => {
      this.signal.throwIfAborted();
      const pool = (this.pool ??= this.start());
      const stale = [...this.stale];
      this.stale.clear();
      try {
        if (stale.length > 0) await pool.run((worker) => worker.refresh(stale));
        return await pool.run(job);
      } catch (error) {
        // The worker may be half way through. A new one starts from what the level has.
        pool.dispose();
        this.pool = undefined;
        throw error;
      }
    });
    this.turn = result.catch(() => {}).then(() => {});
    return result;
  }

  private start(): WorkerPool<RepairApi> {
    const { source, chunks, pvs } = this.state;
    const host: RepairHost = {
      readPvsPage: (page) => source.readPvsPage!(page),
      readChunks: (keys) =>
        Promise.all(
          keys.map(async (key) => {
            const voxels = chunks.voxels.chunks.get(key);
            return voxels && voxels !== chunks.bakedVoxels(key) ? voxels : chunks.readBlocks(key);
          }),
        ),
    };
    const { materials, quality } = source.description;
    const setup = (worker: Remote<RepairApi>): Promise<void> =>
      worker.open(source.name, source.tree.data, { materials, quality }, pvs.edited);
    return new WorkerPool<RepairApi>(SCRIPT, { size: 1, host, setup });
  }
}
