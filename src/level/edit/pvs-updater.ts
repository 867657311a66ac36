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
  /** A flag for each leaf, all clear between calls. */
  private readonly marks: Uint8Array;

  constructor(
    grid: OpacityGrid,
    private readonly tree: LeafTree,
    quality: Quality,
    private readonly table: PvsTable,
    workLimit?: number,
  ) {
    this.sweep = new PvsSweep(grid, tree, quality, workLimit);
    this.marks = new Uint8Array(tree.count);
  }

  /** Finds the leaves that lines through the boxes can join. Leaves that are not in `reach` are left out. */
  pairsThrough(boxes: readonly Box[], reach?: ReadonlySet<number>): LeafPair[] {
    const near = (leaves: Int32Array): Int32Array => (reach ? leaves.filter((leaf) => reach.has(leaf)) : leaves);
    return boxes.flatMap((box) => this.sweep.through(box)).map(([ahead, behind]) => [near(ahead), near(behind)]);
  }

  /** Makes the two sides of each pair see each other. Returns the leaves whose PVS grew, which are now dirty. */
  widen(pairs: readonly LeafPair[]): number[] {
    const gains = new Map<number, Int32Array[]>();
    const gain = (leaves: Int32Array, others: Int32Array): void => {
      for (const leaf of this.owners(leaves)) if (!gains.get(leaf)?.push(others)) gains.set(leaf, [others]);
    };
    for (const [ahead, behind] of pairs) {
      gain(ahead, behind);
      gain(behind, ahead);
    }
    return [...gains.keys()].filter((leaf) => this.add(leaf, gains.get(leaf)!));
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
      for (const other of this.owners(swept)) if (!this.complete.has(other)) this.add(other, [Int32Array.of(leaf)]);
      return;
    }
    const seen = new Set(swept);
    for (const other of this.owners(old.filter((one) => !seen.has(one)))) this.keep(other, (one) => one !== leaf);
    this.keep(leaf, (one) => seen.has(one));
  }

  /** Returns whether the leaf has a PVS that grew. */
  private add(leaf: number, sets: Int32Array[]): boolean {
    const { table, marks } = this;
    const old = table.get(leaf);
    if (!old) return false;
    const gained: number[] = [];
    for (const other of old) marks[other] = 1;
    for (const others of sets)
      for (const other of others) {
        if (marks[other] === 0) gained.push(other);
        marks[other] = 1;
      }
    const pvs = gained.length > 0 ? uniteRows(old, Int32Array.from(gained).sort()) : old;
    for (const other of pvs) marks[other] = 0;
    if (pvs !== old) table.set(leaf, pvs);
    return pvs !== old;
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
