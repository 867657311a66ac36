import { type Box, type Vec3, vec3 } from '../voxels/box.js';

/** In place of an axis: the node is a cell, and its second number is its leaf. */
export const CELL = 3;

/** Stands for infinity in the boxes of outside leaves. */
const FAR = 2 ** 29;

/** The boxes of this many leaves are worked out together, when one of them is first asked for. */
const PAGE_BITS = 10;

/** Where a leaf's box starts in `LeafTree.boxesOf`. */
export const boxAt = (leaf: number): number => 6 * (leaf & ((1 << PAGE_BITS) - 1));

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
  /** For each page, the first and the last of its leaves' cells, and its boxes once they are known. */
  private readonly pages: { first: number; last: number; boxes?: Int32Array }[] = [];

  constructor(data: LeafTreeData) {
    const { inner, nodes } = data;
    this.data = data;
    this.inner = inner;
    this.nodes = nodes;
    let count = 0;
    for (let node = 0; 2 * node < nodes.length; node++) {
      if (nodes[2 * node] !== CELL) continue;
      const leaf = nodes[2 * node + 1];
      count = Math.max(count, leaf + 1);
      (this.pages[leaf >> PAGE_BITS] ??= { first: node, last: node, boxes: undefined }).last = node;
    }
    this.count = count;
    const outside = outsideLeaves(nodes);
    while (outside.has(count - 1)) count--;
    this.firstOutside = count;
  }

  /**
   * Holds a leaf's box from `boxAt(leaf)` on: the low corner and then the high one. Outside leaves end very far away.
   * A player visits little of a large level, so most boxes are never made.
   */
  boxesOf(leaf: number): Int32Array {
    return this.pages[leaf >> PAGE_BITS]?.boxes ?? this.fillPage(leaf >> PAGE_BITS);
  }

  /** The same six numbers alone. */
  edges(leaf: number): Int32Array {
    return this.boxesOf(leaf).subarray(boxAt(leaf), boxAt(leaf) + 6);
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
        const edge = this.boxesOf(leaf)[boxAt(leaf) + offset + axis];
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

  private fillPage(index: number): Int32Array {
    const { nodes } = this;
    const page = (this.pages[index] ??= { first: 0, last: 0 });
    const boxes = new Int32Array(6 << PAGE_BITS).map((_, at) => (at % 6 < 3 ? FAR : -FAR));
    const box = resetToRoot(new Int32Array(6));
    walkNodes(nodes, box, (node) => {
      if (node > page.last || (node < page.first && lastUnder(nodes, node) < page.first)) return false;
      if (nodes[2 * node] !== CELL || nodes[2 * node + 1] >> PAGE_BITS !== index) return true;
      const at = boxAt(nodes[2 * node + 1]);
      for (let axis = 0; axis < 3; axis++) {
        boxes[at + axis] = Math.min(boxes[at + axis], box[axis]);
        boxes[at + axis + 3] = Math.max(boxes[at + axis + 3], box[axis + 3]);
      }
      return false;
    });
    return (page.boxes = boxes);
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

export const reachesFar = (box: Int32Array): boolean => box.some((edge) => Math.abs(edge) === FAR);

function outsideLeaves(nodes: Int32Array): Set<number> {
  const leaves = new Set<number>();
  const box = resetToRoot(new Int32Array(6));
  walkNodes(nodes, box, (node) => {
    if (!reachesFar(box)) return false;
    if (nodes[2 * node] === CELL) leaves.add(nodes[2 * node + 1]);
    return true;
  });
  return leaves;
}

/** The last node of a subtree. */
function lastUnder(nodes: Int32Array, node: number): number {
  while (nodes[2 * node] !== CELL) node = nodes[2 * node] >> 2;
  return node;
}
