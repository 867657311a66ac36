import type { LeafTree } from '../../leaves/leaf-tree.js';
import { type Box, growBox } from '../../voxels/box.js';
import type { Seen } from '../world-part.js';

/** Gives a flat box some volume, and puts one that ends on a leaf's border in the leaf beyond as well. */
const MARGIN = 1 / 256;

const NONE: readonly number[] = [];

/** Numbered boxes, each listed in every leaf that it touches, so that finding the visible ones skips the rest. */
export class LeafIndex {
  private readonly tree: LeafTree;
  private readonly boxes: Float64Array;
  private readonly items = new Map<number, number[]>();
  private readonly leaves: (readonly number[])[] = [];
  private readonly visited: Uint32Array;
  private visit = 0;

  constructor(tree: LeafTree, boxes: readonly Box[]) {
    this.tree = tree;
    this.boxes = new Float64Array(6 * boxes.length);
    this.visited = new Uint32Array(boxes.length);
    boxes.forEach((box, item) => this.enlarge(item, box));
  }

  /** Gives an item a box that holds the one it had. */
  enlarge(item: number, box: Box): void {
    const grown = growBox(box, MARGIN);
    this.boxes.set(grown.min, 6 * item);
    this.boxes.set(grown.max, 6 * item + 3);
    const before = this.leaves[item] ?? NONE;
    this.leaves[item] = this.tree.leavesIn(grown);
    for (const leaf of this.leaves[item]) {
      if (before.includes(leaf)) continue;
      const list = this.items.get(leaf);
      if (list) list.push(item);
      else this.items.set(leaf, [item]);
    }
  }

  itemsIn(leaf: number): readonly number[] {
    return this.items.get(leaf) ?? NONE;
  }

  leavesOf(item: number): readonly number[] {
    return this.leaves[item];
  }

  /** The items whose boxes overlap a box. */
  overlapping({ min, max }: Box): number[] {
    const { boxes, visited } = this;
    const visit = ++this.visit;
    const found: number[] = [];
    for (const leaf of this.tree.leavesIn({ min, max }))
      for (const item of this.itemsIn(leaf)) {
        if (visited[item] === visit) continue;
        visited[item] = visit;
        let apart = false;
        for (let axis = 0; axis < 3; axis++)
          apart ||= boxes[6 * item + axis] > max[axis] || boxes[6 * item + 3 + axis] < min[axis];
        if (!apart) found.push(item);
      }
    return found;
  }

  /** Writes the items that may be seen, in no fixed order, and gives their number. */
  collect(seen: Seen, into: Int32Array): number {
    const { boxes, visited } = this;
    const visit = ++this.visit;
    let count = 0;
    for (let at = 0; at < seen.count; at++) {
      const items = this.itemsIn(seen.leaves[at]);
      for (let slot = 0; slot < items.length; slot++) {
        const item = items[slot];
        if (visited[item] === visit) continue;
        visited[item] = visit;
        const i = 6 * item;
        if (seen.seesBox(boxes[i], boxes[i + 1], boxes[i + 2], boxes[i + 3], boxes[i + 4], boxes[i + 5]))
          into[count++] = item;
      }
    }
    return count;
  }
}
