import { weigh } from '../leaves/cuts.js';
import type { LeafTree } from '../leaves/leaf-tree.js';
import { type PartitionOptions, partition } from '../leaves/partition.js';
import { Profile } from '../leaves/profile.js';
import type { Quality } from '../leaves/quality.js';
import { AXES } from '../voxels/box.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { PvsSweep } from './pvs.js';

/** The work that a whole PVS may take: a fixed amount, and more for each leaf that the level would have at best. */
const BUDGETS: Record<Quality, { level: number; leaf: number }> = {
  draft: { level: 6e7, leaf: 8000 },
  normal: { level: 4e8, leaf: 12_000 },
  fine: { level: 2e9, leaf: 40_000 },
};

/** Every player downloads and holds the whole tree, so a heavier level gets heavier leaves and not more of them. */
const HEAVY_LEVEL = 5e6;
const MAX_COARSENESS = 2 ** 20;
const SAMPLES = 48;
/** With fewer leaves than this, the sample would cost much of what it could save. */
const FEW_LEAVES = 1000;

/**
 * Partitions a level as finely as its PVS can afford. Where sightlines are long, every leaf sweeps much of the
 * level, and small leaves would cost the square of their number while hiding little.
 */
export function chooseLeaves(grid: OpacityGrid, options: Omit<PartitionOptions, 'coarseness'> = {}): LeafTree {
  const { quality = 'normal' } = options;
  const profiles = AXES.map((axis) => new Profile(grid, axis));
  let coarseness = powerOfTwoFrom(weigh(grid.inner, profiles).weight / HEAVY_LEVEL);
  let tree = partition(grid, { ...options, coarseness });
  const budget = BUDGETS[quality].level + BUDGETS[quality].leaf * tree.count;
  while (tree.firstOutside > FEW_LEAVES + (options.authored?.length ?? 0) && coarseness < MAX_COARSENESS) {
    const excess = estimateWork(grid, tree, quality) / budget;
    if (excess <= 1) break;
    coarseness *= powerOfTwoFrom(excess);
    tree = partition(grid, { ...options, coarseness });
  }
  return tree;
}

/** Coarseness goes in whole powers of two, so that a small change to a level seldom changes all of its leaves. */
function powerOfTwoFrom(value: number): number {
  let power = 1;
  while (power < value) power *= 2;
  return power;
}

function estimateWork(grid: OpacityGrid, tree: LeafTree, quality: Quality): number {
  const sweep = new PvsSweep(grid, tree, quality);
  for (let sample = 0; sample < SAMPLES; sample++)
    sweep.forward(Math.floor(((sample + 0.5) / SAMPLES) * tree.firstOutside));
  return (sweep.work / SAMPLES) * tree.firstOutside;
}
