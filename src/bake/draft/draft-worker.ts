import { transfer } from 'comlink';
import { LeafTree, type LeafTreeData } from '../../leaves/leaf-tree.js';
import type { Start } from '../../pack/content.js';
import { findSightline } from '../../visibility/sightline.js';
import type { Box, Vec3 } from '../../voxels/box.js';
import type { Chunk } from '../../voxels/chunk-store.js';
import { serve } from '../../workers/serve.js';
import { findStart } from '../start/find-start.js';
import { type DoorState, DraftLeaves, type Layout } from './draft-leaves.js';
import { type Cutaway, DraftMeshes, type LeafCosts, type Remeshed } from './draft-meshes.js';
import type { LeafOpening } from './leaf-openings.js';
import type { ModelChange } from './model-change.js';

// A draft runs two of these workers. One uses only `leaves`, and the other only `meshes`.

/** The longest that a question or an edit waits behind background work, in milliseconds. */
const SLICE_MS = 15;

const leaves = new DraftLeaves();
const meshes = new DraftMeshes();

function workForASlice(on: { left: number }, step: () => void): number {
  const until = performance.now() + SLICE_MS;
  while (on.left > 0 && performance.now() < until) step();
  return on.left;
}

const api = {
  partition(change: ModelChange | undefined, layout: Layout): { tree: LeafTreeData; left: number } {
    leaves.update(change, layout);
    return { tree: leaves.tree.data, left: leaves.left };
  },
  sweep: (): number => workForASlice(leaves, () => leaves.sweepNext()),
  pvsOf: (leaf: number, doors: DoorState): Int32Array => leaves[doors].pvsOf(leaf),
  sumOverPvs: (values: Float64Array, doors: DoorState): Float64Array => leaves[doors].sumOverPvs(values),
  openingsOf: (leaf: number, doors: DoorState): LeafOpening[] => leaves[doors].openingsOf(leaf),
  sightline: (from: number, to: number, doors: DoorState): [Vec3, Vec3] | undefined =>
    findSightline(leaves[doors].grid, leaves.tree, from, to),

  change: (change: ModelChange): void => meshes.change(change),
  light: (): Map<number, Chunk> => meshes.light.chunks,
  findStart(obstacles: Box[], given?: Partial<Start>): Start {
    const { model, light } = meshes;
    return findStart({ ...model, bounds: model.voxels.measure().bounds, light, obstacles }, given);
  },
  mesh(cutaway?: Cutaway, tree?: LeafTreeData): { remeshed: Remeshed[]; left: number; costs?: LeafCosts } {
    if (cutaway) meshes.setCutaway(cutaway);
    if (tree) meshes.setTree(new LeafTree(tree));
    const remeshed: Remeshed[] = [];
    const left = workForASlice(meshes, () => remeshed.push(meshes.meshNext()));
    const buffers = remeshed.flatMap(([, mesh]) => (mesh ? [mesh.vertices, mesh.indices.buffer] : []));
    return transfer({ remeshed, left, costs: left === 0 ? meshes.costs() : undefined }, buffers);
  },
};

export type DraftApi = typeof api;

serve(api);
