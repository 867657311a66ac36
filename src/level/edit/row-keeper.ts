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
  web: () => new Worker(new URL('./repair-worker.js', import.meta.url), { type: 'module' }),
};

/** More leaves than one round of tightening gets through. */
const LEAVES_PER_ROUND = 64;

/** Keeps the level's rows in step with its voxels, with a `PvsRepair` on a worker. */
export class RowKeeper {
  /** The leaves whose rows are safe, but may hold more than a rebake would. */
  readonly loose = new Set<number>();
  /** Boxes that were built in, for which the loose leaves have yet to be found. */
  readonly walls: Box[];
  private readonly state: LevelState;
  private readonly signal: AbortSignal;
  private pool?: WorkerPool<RepairApi>;
  /** Chunks that were built in without the worker being told. What it has of them is more open, and so safe. */
  private readonly stale = new Set<number>();
  /** The end of the last job. One runs at a time, and its result is in the level before the next starts. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(state: LevelState, saved: Edits | undefined, signal: AbortSignal) {
    this.state = state;
    this.signal = signal;
    this.walls = [...(saved?.walls ?? [])];
    this.loosen(saved?.loose ?? []);
    signal.addEventListener('abort', () => this.pool?.dispose(signal.reason));
  }

  get isTight(): boolean {
    return this.walls.length + this.loose.size === 0;
  }

  /** Has the worker fetch and sweep as for an edit in this box. No row changes. */
  rehearse(box: Box): Promise<void> {
    return this.withWorker(
      (worker, stale) => worker.shade(stale, boxesOverlap(box, this.state.tree.inner) ? [box] : []),
      () => {},
    );
  }

  /** Calls `commit` in the same turn as the rows come to allow for the transaction. If this fails, nothing has changed. */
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
      (worker, stale) => worker.dig(stale, chunks, opened),
      (grown) => {
        pvs.replace(grown);
        this.loosen([...grown.keys()]);
        this.walls.push(...closed);
        commit();
      },
    );
  }

  /** Does a short round of the work towards `isTight`. */
  tighten(): Promise<void> {
    return this.walls.length > 0 ? this.findShaded() : this.rebakeSome();
  }

  private findShaded(): Promise<void> {
    // Walls in a row hide each other, so they are looked at together.
    const walls = [...this.walls];
    return this.withWorker(
      (worker, stale) => worker.shade(stale, walls),
      (leaves) => {
        this.walls.splice(0, walls.length);
        this.loosen(leaves);
      },
    );
  }

  private async rebakeSome(): Promise<void> {
    const leaves: number[] = [];
    for (const leaf of this.loose) if (leaves.push(leaf) === LEAVES_PER_ROUND) break;
    await this.withWorker(
      (worker, stale) => worker.tighten(stale, leaves),
      ({ done, rows }) => {
        this.state.pvs.replace(rows);
        for (const leaf of leaves.slice(0, done)) this.loose.delete(leaf);
      },
    );
  }

  private loosen(leaves: readonly number[]): void {
    for (const leaf of leaves) if (leaf >= 0 && leaf < this.state.tree.firstOutside) this.loose.add(leaf);
  }

  private withWorker<Result>(
    job: (worker: Remote<RepairApi>, stale: number[]) => Promise<Result>,
    apply: (result: Result) => void,
  ): Promise<void> {
    const run = async (): Promise<void> => {
      this.signal.throwIfAborted();
      const pool = (this.pool ??= this.startWorker());
      const stale = [...this.stale];
      this.stale.clear();
      try {
        apply(await pool.run((worker) => job(worker, stale)));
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
