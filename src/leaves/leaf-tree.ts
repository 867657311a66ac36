import { type Box, type Vec3, vec3 } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';

/** In place of an axis: the node is a cell, and its second number is its leaf. */
export const CELL = 3;

/** Stands for infinity in the boxes of outside leaves. */
const FAR = 2 ** 29;

export interface LeafTreeData {
  inner: Box;
  /** In preorder, two numbers a node: `highChild << 2 | axis`, then the plane. The low child is the next node. */
  nodes: Int32Array;
}

/**
 * A k-d tree whose cells tile all of space. A leaf is one cell, or several that make up an authored box.
 * Authored leaves have the first indices, and the leaves outside `inner` the last.
 */
export class LeafTree {
  readonly data: LeafTreeData;
  readonly inner: Box;
  readonly nodes: Int32Array;
  readonly count: number;
  readonly firstOutside: number;
  /** Six numbers a leaf, the low corner and then the high one. Outside leaves end very far away. */
  readonly boxes: Int32Array;

  constructor(data: LeafTreeData) {
    const { inner, nodes } = data;
    this.data = data;
    this.inner = inner;
    this.nodes = nodes;
    let count = 0;
    for (let at = 0; at < nodes.length; at += 2) if (nodes[at] === CELL) count = Math.max(count, nodes[at + 1] + 1);
    this.count = count;
    this.boxes = leafBoxes(nodes, count);
    const reachesFar = (leaf: number): boolean =>
      this.boxes.subarray(6 * leaf, 6 * leaf + 6).some((edge) => Math.abs(edge) === FAR);
    while (count > 0 && reachesFar(count - 1)) count--;
    this.firstOutside = count;
  }

  leafAt(x: number, y: number, z: number): number {
    const { nodes } = this;
    let node = 0;
    for (let axis = nodes[0] & 3; axis !== CELL; axis = nodes[2 * node] & 3)
      node = (axis === 0 ? x : axis === 1 ? y : z) < nodes[2 * node + 1] ? node + 1 : nodes[2 * node] >> 2;
    return nodes[2 * node + 1];
  }

  box(leaf: number): Box {
    const corner = (offset: number): Vec3 =>
      vec3((axis) => {
        const edge = this.boxes[6 * leaf + offset + axis];
        return Math.abs(edge) === FAR ? edge * Infinity : edge;
      });
    return { min: corner(0), max: corner(3) };
  }

  /** The leaves that a box overlaps, ascending. A flat box on a border is in the leaf above it, as a point is. */
  leavesIn({ min, max }: Box): number[] {
    const found = new Set<number>();
    this.someLeafIn([...min, ...max], (leaf) => {
      found.add(leaf);
      return false;
    });
    return [...found].sort((a, b) => a - b);
  }

  /** Whether `test` holds for a leaf that the box overlaps. An authored leaf may be tested more than once. */
  someLeafIn(box: ArrayLike<number>, test: (leaf: number) => boolean, from = 0): boolean {
    const { nodes } = this;
    let node = from;
    for (let axis = nodes[2 * node] & 3; axis !== CELL; axis = nodes[2 * node] & 3) {
      const plane = nodes[2 * node + 1];
      if (box[axis] >= plane) node = nodes[2 * node] >> 2;
      else if (box[axis + 3] <= plane) node++;
      else if (this.someLeafIn(box, test, node + 1)) return true;
      else node = nodes[2 * node] >> 2;
    }
    return test(nodes[2 * node + 1]);
  }
}

/** Sets `box` to all of space, as the box of the root. */
export const resetToRoot = (box: Int32Array): Int32Array => box.fill(-FAR, 0, 3).fill(FAR, 3, 6);

/** Calls `visit` with each node and its box, in preorder, and enters a node only if it returns true. */
export function walkNodes(nodes: Int32Array, box: Int32Array, visit: (node: number) => boolean, node = 0): void {
  if (!visit(node) || nodes[2 * node] === CELL) return;
  const axis = nodes[2 * node] & 3;
  const low = box[axis];
  const high = box[axis + 3];
  box[axis + 3] = nodes[2 * node + 1];
  walkNodes(nodes, box, visit, node + 1);
  box[axis + 3] = high;
  box[axis] = nodes[2 * node + 1];
  walkNodes(nodes, box, visit, nodes[2 * node] >> 2);
  box[axis] = low;
}

function leafBoxes(nodes: Int32Array, count: number): Int32Array {
  const boxes = new Int32Array(6 * count);
  for (let at = 0; at < boxes.length; at++) boxes[at] = at % 6 < 3 ? FAR : -FAR;
  const box = resetToRoot(new Int32Array(6));
  walkNodes(nodes, box, (node) => {
    if (nodes[2 * node] !== CELL) return true;
    const at = 6 * nodes[2 * node + 1];
    for (let axis = 0; axis < 3; axis++) {
      boxes[at + axis] = Math.min(boxes[at + axis], box[axis]);
      boxes[at + axis + 3] = Math.max(boxes[at + axis + 3], box[axis + 3]);
    }
    return false;
  });
  return boxes;
}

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
      const outside = Number(box.some((edge) => Math.abs(edge) === FAR));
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
