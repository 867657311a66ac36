import { CELL, type LeafTree, boxAt, resetToRoot, walkNodes } from '../leaves/leaf-tree.js';
import { grown } from '../voxels/grown.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { EyeSweep } from './eye-sweep.js';
import type { View } from './view.js';
import { ViewSources } from './view-sources.js';
import type { VisibleSet } from './visible-set.js';

export const CULLING_MODES = ['off', 'frustum', 'pvs', 'full'] as const;

/** Each mode narrows the one before it; `full` adds the eye sweep. */
export type CullingMode = (typeof CULLING_MODES)[number];

/** Chooses the leaves to draw for a view. It allocates nothing once its buffers have grown. */
export class Culler {
  private readonly tree: LeafTree;
  private readonly rowOf: (leaf: number) => Int32Array | undefined;
  private readonly sources: ViewSources;
  private readonly sweep: EyeSweep;
  private readonly box = new Int32Array(6);
  /** The leaves that the view starts in, as a list and as flags. */
  private starts = new Int32Array(8);
  private readonly isStart: Uint8Array;
  private startCount = 0;
  private view!: View;
  private into!: VisibleSet;

  /** Where `rowOf` has no row yet, the PVS does not narrow the result. */
  constructor(grid: OpacityGrid, tree: LeafTree, rowOf: (leaf: number) => Int32Array | undefined) {
    this.tree = tree;
    this.rowOf = rowOf;
    this.sources = new ViewSources(grid);
    this.sweep = new EyeSweep(grid, tree);
    this.isStart = new Uint8Array(tree.firstOutside + 1);
  }

  cull(view: View, mode: CullingMode, into: VisibleSet): void {
    this.view = view;
    this.into = into;
    into.begin(view);
    into.insideWall = (mode === 'pvs' || mode === 'full') && !this.findStarts(view);
    if (mode === 'off') this.addAll();
    else if (mode === 'frustum' || into.insideWall) this.addFrustum();
    else if (mode === 'pvs') this.addPvs();
    else this.addSwept();
    into.end();
  }

  /** The leaves whose rows `cull` uses for a view. */
  sourceLeaves(view: View): number[] {
    this.findStarts(view);
    return Array.from(this.starts.subarray(0, this.startCount));
  }

  /** Returns false if the view starts inside a wall. */
  private findStarts(view: View): boolean {
    const { sources, box } = this;
    const clear = sources.find(view);
    while (this.startCount > 0) this.isStart[this.starts[--this.startCount]] = 0;
    for (let source = 0; source < sources.count; source++) {
      for (let edge = 0; edge < 6; edge++) box[edge] = sources.boxes[6 * source + edge];
      this.tree.someLeafIn(box, this.addStart);
    }
    return clear;
  }

  private readonly addStart = (leaf: number): false => {
    const start = Math.min(leaf, this.tree.firstOutside);
    if (this.startCount === this.starts.length) this.starts = grown(this.starts);
    if (this.isStart[start] === 0) this.starts[this.startCount++] = start;
    this.isStart[start] = 1;
    return false;
  };

  private get hasRows(): boolean {
    for (let at = 0; at < this.startCount; at++) if (!this.rowOf(this.starts[at])) return false;
    return true;
  }

  private addAll(): void {
    this.into.detail = 'nothing';
    for (let leaf = 0; leaf < this.tree.count; leaf++) this.into.add(leaf);
  }

  private addFrustum(): void {
    this.into.detail = 'frustum';
    walkNodes(this.tree.nodes, resetToRoot(this.box), this.visitInFrustum);
  }

  private readonly visitInFrustum = (node: number): boolean => {
    const { nodes } = this.tree;
    if (!this.view.meets(this.box, 0)) return false;
    if (nodes[2 * node] === CELL) this.into.add(nodes[2 * node + 1]);
    return true;
  };

  private addPvs(): void {
    if (!this.hasRows) return this.addFrustum();
    const { view, into, tree } = this;
    into.detail = 'leaves';
    for (let start = 0; start < this.startCount; start++) {
      const row = this.rowOf(this.starts[start]) ?? NO_LEAVES;
      for (let at = 0; at < row.length; at++) if (view.meets(tree.boxesOf(row[at]), boxAt(row[at]))) into.add(row[at]);
    }
  }

  private addSwept(): void {
    const { sweep, hasRows } = this;
    this.markWanted(hasRows, 1);
    sweep.run(this.view, this.sources, this.into);
    // Rays that start outside and miss the level pass through no voxel, and may still meet what is built there.
    if (this.isStart[this.tree.firstOutside] === 1) sweep.accept(this.tree.firstOutside);
    this.markWanted(hasRows, 0);
  }

  private markWanted(hasRows: boolean, value: number): void {
    const { wanted } = this.sweep.finder;
    if (!hasRows) wanted.fill(value);
    for (let start = 0; hasRows && start < this.startCount; start++) {
      const row = this.rowOf(this.starts[start]) ?? NO_LEAVES;
      for (let at = 0; at < row.length && row[at] < wanted.length; at++) wanted[row[at]] = value;
    }
  }
}

const NO_LEAVES = new Int32Array(0);
