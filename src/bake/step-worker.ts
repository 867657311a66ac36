import { LeafTree, type LeafTreeData } from '../leaves/leaf-tree.js';
import type { Quality } from '../leaves/quality.js';
import { PvsSweep } from '../visibility/pvs.js';
import { OpacityGrid, type OpacityGridData } from '../voxels/opacity-grid.js';
import { serve } from '../workers/serve.js';
import { lightLevel } from './light-level.js';

let sweep: PvsSweep;

const api = {
  lightLevel,

  openSweep(grid: OpacityGridData, tree: LeafTreeData, quality: Quality): void {
    sweep = new PvsSweep(OpacityGrid.fromData(grid), new LeafTree(tree), quality);
  },

  forward: (leaves: number[]): Int32Array[] => leaves.map((leaf) => sweep.forward(leaf)),
};

export type StepApi = typeof api;

serve(api);
