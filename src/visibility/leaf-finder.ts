import { CELL, type LeafTree, boxAt, resetToRoot, walkNodes } from '../leaves/leaf-tree.js';
import { grown } from '../voxels/grown.js';
import { U, V, W } from '../voxels/axis-roles.js';
import type { Beam } from './beam.js';

/** Decides on a leaf that a beam touches, given the oriented box around the touched voxels. True stops the search. */
export type TouchHandler = (leaf: number, touchedBox: Int32Array) => boolean;

/** The tree is searched once for this many steps. */
const STRETCH_SLABS = 8;

/** Tells which of the leaves still looked for a beam touches. All outside leaves go by the index of the first. */
export class LeafFinder {
  /** 1 for each leaf that is still looked for. */
  readonly wanted: Uint8Array;
  private readonly tree: LeafTree;
  private readonly beam: Beam;
  private readonly onTouch: TouchHandler;
  /** The oriented box that the next few steps stay in. */
  private readonly stretch = new Int32Array(6);
  /** The wanted leaves in the stretch: for each, its oriented box and its index. */
  private near = new Int32Array(7 * 64);
  private nearLength = 0;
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

  /** Call when the beam is aimed anew, or more leaves are wanted. */
  reset(): void {
    this.stretch[W + 3] = -1;
  }

  /** Hands each wanted leaf that the last step touched to the handler. Returns whether it stopped the search. */
  searchStep(): boolean {
    const { touchedBox: step } = this.beam;
    if (step[U] >= step[U + 3] || step[V] >= step[V + 3]) return false;
    if (!contains(this.stretch, step)) this.gatherNear();
    const { near, nearLength, box, wanted } = this;
    const slab = step[W];
    for (let at = 0; at < nearLength; at += 7) {
      if (slab < near[at + W] || slab >= near[at + W + 3] || wanted[near[at + 6]] === 0) continue;
      box[U] = Math.max(step[U], near[at + U]);
      box[V] = Math.max(step[V], near[at + V]);
      box[U + 3] = Math.min(step[U + 3], near[at + U + 3]);
      box[V + 3] = Math.min(step[V + 3], near[at + V + 3]);
      if (
        box[U] < box[U + 3] &&
        box[V] < box[V + 3] &&
        this.beam.shrinkToTouched(box) &&
        this.onTouch(near[at + 6], box)
      )
        return true;
    }
    return false;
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

  private gatherNear(): void {
    const { stretch, beam } = this;
    const { touchedBox: step, orientation } = beam;
    for (let edge = 0; edge < 3; edge++) stretch[edge] = step[edge];
    beam.u.measureSlopes();
    beam.v.measureSlopes();
    stretch[U + 3] = step[U + 3] + Math.ceil(STRETCH_SLABS * beam.u.greatestSlope);
    stretch[V + 3] = step[V + 3] + Math.ceil(STRETCH_SLABS * beam.v.greatestSlope);
    stretch[W + 3] = step[W] + STRETCH_SLABS;
    orientation.toLevel(stretch, this.levelBox, 0);
    this.nearLength = 0;
    this.gather(0);
  }

  private gather(from: number): void {
    const { levelBox } = this;
    const { nodes, firstOutside } = this.tree;
    let node = from;
    for (let axis = nodes[2 * node] & 3; axis !== CELL; axis = nodes[2 * node] & 3) {
      const plane = nodes[2 * node + 1];
      if (levelBox[axis + 3] <= plane) node++;
      else {
        if (levelBox[axis] < plane) this.gather(node + 1);
        node = nodes[2 * node] >> 2;
      }
    }
    const leaf = nodes[2 * node + 1];
    if (this.wanted[Math.min(leaf, firstOutside)] === 1) this.addNear(leaf);
  }

  private addNear(leaf: number): void {
    const { tree } = this;
    if (this.nearLength === this.near.length) this.near = grown(this.near);
    this.beam.orientation.fromLevel(tree.boxesOf(leaf), this.near, boxAt(leaf), this.nearLength);
    this.near[this.nearLength + 6] = Math.min(leaf, tree.firstOutside);
    this.nearLength += 7;
  }
}

const contains = (outer: Int32Array, box: Int32Array): boolean =>
  box[W + 3] <= outer[W + 3] &&
  box[U + 3] <= outer[U + 3] &&
  box[V + 3] <= outer[V + 3] &&
  box[U] >= outer[U] &&
  box[V] >= outer[V] &&
  box[W] >= outer[W];
