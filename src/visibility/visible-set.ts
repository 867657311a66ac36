import type { LeafTree } from '../leaves/leaf-tree.js';
import { grown } from '../voxels/grown.js';
import { SweptVolume } from './swept-volume.js';
import type { View } from './view.js';

/** A box this close to a voxel counts as in it, so that a decal on a wall is in the voxel in front. */
const REACH = 1e-3;

const IN_SET = 1;
const WAS_IN_SET = 2;

/** What one view sees: leaves, and through `seesBox` anything else. A `Culler` fills it. */
export class VisibleSet {
  /** The first `count` are in use, in no fixed order. */
  leaves = new Int32Array(64);
  count = 0;
  /** Grows whenever the set of leaves changes. */
  version = 0;
  /** Whether the near plane cuts a wall or lies beyond one. The view then sees through it, so no PVS applies. */
  insideWall = false;
  /** What `seesBox` tests. Each kind includes those before it. */
  detail: 'nothing' | 'frustum' | 'leaves' | 'voxels' = 'nothing';
  readonly swept = new SweptVolume();
  private view: View | undefined;
  private readonly tree: LeafTree;
  private readonly states: Uint8Array;
  private previous = new Int32Array(64);
  private previousCount = 0;
  private gained = false;
  private readonly box = new Int32Array(6);

  constructor(tree: LeafTree) {
    this.tree = tree;
    this.states = new Uint8Array(tree.count);
  }

  readonly has = (leaf: number): boolean => this.states[leaf] === IN_SET;

  /** Whether any part of a box may be seen. */
  seesBox(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
    const { detail, view, box, tree } = this;
    if (detail === 'nothing' || !view) return true;
    if (!view.meetsBox(x0, y0, z0, x1, y1, z1)) return false;
    if (detail === 'frustum') return true;
    box[0] = Math.floor(Math.max(x0 - REACH, -FAR_ENOUGH));
    box[1] = Math.floor(Math.max(y0 - REACH, -FAR_ENOUGH));
    box[2] = Math.floor(Math.max(z0 - REACH, -FAR_ENOUGH));
    box[3] = Math.ceil(Math.min(x1 + REACH, FAR_ENOUGH));
    box[4] = Math.ceil(Math.min(y1 + REACH, FAR_ENOUGH));
    box[5] = Math.ceil(Math.min(z1 + REACH, FAR_ENOUGH));
    return tree.someLeafIn(box, this.has) && (detail === 'leaves' || this.swept.touches(x0, y0, z0, x1, y1, z1, REACH));
  }

  /**
   * A quicker test for a box that lies in a visible leaf. It returns -1 if the box is hidden. Any other result can be
   * passed as `from` for the parts of that box, and spares them the start of the search.
   */
  searchBox(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number, from: number): number {
    const { detail, view } = this;
    if (detail === 'nothing' || !view) return 0;
    if (!view.meetsBox(x0, y0, z0, x1, y1, z1)) return -1;
    return detail === 'voxels' ? this.swept.firstTouch(x0, y0, z0, x1, y1, z1, REACH, from) : 0;
  }

  /** Empties the set, to be filled by `add` and closed by `end`. */
  begin(view: View): void {
    const { leaves, count, states } = this;
    for (let at = 0; at < count; at++) states[leaves[at]] = WAS_IN_SET;
    this.leaves = this.previous;
    this.previous = leaves;
    this.previousCount = count;
    this.count = 0;
    this.gained = false;
    this.insideWall = false;
    this.view = view;
  }

  add(leaf: number): void {
    if (this.has(leaf)) return;
    if (this.count === this.leaves.length) this.leaves = grown(this.leaves);
    this.gained ||= this.states[leaf] !== WAS_IN_SET;
    this.states[leaf] = IN_SET;
    this.leaves[this.count++] = leaf;
  }

  end(): void {
    const { previous, previousCount, states } = this;
    for (let at = 0; at < previousCount; at++) states[previous[at]] &= IN_SET;
    if (this.gained || this.count !== previousCount) this.version++;
  }
}

/** Past every plane of any tree, and within 32 bits. */
const FAR_ENOUGH = 2 ** 28;
