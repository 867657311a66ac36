import { type LeafTree, boxAt } from '../leaves/leaf-tree.js';
import type { Box } from '../voxels/box.js';

const gap = (value: number, low: number, high: number): number => Math.max(low - value, 0, value - high);

export function distanceToBox(eye: ArrayLike<number>, { min, max }: Box): number {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) squared += gap(eye[axis], min[axis], max[axis]) ** 2;
  return Math.sqrt(squared);
}

export function distanceToLeaf(eye: ArrayLike<number>, tree: LeafTree, leaf: number): number {
  const boxes = tree.boxesOf(leaf);
  const at = boxAt(leaf);
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) squared += gap(eye[axis], boxes[at + axis], boxes[at + 3 + axis]) ** 2;
  return Math.sqrt(squared);
}

/** Returns about `limit` of the leaves, the nearest ones, in the order in which they were given. */
export function nearestLeaves(eye: ArrayLike<number>, tree: LeafTree, leaves: number[], limit: number): number[] {
  if (leaves.length <= limit) return leaves;
  const distances = new Float32Array(leaves.length);
  for (let at = 0; at < leaves.length; at++) distances[at] = distanceToLeaf(eye, tree, leaves[at]);
  const farthest = distances.toSorted()[limit - 1];
  return leaves.filter((_, at) => distances[at] <= farthest);
}
