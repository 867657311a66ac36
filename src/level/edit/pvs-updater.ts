import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { Quality } from '../../leaves/quality.js';
import { PvsSweep } from '../../visibility/pvs.js';
import { uniteRows } from '../../visibility/rows.js';
import type { Box } from '../../voxels/box.js';
import type { OpacityGrid } from '../../voxels/opacity-grid.js';

/** Each leaf's PVS, where it is known. The first outside leaf stands for all outside leaves. */
export interface PvsTable {
  get(leaf: number): Int32Array | undefined;
  set(leaf: number, pvs: Int32Array): void;
}

/** Two sets of leaves, on opposite sides of a changed box. A line of sight through the box may join any two of them. */
export type LeafPair = [ahead: Int32Array, behind: Int32Array];

/**
 * Updates the PVS after voxels or leaves have changed, for a running level and for a draft alike. The PVS is first
 * widened, so that nothing is missed, and the dirty leaves are then recomputed one at a time.
 *
 * Invariant: if two leaves have a PVS in the table and see each other, each is in the PVS of the other.
 */
export class PvsUpdater {
  readonly sweep: PvsSweep;
  /** The leaves that got their first PVS from this tree, which therefore already holds every leaf that they see. */
  private readonly complete = new Set<number>();

  constructor(
    grid: OpacityGrid,
    private readonly tree: LeafTree,
    quality: Quality,
    private readonly table: PvsTable,
  ) {
    this.sweep = new PvsSweep(grid, tree, quality);
  }

  /** Finds the leaves that lines through the boxes can join. Leaves that are not in `reach` are left out. */
  pairsThrough(boxes: readonly Box[], reach?: ReadonlySet<number>): LeafPair[] {
    const near = (leaves: Int32Array): Int32Array => (reach ? leaves.filter((leaf) => reach.has(leaf)) : leaves);
    return boxes.flatMap((box) => this.sweep.through(box)).map(([ahead, behind]) => [near(ahead), near(behind)]);
  }

  /** Makes the two sides of each pair see each other. Returns the leaves whose PVS grew, which are now dirty. */
  widen(pairs: readonly LeafPair[]): number[] {
    const grown = new Set<number>();
    for (const [ahead, behind] of pairs) {
      for (const leaf of this.owners(ahead)) if (this.add(leaf, behind)) grown.add(leaf);
      for (const leaf of this.owners(behind)) if (this.add(leaf, ahead)) grown.add(leaf);
    }
    return [...grown];
  }

  /** Returns the leaves to recompute when the lines between pairs may be blocked: one end of each line is enough. */
  endsOf(pairs: readonly LeafPair[]): number[] {
    const ends = pairs.flatMap((pair) => {
      const [ahead, behind] = pair.map((leaves) => this.owners(leaves));
      // The outside is never recomputed, so a line to it is checked from its other end.
      const [near, far] = ahead.length < behind.length ? [ahead, behind] : [behind, ahead];
      return near.includes(this.tree.firstOutside) ? [...near, ...far] : near;
    });
    return [...new Set(ends)];
  }

  /** Sweeps a leaf. Visibility is mutual, so the leaves that it has gained or lost are updated too. */
  recompute(leaf: number): void {
    const { table } = this;
    const [old, swept] = [table.get(leaf), this.sweep.row(leaf)];
    if (!old) {
      table.set(leaf, swept);
      this.complete.add(leaf);
      for (const other of this.owners(swept)) if (!this.complete.has(other)) this.add(other, Int32Array.of(leaf));
      return;
    }
    const seen = new Set(swept);
    for (const other of this.owners(old.filter((one) => !seen.has(one)))) this.keep(other, (one) => one !== leaf);
    this.keep(leaf, (one) => seen.has(one));
  }

  /** Returns whether the leaf has a PVS that grew. */
  private add(leaf: number, others: Int32Array): boolean {
    const old = this.table.get(leaf);
    const pvs = old && uniteRows(old, others);
    if (!pvs || pvs.length === old.length) return false;
    this.table.set(leaf, pvs);
    return true;
  }

  private keep(leaf: number, test: (other: number) => boolean): void {
    const old = this.table.get(leaf);
    const pvs = old?.filter(test);
    if (pvs && pvs.length < old!.length) this.table.set(leaf, pvs);
  }

  /** Leaves out the outside leaves that have no entry of their own in the table. */
  private owners(leaves: Int32Array): number[] {
    return Array.from(leaves).filter((leaf) => leaf <= this.tree.firstOutside);
  }
}
