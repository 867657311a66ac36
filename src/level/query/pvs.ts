import type { LeafTree } from '../../leaves/leaf-tree.js';
import { type Box, growBox } from '../../voxels/box.js';
import type { LevelState } from '../level-state.js';
import { type Place, toBox } from './places.js';

/** A point or box this near to a leaf counts as in it, so a border belongs to both sides. */
const TOUCHING = 1e-6;

const around = (place: Place): Box => growBox(toBox(place), TOUCHING);

/** The leaves that may be seen from a place, with every door open. It does not follow later edits. */
export class Pvs {
  readonly leaves: ReadonlySet<number>;
  private readonly tree: LeafTree;
  private readonly has = (leaf: number): boolean => this.leaves.has(leaf);

  /** @internal */
  static async from({ tree, pvs }: LevelState, place: Place): Promise<Pvs> {
    return new Pvs(tree, await pvs.union(tree.leavesIn(around(place))));
  }

  private constructor(tree: LeafTree, leaves: number[]) {
    this.tree = tree;
    this.leaves = new Set(leaves);
  }

  /** Returns false only if no part of the target can be seen. */
  maySee(target: Place): boolean {
    const { min, max } = around(target);
    return this.tree.someLeafIn([min[0], min[1], min[2], max[0], max[1], max[2]], this.has);
  }
}
