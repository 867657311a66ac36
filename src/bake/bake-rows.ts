import type { LeafTree } from '../leaves/leaf-tree.js';
import { PvsSweep } from '../visibility/pvs.js';
import { symmetricRows } from '../visibility/rows.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { nextTask } from '../workers/platform.js';
import type { BakeSettings } from './bake-options.js';
import { STEP_SCRIPT } from './step-script.js';
import type { StepApi } from './step-worker.js';
import { withWorkers } from './with-workers.js';

// Time decides only where a leaf is swept. What it sees is the same on any thread and in any order.

/** The calling thread sweeps this long between chances to cancel. */
const SLICE_MS = 40;

/** Workers start cold, so they finish less work than this no sooner than the calling thread does. */
const WORTH_WORKERS_MS = 500;

/** The first sweeps run uncompiled, and say little about the rest. */
const WARM_UP_MS = 120;

const JOBS_PER_THREAD = 64;

/** Every leaf's PVS. `onSwept` hears the share of the leaves that are done. */
export async function bakeRows(
  grid: OpacityGrid,
  tree: LeafTree,
  settings: BakeSettings,
  onSwept: (share: number) => void,
): Promise<Int32Array[]> {
  const { quality, threads, signal } = settings;
  const forward = Array.from<Int32Array>({ length: tree.count });
  let swept = 0;

  const sweep = new PvsSweep(grid, tree, quality);
  const began = performance.now();
  while (swept < tree.count && (threads === 1 || !worthWorkers(performance.now() - began, swept, tree.count))) {
    const until = performance.now() + SLICE_MS;
    do forward[swept] = sweep.forward(swept);
    while (++swept < tree.count && performance.now() < until);
    onSwept(swept / tree.count);
    await nextTask();
    signal?.throwIfAborted();
  }

  const jobs = deal(swept, tree.count, threads * JOBS_PER_THREAD);
  if (jobs.length > 0)
    await withWorkers<StepApi, unknown>(
      STEP_SCRIPT,
      { size: threads, signal, setup: (worker) => worker.openSweep(grid.toData(), tree.data, quality) },
      (pool) =>
        Promise.all(
          jobs.map(async (leaves) => {
            const halves = await pool.run((worker) => worker.forward(leaves));
            leaves.forEach((leaf, i) => (forward[leaf] = halves[i]));
            onSwept((swept += leaves.length) / tree.count);
          }),
        ),
    );
  return symmetricRows(forward, tree);
}

const worthWorkers = (elapsed: number, swept: number, count: number): boolean =>
  elapsed > WARM_UP_MS && (elapsed * (count - swept)) / swept > WORTH_WORKERS_MS;

/**
 * Runs of neighbouring leaves, which sweep the same voxels. The last leaves come first and in short runs: they are
 * the outside ones and cost the most, and no thread should be left alone with them at the end.
 */
function deal(from: number, to: number, runs: number): number[][] {
  const longest = Math.ceil((to - from) / runs);
  const jobs: number[][] = [];
  for (let end = to; end > from;) {
    const length = Math.min(longest, jobs.length + 1, end - from);
    end -= length;
    jobs.push(Array.from({ length }, (_, i) => end + i));
  }
  return jobs;
}
