import { CELL, type LeafTree, boxAt, resetToRoot, walkNodes } from '../leaves/leaf-tree.js';
import { boxSize } from '../voxels/box.js';
import { grown } from '../voxels/grown.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { EyeSweep } from './eye-sweep.js';
import { holdsRayStart, startsInWall } from './near-plane.js';
import type { View } from './view.js';
import type { VisibleSet } from './visible-set.js';

export const CULLING_MODES = ['off', 'frustum', 'pvs', 'full'] as const;

/** Each mode narrows the one before it; `full` adds the eye sweep. */
export type CullingMode = (typeof CULLING_MODES)[number];

/** A leaf is shrunk by this much before it is tested, because a ray that ends on its surface sees nothing in it. */
const LEAF_INSET = 1e-5;

// Where the sweep runs out of work, the PVS still culls. What is then left to hide grows with the level, so the
// sweep may work this much for each voxel of the level's longest side. The least is about a millisecond.
const WORK_PER_VOXEL = 400;
const LEAST_WORK = 90_000;

const NO_LEAVES = new Int32Array(0);

/** Chooses the leaves to draw for a view. It allocates nothing once its buffers have grown. */
export class Culler {
  private readonly sweep: EyeSweep;
  /** The box of the node that a walk of the tree is at. */
  private readonly box = new Int32Array(6);
  /** The leaves that the view starts in. The first outside leaf stands for them all. */
  private sources = new Int32Array(8);
  private sourceCount = 0;
  /** Marks the sources while they are collected, and then the leaves in their PVS. It is clear between calls. */
  private readonly marks: Uint8Array;
  /** For each node that a walk is about to enter, the first segment of the sweep that touched its parent. */
  private readonly searchFrom: Int32Array;
  private usesPvs = false;
  private view!: View;
  private into!: VisibleSet;

  /** While `pvsOf` lacks the PVS of a leaf that a view starts in, the view is culled without any PVS. */
  constructor(
    private readonly grid: OpacityGrid,
    private readonly tree: LeafTree,
    private readonly pvsOf: (leaf: number) => Int32Array | undefined,
  ) {
    this.sweep = new EyeSweep(grid, Math.max(LEAST_WORK, WORK_PER_VOXEL * Math.max(...boxSize(tree.inner))));
    this.marks = new Uint8Array(tree.count);
    this.searchFrom = new Int32Array(tree.nodes.length / 2);
  }

  cull(view: View, mode: CullingMode, into: VisibleSet): void {
    this.view = view;
    this.into = into;
    into.begin(view);
    if (mode === 'full') this.sweep.run(view, into.swept);
    into.insideWall = mode === 'full' ? into.swept.insideWall : mode === 'pvs' && startsInWall(view, this.grid);
    this.usesPvs = (mode === 'full' || mode === 'pvs') && !into.insideWall && this.findPvs();
    into.detail = mode === 'off' ? 'nothing' : mode === 'full' ? 'voxels' : this.usesPvs ? 'leaves' : 'frustum';
    if (mode === 'off') for (let leaf = 0; leaf < this.tree.count; leaf++) into.add(leaf);
    else if (this.usesPvs && mode === 'pvs') this.addPvs();
    else {
      this.markPvs(1);
      walkNodes(this.tree.nodes, resetToRoot(this.box), this.addIfSeen);
      this.markPvs(0);
    }
    into.end();
  }

  /** Returns the leaves whose PVS `cull` uses for a view. */
  sourceLeaves(view: View): number[] {
    this.view = view;
    this.findPvs();
    return Array.from(this.sources.subarray(0, this.sourceCount));
  }

  /** Collects the leaves that the view starts in, and returns whether each has its PVS. */
  private findPvs(): boolean {
    this.sourceCount = 0;
    walkNodes(this.tree.nodes, resetToRoot(this.box), this.addIfSource);
    let isComplete = true;
    for (let at = 0; at < this.sourceCount; at++) {
      this.marks[this.sources[at]] = 0;
      isComplete &&= this.pvsOf(this.sources[at]) !== undefined;
    }
    return isComplete;
  }

  private readonly addIfSource = (node: number): boolean => {
    const { nodes, firstOutside } = this.tree;
    if (!holdsRayStart(this.view, this.box)) return false;
    if (nodes[2 * node] !== CELL) return true;
    const leaf = Math.min(nodes[2 * node + 1], firstOutside);
    if (this.sourceCount === this.sources.length) this.sources = grown(this.sources);
    if (this.marks[leaf] === 0) this.sources[this.sourceCount++] = leaf;
    this.marks[leaf] = 1;
    return false;
  };

  private markPvs(mark: number): void {
    for (let source = 0; this.usesPvs && source < this.sourceCount; source++) {
      const pvs = this.pvsOf(this.sources[source]) ?? NO_LEAVES;
      for (let at = 0; at < pvs.length; at++) this.marks[pvs[at]] = mark;
    }
  }

  private addPvs(): void {
    const { view, into, tree } = this;
    for (let source = 0; source < this.sourceCount; source++) {
      const pvs = this.pvsOf(this.sources[source]) ?? NO_LEAVES;
      for (let at = 0; at < pvs.length; at++) if (view.meets(tree.boxesOf(pvs[at]), boxAt(pvs[at]))) into.add(pvs[at]);
    }
  }

  private readonly addIfSeen = (node: number): boolean => {
    const { box, into, searchFrom } = this;
    const { nodes } = this.tree;
    const leaf = nodes[2 * node] === CELL ? nodes[2 * node + 1] : -1;
    if (leaf >= 0 && this.usesPvs && this.marks[leaf] === 0) return false;
    if (!this.view.meets(box, 0)) return false;
    if (into.detail === 'voxels') {
      const at = into.swept.firstTouch(box[0], box[1], box[2], box[3], box[4], box[5], -LEAF_INSET, searchFrom[node]);
      if (at < 0) return false;
      if (leaf < 0) searchFrom[node + 1] = searchFrom[nodes[2 * node] >> 2] = at;
    }
    if (leaf >= 0) into.add(leaf);
    return true;
  };
}
