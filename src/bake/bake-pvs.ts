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

// Time decides only where a leaf is swept. What it sees is the same on any thread and in any order.

/** The calling thread sweeps this long between chances to cancel, and to hand out work. */
const SLICE_MS = 8;

/** Workers start cold, so they finish less work than this no sooner than the calling thread does. */
const WORTH_WORKERS_MS = 500;

/** The first sweeps run uncompiled, and say little about the rest. */
const WARM_UP_MS = 120;

/** A worker's job is at most this part of its share of what is left, so that all threads end together. */
const JOB_SHARE = 1 / 8;

/** Enough that a worker does not run dry during a slice. */
const JOBS_PER_WORKER = 3;

/**
 * The leaves that no thread has taken. The calling thread takes the first, and workers the last: those are the outside
 * ones and cost the most, and no thread should be left alone with them at the end.
 */
class Unswept {
  first = 0;
  private runs = 0;

  constructor(private end: number) {}

  get count(): number {
    return this.end - this.first;
  }

  /** Neighbouring leaves, which sweep the same voxels. The earliest runs are short. */
  takeRun(share: number): number[] {
    const length = Math.min(++this.runs, Math.ceil(share * this.count));
    this.end -= length;
    return Array.from({ length }, (_, i) => this.end + i);
  }
}

/** Every leaf's PVS. `onSwept` hears the share of the leaves that are done. */
export async function bakeRows(
  grid: OpacityGrid,
  tree: LeafTree,
  settings: BakeSettings,
  onSwept: (share: number) => void,
): Promise<Int32Array[]> {
  const { quality, threads, signal } = settings;
  const forward = Array.from<Int32Array>({ length: tree.count });
  const unswept = new Unswept(tree.count);
  const sweep = new PvsSweep(grid, tree, quality);
  let sweptByWorkers = 0;

  const sweepHere = async (stop?: () => boolean): Promise<void> => {
    while (unswept.count > 0 && !stop?.()) {
      const until = performance.now() + SLICE_MS;
      do forward[unswept.first] = sweep.forward(unswept.first++);
      while (unswept.count > 0 && performance.now() < until);
      onSwept((unswept.first + sweptByWorkers) / tree.count);
      await nextTask();
      signal?.throwIfAborted();
    }
  };

  const sweepOn = async (pool: WorkerPool<StepApi>): Promise<void> => {
    while (unswept.count > 0) {
      const leaves = unswept.takeRun(JOB_SHARE / threads);
      const halves = await pool.run((worker) => worker.forward(leaves));
      leaves.forEach((leaf, i) => (forward[leaf] = halves[i]));
      onSwept((unswept.first + (sweptByWorkers += leaves.length)) / tree.count);
    }
  };

  const began = performance.now();
  await sweepHere(() => threads > 1 && worthWorkers(performance.now() - began, unswept));
  if (unswept.count > 0) {
    const size = threads - 1;
    const setup = (worker: Remote<StepApi>): Promise<void> => worker.openSweep(grid.toData(), tree.data, quality);
    await withWorkers(STEP_SCRIPT, { size, jobsPerWorker: JOBS_PER_WORKER, signal, setup }, (pool) =>
      Promise.all([...Array.from({ length: size * JOBS_PER_WORKER }, () => sweepOn(pool)), sweepHere()]),
    );
  }
  return symmetricRows(forward, tree);
}

const worthWorkers = (elapsed: number, { first, count }: Unswept): boolean =>
  elapsed > WARM_UP_MS && (elapsed * count) / first > WORTH_WORKERS_MS;
