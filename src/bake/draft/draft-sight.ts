import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { AuthoredLeaf } from '../../pack/content.js';
import { chooseLeaves } from '../../visibility/choose-leaves.js';
import { PvsSweep } from '../../visibility/pvs.js';
import { uniteRows } from '../../visibility/rows.js';
import { findSightline } from '../../visibility/sightline.js';
import { type Box, type Vec3, growBox, unionBox } from '../../voxels/box.js';
import { occluderTable } from '../../voxels/materials.js';
import { OpacityGrid } from '../../voxels/opacity-grid.js';
import { type ModelChange, applyChange, emptyModel } from './model-change.js';

/** Where leaves and doors are. They can make the level larger than its voxels. */
export interface Layout {
  leaves: AuthoredLeaf[];
  doors: Box[];
}

const QUALITY = 'normal';

const boxKey = (tree: LeafTree, leaf: number): string => tree.edges(leaf).join();

/**
 * The leaves and rows of a level that is being edited. Whether two boxes see each other depends on the voxels alone,
 * so a leaf that keeps its box keeps its row, and learns of new leaves from theirs.
 *
 * Invariant: of two leaves that have rows and see each other, each is in the other's row or in its `late` list.
 * In those, the first outside leaf stands for them all.
 */
export class DraftSight {
  tree!: LeafTree;
  /** The leaves that have no row, the next to sweep last. */
  private unswept: number[] = [];
  private readonly model = emptyModel();
  private bounds!: Box;
  private grid: OpacityGrid | undefined;
  private sweep!: PvsSweep;
  private rows: (Int32Array | undefined)[] = [];
  /** For each leaf whose row is older than the tree, the leaves that have since been found to see it. */
  private late: (number[] | undefined)[] = [];

  get left(): number {
    return this.unswept.length;
  }

  /** Partitions as the bake would, and forgets the rows that the change may have touched. */
  update(change: ModelChange | undefined, { leaves, doors }: Layout): void {
    const oldOccluders = occluderTable(this.model.materials);
    if (change) applyChange(this.model, change);
    if (change?.chunks.size) this.bounds = this.model.voxels.measure().bounds;
    const occluders = occluderTable(this.model.materials);
    const inner = [...leaves, ...doors].reduce(unionBox, this.bounds);

    const sameOccluders = occluders.join() === oldOccluders.join();
    if (!sameOccluders) this.rows = [];
    else if (change) this.forgetSeersOf(change.boxes);
    if (this.grid && sameOccluders && JSON.stringify(inner) === JSON.stringify(this.grid.inner))
      for (const [key, chunk] of change?.chunks ?? []) this.grid.setChunk(key, chunk, occluders);
    else {
      this.grid = OpacityGrid.fromVoxels(this.model.voxels, occluders, inner);
      this.rows = [];
    }
    const tree = chooseLeaves(this.grid, { authored: leaves, quality: QUALITY });
    this.carryRowsTo(tree);
    this.sweep = new PvsSweep(this.grid, tree, QUALITY);
  }

  /** Sweeps one leaf that has no row. */
  sweepNext(): void {
    const leaf = this.unswept.pop();
    if (leaf === undefined || this.rows[leaf]) return;
    const { firstOutside } = this.tree;
    const row = (this.rows[leaf] = this.sweep.row(leaf).filter((other) => other <= firstOutside));
    for (const other of row) this.late[other]?.push(leaf);
  }

  /** The PVS of a leaf inside the level, at once, however much is still to be swept. */
  pvsOf(leaf: number): Int32Array {
    const { count, firstOutside } = this.tree;
    const row = this.rowOf(leaf);
    if (!row || (this.late[leaf] && this.left > 0)) return this.sweep.row(leaf);
    const outside = Int32Array.from({ length: count - firstOutside }, (_, index) => firstOutside + index);
    return row.at(-1) === firstOutside ? uniteRows(row, outside) : row;
  }

  /** For each inside leaf, the sum of `values` over its PVS. Every leaf must have been swept. */
  sumOverPvs(values: Float64Array): Float64Array {
    const { firstOutside } = this.tree;
    const joined = values.slice(0, firstOutside + 1);
    joined[firstOutside] = values.subarray(firstOutside).reduce((sum, value) => sum + value, 0);
    return new Float64Array(firstOutside).map((_, leaf) =>
      this.rowOf(leaf)!.reduce((sum, other) => sum + joined[other], 0),
    );
  }

  sightline(from: number, to: number): [Vec3, Vec3] | undefined {
    return findSightline(this.grid!, this.tree, from, to);
  }

  private rowOf(leaf: number): Int32Array | undefined {
    const [row, late] = [this.rows[leaf], this.late[leaf]];
    if (row && late?.length) this.rows[leaf] = uniteRows(row, Int32Array.from(late.splice(0)).sort());
    return this.rows[leaf];
  }

  /** A line that has opened or closed used to reach a voxel in or beside a changed box. */
  private forgetSeersOf(boxes: Box[]): void {
    if (this.rows.length === 0) return;
    const { tree } = this;
    const touched = new Uint8Array(tree.firstOutside + 1);
    for (const box of boxes)
      for (const leaf of tree.leavesIn(growBox(box, 1))) touched[Math.min(leaf, tree.firstOutside)] = 1;
    // Older rows do not yet tell who sees a leaf that has no row.
    if (this.unswept.some((leaf) => touched[leaf])) this.rows = [];
    this.rows = this.rows.map((_, leaf) => {
      const row = this.rowOf(leaf);
      return row?.some((other) => touched[other]) ? undefined : row;
    });
  }

  private carryRowsTo(tree: LeafTree): void {
    const old = this.tree;
    const rows = Array.from<Int32Array | undefined>({ length: tree.firstOutside });
    const isOld = new Uint8Array(tree.firstOutside);
    if (this.rows.length > 0) {
      const byBox = new Map(rows.map((_, leaf) => [boxKey(tree, leaf), leaf]));
      const moved = new Int32Array(old.firstOutside + 1).map((_, leaf) => byBox.get(boxKey(old, leaf)) ?? -1);
      moved[old.firstOutside] = tree.firstOutside;
      for (let leaf = 0; leaf < old.firstOutside; leaf++) {
        if (moved[leaf] < 0) continue;
        isOld[moved[leaf]] = 1;
        const row = this.rowOf(leaf)?.map((other) => moved[other]);
        rows[moved[leaf]] = row?.sort().slice(row.lastIndexOf(-1) + 1);
      }
    }
    this.tree = tree;
    this.rows = rows;
    this.late = rows.map((row) => row && []);
    this.unswept = [...rows.keys()].filter((leaf) => !rows[leaf]).sort((a, b) => isOld[b] - isOld[a]);
  }
}
