import type { LeafTree } from '../../leaves/leaf-tree.js';
import { PvsUpdater } from '../../level/edit/pvs-updater.js';
import type { Box } from '../../voxels/box.js';
import type { OpacityGrid } from '../../voxels/opacity-grid.js';
import { type LeafOpening, findOpenings } from './leaf-openings.js';

export const QUALITY = 'normal';

/** For each leaf of one tree, the leaf of another tree that has the same box, or -1. */
export function matchLeaves(from: LeafTree, to: LeafTree): Int32Array {
  const byBox = new Map(Array.from({ length: to.count }, (_, leaf) => [to.edges(leaf).join(), leaf]));
  return new Int32Array(from.count).map((_, leaf) => byBox.get(from.edges(leaf).join()) ?? -1);
}

/** Keeps the PVS of the leaves inside a level up to date while its grid and its tree change. */
export class DraftPvs {
  private tree!: LeafTree;
  private updater!: PvsUpdater;
  private table = new Map<number, Int32Array>();
  /** The leaves whose PVS is unknown, or may hold too much. */
  private dirty = new Set<number>();

  /** It starts from what `like` knows, whose grid must be equal to its own. Otherwise call `changeTree` first. */
  constructor(
    readonly grid: OpacityGrid,
    like?: DraftPvs,
  ) {
    if (!like) return;
    Object.assign(this, { tree: like.tree, table: like.table, dirty: like.dirty });
    this.changeTree(like.tree);
  }

  get left(): number {
    return this.dirty.size;
  }

  /** Recomputes one dirty leaf. */
  sweepNext(): void {
    const [leaf] = this.dirty;
    if (this.dirty.delete(leaf)) this.updater.recompute(leaf);
  }

  /** Returns the PVS of a leaf inside the level at once, however many leaves are dirty. */
  pvsOf(leaf: number): Int32Array {
    return (this.left === 0 && this.table.get(leaf)) || this.updater.sweep.row(leaf);
  }

  /** For each leaf inside the level, sums `values` over its PVS. No leaf may be dirty. */
  sumOverPvs(values: Float64Array): Float64Array {
    const sum = (pvs: Int32Array): number => pvs.reduce((total, other) => total + values[other], 0);
    return new Float64Array(this.tree.firstOutside).map((_, leaf) => sum(this.table.get(leaf)!));
  }

  openingsOf(leaf: number): LeafOpening[] {
    const pvs = new Set(this.pvsOf(leaf));
    return findOpenings(this.grid, this.tree.box(leaf)).map(({ side, face }) => ({
      side,
      face,
      leaves: this.updater.sweep.rowThrough(leaf, side, face).filter((other) => other !== leaf && pvs.has(other)),
    }));
  }

  /** A box may have been both dug and built in, so the lines through it are found with all of it open. `refill` then sets it. */
  changeVoxels(boxes: Box[], refill: (grid: OpacityGrid) => void): void {
    const { updater, grid } = this;
    for (const box of boxes) grid.fill(box, false);
    const pairs = updater.pairsThrough(boxes);
    for (const leaf of [...updater.widen(pairs), ...updater.endsOf(pairs)]) this.dirty.add(leaf);
    refill(grid);
  }

  /** Whether two boxes see each other depends only on the voxels, so a leaf that keeps its box keeps its PVS. */
  changeTree(tree: LeafTree): void {
    const [table, dirty] = [new Map<number, Int32Array>(), new Set<number>()];
    const moved = this.table.size > 0 ? matchLeaves(this.tree, tree) : new Int32Array();
    // All outside leaves are seen together, and their boxes change with the hull.
    const outside = Array.from({ length: tree.count - tree.firstOutside }, (_, at) => tree.firstOutside + at);
    for (const [leaf, old] of this.table) {
      if (moved[leaf] < 0) continue;
      const pvs = old.at(-1)! >= this.tree.firstOutside ? [...outside] : [];
      for (const other of old) if (other < this.tree.firstOutside && moved[other] >= 0) pvs.push(moved[other]);
      table.set(moved[leaf], Int32Array.from(pvs).sort());
      if (this.dirty.has(leaf)) dirty.add(moved[leaf]);
    }
    for (let leaf = 0; leaf < tree.firstOutside; leaf++) if (!table.has(leaf)) dirty.add(leaf);
    Object.assign(this, { tree, table, dirty, updater: new PvsUpdater(this.grid, tree, QUALITY, table) });
  }
}
