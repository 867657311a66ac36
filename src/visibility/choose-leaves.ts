import type { LeafTree } from '../leaves/leaf-tree.js';
import { type PartitionOptions, partition } from '../leaves/partition.js';
import type { Quality } from '../leaves/quality.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { PvsSweep } from './pvs.js';

/** The work that a whole PVS may take: a fixed amount, and more for each leaf that the level would have at best. */
const BUDGETS: Record<Quality, { level: number; leaf: number }> = {
  draft: { level: 6e7, leaf: 8000 },
  normal: { level: 4e8, leaf: 12_000 },
  fine: { level: 2e9, leaf: 40_000 },
};

const SAMPLES = 48;
/** With fewer leaves than this, the sample would cost much of what it could save. */
const FEW_LEAVES = 1000;

/**
 * Partitions a level as finely as its PVS can afford. Where sightlines are long, every leaf sweeps much of the
 * level, and small leaves would cost the square of their number while hiding little.
 */
export function chooseLeaves(grid: OpacityGrid, options: Omit<PartitionOptions, 'coarseness'> = {}): LeafTree {
  const { quality = 'normal' } = options;
  let tree = partition(grid, options);
  const budget = BUDGETS[quality].level + BUDGETS[quality].leaf * tree.count;
  for (let coarseness = 1; tree.firstOutside > FEW_LEAVES + (options.authored?.length ?? 0);) {
    const excess = estimateWork(grid, tree, quality) / budget;
    if (excess <= 1 || coarseness > MAX_COARSENESS) break;
    // Whole powers of two, so that a small change to a level seldom changes all of its leaves.
    for (let left = excess; left > 1; left /= 2) coarseness *= 2;
    tree = partition(grid, { ...options, coarseness });
  }
  return tree;
}

const MAX_COARSENESS = 2 ** 20;

function estimateWork(grid: OpacityGrid, tree: LeafTree, quality: Quality): number {
  const sweep = new PvsSweep(grid, tree, quality);
  for (let sample = 0; sample < SAMPLES; sample++)
    sweep.forward(Math.floor(((sample + 0.5) / SAMPLES) * tree.firstOutside));
  return (sweep.work / SAMPLES) * tree.firstOutside;
}
