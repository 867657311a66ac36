import type { LeafTree } from '../leaves/leaf-tree.js';
import type { Quality } from '../leaves/quality.js';
import { type Box, growBox, intersectBox, isEmptyBox } from '../voxels/box.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { W } from '../voxels/axis-roles.js';
import { Orientation } from '../voxels/orientation.js';
import { Openings } from './openings.js';
import { RegionSweep } from './region-sweep.js';

/** Finds what leaves can see. Each result is a row, and depends only on the grid and the leaf. */
export class PvsSweep {
  private readonly tree: LeafTree;
  private readonly orientations: Orientation[];
  private readonly openings: Openings;
  private readonly region: RegionSweep;

  /** A beam that has done `workLimit` work sees all that lies ahead of it. The default suits a bake. */
  constructor(grid: OpacityGrid, tree: LeafTree, quality: Quality, workLimit?: number) {
    this.tree = tree;
    this.orientations = Orientation.all(grid);
    this.openings = new Openings(this.orientations);
    this.region = new RegionSweep(this.orientations[0], tree, quality, workLimit);
  }

  /** Grows with the time spent, and is the same on every machine. */
  get work(): number {
    return this.region.work;
  }

  /** What a leaf sees in half of the directions. The other leaves' halves hold the rest: see `symmetricRows`. */
  forward(leaf: number): Int32Array {
    return this.sweepLeaf(leaf, false);
  }

  /** All that a leaf sees. An outside leaf's row is the union of this over all outside leaves. */
  row(leaf: number): Int32Array {
    return this.sweepLeaf(leaf, true);
  }

  /** What a leaf sees through a flat box on one of its sides. Side `s` lies across axis `s >> 1`, high if `s` is odd. */
  rowThrough(leaf: number, side: number, { min, max }: Box): Int32Array {
    const { region, orientations } = this;
    orientations[0].grid.update();
    region.begin([leaf]);
    for (const orientation of orientations)
      if (orientation.signs[orientation.roles[side >> 1]] === (side & 1 ? 1 : -1))
        region.sweep(orientation, Int32Array.of(...min, ...max));
    return region.end();
  }

  /** Pairs of sets of leaves. Any two leaves joined by a line through the box are in the two sets of some pair. */
  through(box: Box): [Int32Array, Int32Array][] {
    const { tree, region } = this;
    const opened = intersectBox(box, growBox(tree.inner, 1));
    if (isEmptyBox(opened)) return [];
    this.orientations[0].grid.update();
    const own = tree.leavesIn(opened);
    const source = Int32Array.of(...opened.min, ...opened.max);
    const sets = this.orientations.map((orientation) => {
      region.begin(own);
      region.sweep(orientation, source);
      return region.end();
    });
    return sets.flatMap((set, index) => (index & 4 ? [] : [[set, sets[index ^ 7]]]));
  }

  private sweepLeaf(leaf: number, bothWays: boolean): Int32Array {
    const { region, openings } = this;
    this.orientations[0].grid.update();
    region.begin([leaf]);
    openings.find(this.tree.edges(leaf));
    for (const orientation of this.orientations) {
      if (!bothWays && orientation.signs[W] < 0) continue;
      const count = openings.gatherExits(orientation);
      for (let exit = 0; exit < count; exit++) region.sweep(orientation, openings.exits[exit]);
    }
    return region.end();
  }
}
