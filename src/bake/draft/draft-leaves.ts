import type { LeafTree } from '../../leaves/leaf-tree.js';
import { PvsUpdater } from '../../level/edit/pvs-updater.js';
import type { AuthoredLeaf } from '../../pack/content.js';
import { chooseLeaves } from '../../visibility/choose-leaves.js';
import { findSightline } from '../../visibility/sightline.js';
import { type Box, type Vec3, unionBox } from '../../voxels/box.js';
import { occluderTable } from '../../voxels/materials.js';
import { OpacityGrid } from '../../voxels/opacity-grid.js';
import { type ModelChange, applyChange, emptyModel } from './model-change.js';

/** Where leaves and doors are. They can make the level larger than its voxels. */
export interface Layout {
  leaves: AuthoredLeaf[];
  doors: Box[];
}

const QUALITY = 'normal';

/** When more chunks than this change at once, every PVS is computed afresh. */
const MOST_CHANGED_CHUNKS = 16;

/** For each leaf of one tree, the leaf of another tree that has the same box, or -1. */
export function matchLeaves(from: LeafTree, to: LeafTree): Int32Array {
  const byBox = new Map(Array.from({ length: to.count }, (_, leaf) => [to.edges(leaf).join(), leaf]));
  return new Int32Array(from.count).map((_, leaf) => byBox.get(from.edges(leaf).join()) ?? -1);
}

/** Partitions a model that is being edited as a bake would, and keeps the PVS of the leaves inside it up to date. */
export class DraftLeaves {
  tree!: LeafTree;
  private readonly model = emptyModel();
  private bounds!: Box;
  private grid: OpacityGrid | undefined;
  private updater!: PvsUpdater;
  private table = new Map<number, Int32Array>();
  /** The leaves whose PVS is unknown, or may hold too much. */
  private dirty = new Set<number>();

  get left(): number {
    return this.dirty.size;
  }

  update(change: ModelChange | undefined, { leaves, doors }: Layout): void {
    const oldOccluders = occluderTable(this.model.materials);
    if (change) applyChange(this.model, change);
    if (change?.chunks.size) this.bounds = this.model.voxels.measure().bounds;
    const occluders = occluderTable(this.model.materials);
    const inner = [...leaves, ...doors].reduce(unionBox, this.bounds);
    const keepsGrid =
      occluders.join() === oldOccluders.join() &&
      JSON.stringify(inner) === JSON.stringify(this.grid?.inner) &&
      (change?.chunks.size ?? 0) <= MOST_CHANGED_CHUNKS;
    if (!keepsGrid) {
      this.grid = OpacityGrid.fromVoxels(this.model.voxels, occluders, inner);
      this.table.clear();
    } else if (change) this.changeVoxels(this.grid!, change, occluders);
    this.changeTree(chooseLeaves(this.grid!, { authored: leaves, quality: QUALITY }));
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

  sightline(from: number, to: number): [Vec3, Vec3] | undefined {
    return findSightline(this.grid!, this.tree, from, to);
  }

  /** A box may have been both dug and built in, so the lines through it are found with all of it open. */
  private changeVoxels(grid: OpacityGrid, { chunks, boxes }: ModelChange, occluders: Uint8Array): void {
    const { updater } = this;
    for (const box of boxes) grid.fill(box, false);
    const pairs = updater.pairsThrough(boxes);
    for (const leaf of [...updater.widen(pairs), ...updater.endsOf(pairs)]) this.dirty.add(leaf);
    for (const [key, chunk] of chunks) grid.setChunk(key, chunk, occluders);
  }

  /** Whether two boxes see each other depends only on the voxels, so a leaf that keeps its box keeps its PVS. */
  private changeTree(tree: LeafTree): void {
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
    Object.assign(this, { tree, table, dirty, updater: new PvsUpdater(this.grid!, tree, QUALITY, table) });
  }
}
