import { transfer } from 'comlink';
import { LeafTree, type LeafTreeData } from '../../leaves/leaf-tree.js';
import type { Start } from '../../pack/content.js';
import type { Box, Vec3 } from '../../voxels/box.js';
import { serve } from '../../workers/serve.js';
import { DraftLeaves, type Layout } from './draft-leaves.js';
import { type Cutaway, DraftSurface, type LeafCosts, type Remeshed } from './draft-surface.js';
import type { ModelChange } from './model-change.js';

// A draft runs two of these: one for its leaves and rows, and one for its meshes.

/** The longest that a question or an edit waits behind background work. */
const SLICE_MS = 15;

const sight = new DraftLeaves();
const surface = new DraftSurface();

function workForASlice(on: { left: number }, step: () => void): number {
  const until = performance.now() + SLICE_MS;
  while (on.left > 0 && performance.now() < until) step();
  return on.left;
}

const api = {
  partition(change: ModelChange | undefined, layout: Layout): { tree: LeafTreeData; left: number } {
    sight.update(change, layout);
    return { tree: sight.tree.data, left: sight.left };
  },
  sweep: (): number => workForASlice(sight, () => sight.sweepNext()),
  pvsOf: (leaf: number): Int32Array => sight.pvsOf(leaf),
  sumOverPvs: (values: Float64Array): Float64Array => sight.sumOverPvs(values),
  sightline: (from: number, to: number): [Vec3, Vec3] | undefined => sight.sightline(from, to),

  change: (change: ModelChange): void => surface.change(change),
  findStart: (obstacles: Box[], given?: Partial<Start>): Start => surface.findStart(obstacles, given),
  mesh(cutaway?: Cutaway, tree?: LeafTreeData): { meshes: Remeshed[]; left: number; costs?: LeafCosts } {
    if (cutaway) surface.setCutaway(cutaway);
    if (tree) surface.setTree(new LeafTree(tree));
    const meshes: Remeshed[] = [];
    const left = workForASlice(surface, () => {
      const remeshed = surface.meshNext();
      if (remeshed) meshes.push(remeshed);
    });
    const buffers = meshes.flatMap(([, mesh]) => (mesh ? [mesh.vertices, mesh.indices.buffer] : []));
    return transfer({ meshes, left, costs: left === 0 ? surface.costs() : undefined }, buffers);
  },
};

export type DraftApi = typeof api;

serve(api);
