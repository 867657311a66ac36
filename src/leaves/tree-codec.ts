import type { Box } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';
import { CELL, LeafTree, reachesFar, resetToRoot, walkNodes } from './leaf-tree.js';

/**
 * The tree as one small number a node, in preorder. A plane is `2 × (3 × offset + axis) + 1`, with its offset from
 * the low side of its node or of `inner`, whichever is higher. A cell is `2 × (leaf + 1)`, or 0 where its leaf
 * is one more than that of the cell before it on the same side of `inner`.
 */
export function encodeLeafTree({ inner, nodes, firstOutside }: LeafTree): Int32Array {
  const numbers = new Int32Array(nodes.length / 2);
  const box = resetToRoot(new Int32Array(6));
  const previous = [-1, -1];
  walkNodes(nodes, box, (node) => {
    const axis = nodes[2 * node] & 3;
    const value = nodes[2 * node + 1];
    if (axis === CELL) {
      const outside = Number(value >= firstOutside);
      numbers[node] = value === previous[outside] + 1 ? 0 : 2 * (value + 1);
      previous[outside] = value;
    } else numbers[node] = 2 * (3 * (value - Math.max(box[axis], inner.min[axis])) + axis) + 1;
    return true;
  });
  return numbers;
}

export function decodeLeafTree(inner: Box, numbers: ArrayLike<number>): LeafTree {
  const nodes = new Int32Array(2 * numbers.length);
  const box = resetToRoot(new Int32Array(6));
  const previous = [-1, -1];
  const damaged = (): VoxleafError => new VoxleafError('pack', 'the leaf tree is damaged');
  // Fills in the subtree at `node`, and returns the node after it.
  const read = (node: number, depth: number): number => {
    if (node >= numbers.length || depth > MAX_DEPTH) throw damaged();
    const value = numbers[node] >>> 1;
    if ((numbers[node] & 1) === 0) {
      const outside = Number(reachesFar(box));
      previous[outside] = value === 0 ? previous[outside] + 1 : value - 1;
      if (previous[outside] >= numbers.length) throw damaged();
      nodes[2 * node] = CELL;
      nodes[2 * node + 1] = previous[outside];
      return node + 1;
    }
    const axis = value % 3;
    const low = box[axis];
    const high = box[axis + 3];
    const plane = Math.max(low, inner.min[axis]) + (value - axis) / 3;
    if (plane > high) throw damaged();
    box[axis + 3] = plane;
    const highChild = read(node + 1, depth + 1);
    box[axis + 3] = high;
    box[axis] = plane;
    const next = read(highChild, depth + 1);
    box[axis] = low;
    nodes[2 * node] = (highChild << 2) | axis;
    nodes[2 * node + 1] = plane;
    return next;
  };
  if (read(0, 0) !== numbers.length) throw damaged();
  return new LeafTree({ inner, nodes });
}

/** Far deeper than any partition, and shallow enough to walk by recursion. */
const MAX_DEPTH = 2000;
