import type { Remote } from 'comlink';
import type { Edits } from '../../pack/edits-file.js';
import { type Box, boxesOverlap } from '../../voxels/box.js';
import type { WorkerScript } from '../../workers/thread.js';
import { WorkerPool } from '../../workers/worker-pool.js';
import type { LevelState } from '../level-state.js';
import type { RepairApi, RepairHost } from './repair-worker.js';
import type { Transaction } from './transaction.js';

const SCRIPT: WorkerScript = {
  path: 'level/edit/repair-worker.js',
  web: (Worker) => new Worker(new URL('./repair-worker.js', import.meta.url), { type: 'module' }),
};

/** The worker is offered this many dirty leaves at a time, which is more than it recomputes in one round. */
const LEAVES_PER_ROUND = 64;

/** Keeps a level's PVS in step with its voxels. The sweeps run on a worker, one job at a time. */
export class PvsRepair {
  /** The leaves whose PVS is safe, but may hold more than a new bake would. */
  readonly dirty = new Set<number>();
  /** Boxes that were built in, whose dirty leaves have not been found yet. */
  readonly walls: Box[];
  private readonly state: LevelState;
  private readonly signal: AbortSignal;
  private pool?: WorkerPool<RepairApi>;
  /** Chunks that were built in since the worker's last job. Its copies are more open than the level, which is safe. */
  private readonly stale = new Set<number>();
  /** Settles when the last job has ended and its result is in the level. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(state: LevelState, saved: Edits | undefined, signal: AbortSignal) {
    this.state = state;
    this.signal = signal;
    this.walls = [...(saved?.walls ?? [])];
    this.markDirty(saved?.loose ?? []);
    signal.addEventListener('abort', () => this.pool?.dispose(signal.reason));
  }

  get isDone(): boolean {
    return this.walls.length + this.dirty.size === 0;
  }

  /** Makes the worker fetch and sweep as it would for an edit in this box, without changing any PVS. */
  warmUp(box: Box): Promise<void> {
    return this.withWorker(
      (worker) => worker.findDirty(boxesOverlap(box, this.state.tree.inner) ? [box] : []),
      () => {},
    );
  }

  /** Widens the PVS for a transaction, and calls `commit` in the same task. If it fails, nothing has changed. */
  async admit(transaction: Transaction, commit: () => void): Promise<void> {
    const { tree, pvs } = this.state;
    const [opened, closed] = (['opened', 'closed'] as const).map((kind) =>
      transaction.boxes(kind).filter((box) => boxesOverlap(box, tree.inner)),
    );
    if (opened.length === 0) {
      for (const [key, chunk] of transaction.chunks) if (chunk.closed) this.stale.add(key);
      this.walls.push(...closed);
      commit();
      return;
    }
    const chunks = new Map([...transaction.chunks].map(([key, { voxels }]) => [key, voxels]));
    await this.withWorker(
      (worker) => worker.widen(chunks, opened),
      (grown) => {
        pvs.replace(grown);
        this.markDirty([...grown.keys()]);
        this.walls.push(...closed);
        commit();
      },
    );
  }

  /** Does one short round of background work. Call it until `isDone`. */
  step(): Promise<void> {
    return this.walls.length > 0 ? this.findDirty() : this.recomputeSome();
  }

  private findDirty(): Promise<void> {
    // One wall can hide another, so they are all swept together.
    const walls = [...this.walls];
    return this.withWorker(
      (worker) => worker.findDirty(walls),
      (leaves) => {
        this.walls.splice(0, walls.length);
        this.markDirty(leaves);
      },
    );
  }

  private async recomputeSome(): Promise<void> {
    const leaves: number[] = [];
    for (const leaf of this.dirty) if (leaves.push(leaf) === LEAVES_PER_ROUND) break;
    await this.withWorker(
      (worker) => worker.recompute(leaves),
      ({ done, changes }) => {
        this.state.pvs.replace(changes);
        for (const leaf of leaves.slice(0, done)) this.dirty.delete(leaf);
      },
    );
  }

  private markDirty(leaves: readonly number[]): void {
    for (const leaf of leaves) if (leaf >= 0 && leaf < this.state.tree.firstOutside) this.dirty.add(leaf);
  }

  private withWorker<Result>(
    job: (worker: Remote<RepairApi>) => Promise<Result>,
    apply: (result: Result) => void,
  ): Promise<void> {
    const run = async (): Promise<void> => {
      this.signal.throwIfAborted();
      const pool = (this.pool ??= this.startWorker());
      const stale = [...this.stale];
      this.stale.clear();
      try {
        if (stale.length > 0) await pool.run((worker) => worker.refresh(stale));
        apply(await pool.run(job));
      } catch (error) {
        // The worker may be half way through. A new one starts from what the level has.
        pool.dispose();
        this.pool = undefined;
        throw error;
      }
    };
    const result = this.turn.then(run);
    this.turn = result.catch(() => {});
    return result;
  }

  private startWorker(): WorkerPool<RepairApi> {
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
