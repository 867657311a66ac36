import { CELL, type LeafTree, resetToRoot, walkNodes } from '../leaves/leaf-tree.js';
import { bitLength, lowestBit, rangeBits } from '../voxels/bits.js';
import { type Orientation, U, V, W } from '../voxels/orientation.js';
import type { Beam } from './beam.js';

/** Decides on a leaf that a beam touches, given the oriented box around the touched voxels. True stops the search. */
export type TouchHandler = (leaf: number, touchedBox: Int32Array) => boolean;

/** Tells which of the leaves still looked for a beam touches. All outside leaves go by the index of the first. */
export class LeafFinder {
  /** 1 for each leaf that is still looked for. */
  readonly wanted: Uint8Array;
  private readonly tree: LeafTree;
  private readonly beam: Beam;
  private readonly onTouch: TouchHandler;
  // The deepest node that held all of the last step, with its oriented box. The next step is mostly in it too.
  private node = 0;
  private nodeOrientation: Orientation | undefined;
  private readonly nodeBox = new Int32Array(6);
  private readonly levelBox = new Int32Array(6);
  private readonly box = new Int32Array(6);
  private onAhead: (leaf: number) => boolean = () => true;
  private aheadFrom = 0;
  private stopped = false;

  constructor(tree: LeafTree, beam: Beam, onTouch: TouchHandler) {
    this.tree = tree;
    this.beam = beam;
    this.onTouch = onTouch;
    this.wanted = new Uint8Array(tree.firstOutside + 1);
  }

  /** Hands each wanted leaf that the last step touched to the handler. Returns whether it stopped the search. */
  searchStep(): boolean {
    const { touchedBox: step, orientation } = this.beam;
    if (step[U] >= step[U + 3] || step[V] >= step[V + 3]) return false;
    const { nodeBox } = this;
    const { nodes } = this.tree;
    if (this.nodeOrientation !== orientation || !contains(nodeBox, step)) {
      this.nodeOrientation = orientation;
      this.node = 0;
      for (let edge = 0; edge < 6; edge++) nodeBox[edge] = orientation.domain[edge];
    }
    let { node } = this;
    while (nodes[2 * node] !== CELL) {
      const role = orientation.roles[nodes[2 * node] & 3];
      const plane = orientation.orient(role, nodes[2 * node + 1]);
      const above = step[role] >= plane;
      if (!above && step[role + 3] > plane) break;
      nodeBox[above ? role : role + 3] = plane;
      node = above === orientation.signs[role] > 0 ? nodes[2 * node] >> 2 : node + 1;
    }
    this.node = node;
    return this.search(node, step[U], step[U + 3], step[V], step[V + 3]);
  }

  /**
   * Hands over each wanted leaf that the lines would meet from slab `from` on, were nothing in their way.
   * Returns whether the handler stopped the search.
   */
  searchAhead(from: number, onAhead: (leaf: number) => boolean): boolean {
    this.onAhead = onAhead;
    this.aheadFrom = from;
    this.stopped = false;
    walkNodes(this.tree.nodes, resetToRoot(this.levelBox), this.visitAhead);
    return this.stopped;
  }

  private readonly visitAhead = (node: number): boolean => {
    const { nodes, firstOutside } = this.tree;
    const leaf = nodes[2 * node] === CELL ? Math.min(nodes[2 * node + 1], firstOutside) : -1;
    if (this.stopped || (leaf >= 0 && this.wanted[leaf] === 0)) return false;
    this.beam.work += 4;
    this.beam.orientation.fromLevel(this.levelBox, this.box);
    if (!this.beam.meets(this.box, this.aheadFrom)) return false;
    if (leaf >= 0) this.stopped = this.onAhead(leaf);
    return true;
  };

  private search(from: number, u0: number, u1: number, v0: number, v1: number): boolean {
    const { orientation, touchedBox } = this.beam;
    const { nodes, firstOutside } = this.tree;
    let node = from;
    while (nodes[2 * node] !== CELL) {
      const role = orientation.roles[nodes[2 * node] & 3];
      const plane = orientation.orient(role, nodes[2 * node + 1]);
      const forward = orientation.signs[role] > 0;
      const below = forward ? node + 1 : nodes[2 * node] >> 2;
      node = forward ? nodes[2 * node] >> 2 : node + 1;
      if (role === W) {
        if (touchedBox[W] < plane) node = below;
      } else if ((role === U ? u1 : v1) <= plane) {
        node = below;
      } else if (role === U && u0 < plane) {
        if (this.search(below, u0, plane, v0, v1)) return true;
        u0 = plane;
      } else if (role === V && v0 < plane) {
        if (this.search(below, u0, u1, v0, plane)) return true;
        v0 = plane;
      }
    }
    const leaf = Math.min(nodes[2 * node + 1], firstOutside);
    return this.wanted[leaf] === 1 && this.boundTouched(u0, u1, v0, v1) && this.onTouch(leaf, this.box);
  }

  /** Sets `box` around the touched voxels in a rectangle, and returns whether there are any. */
  private boundTouched(u0: number, u1: number, v0: number, v1: number): boolean {
    const { box } = this;
    const { touched, touchedBox, rowCount } = this.beam;
    box[U + 3] = box[V + 3] = 0;
    box[V] = v1;
    for (let word = u0 >> 5; word << 5 < u1; word++) {
      const inside = rangeBits(u0, u1, word);
      let columns = 0;
      for (let row = v0; row < v1; row++) {
        const bits = touched[word * rowCount + row] & inside;
        if (bits === 0) continue;
        columns |= bits;
        box[V] = Math.min(box[V], row);
        box[V + 3] = Math.max(box[V + 3], row + 1);
      }
      if (columns === 0) continue;
      if (box[U + 3] === 0) box[U] = (word << 5) + lowestBit(columns);
      box[U + 3] = (word << 5) + bitLength(columns);
    }
    box[W] = touchedBox[W];
    box[W + 3] = touchedBox[W + 3];
    return box[U + 3] > 0;
  }
}

const contains = (outer: Int32Array, box: Int32Array): boolean =>
  box[W + 3] <= outer[W + 3] &&
  box[U + 3] <= outer[U + 3] &&
  box[V + 3] <= outer[V + 3] &&
  box[U] >= outer[U] &&
  box[V] >= outer[V] &&
  box[W] >= outer[W];
