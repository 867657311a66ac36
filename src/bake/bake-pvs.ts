import type { Remote } from 'comlink';
import type { LeafTree } from '../leaves/leaf-tree.js';
import { PvsSweep } from '../visibility/pvs.js';
import { symmetricRows } from '../visibility/rows.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { nextTask } from '../workers/platform.js';
import type { WorkerPool } from '../workers/worker-pool.js';
import type { BakeSettings } from './bake-options.js';
import { STEP_SCRIPT } from './step-script.js';
import type { StepApi } from './step-worker.js';
import { withWorkers } from './with-workers.js';

// Timing decides only which thread sweeps a leaf. The result is the same on any thread and in any order.

/** The calling thread yields this often, so that it can cancel and can hand out jobs. */
const SLICE_MS = 8;

/** Workers are slow at first, so they are started only if at least this much work is left. */
const WORTH_WORKERS_MS = 500;

/** The work left is estimated only after this long, since the first sweeps run before the JIT has compiled them. */
const WARM_UP_MS = 120;

/** A job is at most this fraction of one thread's share of the leaves that are left, so that all threads end together. */
const JOB_SHARE = 1 / 8;

/** This many jobs are queued on each worker, so that it stays busy while the calling thread sweeps. */
const JOBS_PER_WORKER = 3;

/**
 * The leaves that no thread has taken. The calling thread takes the first, and workers the last: those are the outside
 * ones and cost the most, and no thread should be left alone with them at the end.
 */
class LeafQueue {
  first = 0;
  private runs = 0;

  constructor(private end: number) {}

  get count(): number {
    return this.end - this.first;
  }

  /** Takes a run of neighbouring leaves, which read the same voxels. The first runs cost the most, so they are short. */
  takeRun(share: number): number[] {
    const length = Math.min(++this.runs, Math.ceil(share * this.count));
    this.end -= length;
    return Array.from({ length }, (_, i) => this.end + i);
  }
}

/** Computes the PVS of every leaf. `onSwept` is called with the fraction of the leaves that are done. */
export async function bakePvs(
  grid: OpacityGrid,
  tree: LeafTree,
  settings: BakeSettings,
  onSwept: (share: number) => void,
): Promise<Int32Array[]> {
  const { quality, threads, signal } = settings;
  const forward = Array.from<Int32Array>({ length: tree.count });
  const queue = new LeafQueue(tree.count);
  const sweep = new PvsSweep(grid, tree, quality);
  let sweptByWorkers = 0;

  const sweepHere = async (stop?: () => boolean): Promise<void> => {
    while (queue.count > 0 && !stop?.()) {
      const until = performance.now() + SLICE_MS;
      do forward[queue.first] = sweep.forward(queue.first++);
      while (queue.count > 0 && performance.now() < until);
      onSwept((queue.first + sweptByWorkers) / tree.count);
      await nextTask();
      signal?.throwIfAborted();
    }
  };

  const sweepOn = async (pool: WorkerPool<StepApi>): Promise<void> => {
    while (queue.count > 0) {
      const leaves = queue.takeRun(JOB_SHARE / threads);
      const halves = await pool.run((worker) => worker.forward(leaves));
      leaves.forEach((leaf, i) => (forward[leaf] = halves[i]));
      onSwept((queue.first + (sweptByWorkers += leaves.length)) / tree.count);
    }
  };

  const began = performance.now();
  await sweepHere(() => threads > 1 && worthWorkers(performance.now() - began, queue));
  if (queue.count > 0) {
    const size = threads - 1;
    const setup = (worker: Remote<StepApi>): Promise<void> => worker.openSweep(grid.toData(), tree.data, quality);
    await withWorkers(STEP_SCRIPT, { size, jobsPerWorker: JOBS_PER_WORKER, signal, setup }, (pool) =>
      Promise.all([...Array.from({ length: size * JOBS_PER_WORKER }, () => sweepOn(pool)), sweepHere()]),
    );
  }
  return symmetricRows(forward, tree);
}

const worthWorkers = (elapsed: number, { first, count }: LeafQueue): boolean =>
  elapsed > WARM_UP_MS && (elapsed * count) / first > WORTH_WORKERS_MS;
