import type { LeafTree } from '../leaves/leaf-tree.js';
import type { Quality } from '../leaves/quality.js';
import { type Box, growBox, intersectBox, isEmptyBox } from '../voxels/box.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { Orientation, U, V, W } from '../voxels/orientation.js';
import { Beam } from './beam.js';
import { LeafFinder } from './leaf-finder.js';
import { LINE_SET_NUMBERS } from './line-set.js';
import { findOpenings } from './openings.js';

export const EFFORTS: Record<Quality, { beams: number; thin: number; work: number }> = {
  draft: { beams: 1, thin: 1, work: 1e6 },
  normal: { beams: 16, thin: 1, work: 1e6 },
  fine: { beams: 64, thin: 1, work: 1e6 },
};

const LOOK_AHEAD_WORK = 4000;

/** Finds what leaves can see. A row is the ascending indices of the leaves in a PVS, the leaf's own among them. */
export class PvsSweep {
  private readonly tree: LeafTree;
  private readonly orientations: Orientation[];
  readonly beam: Beam;
  private readonly finder: LeafFinder;
  private readonly effort: (typeof EFFORTS)[Quality];
  private found: number[] = [];
  private readonly stack = new Float64Array(64 * 2 * LINE_SET_NUMBERS);
  private readonly target = new Float64Array(6);
  private mayHalve = false;
  private workLimit = 0;

  constructor(grid: OpacityGrid, tree: LeafTree, quality: Quality) {
    this.tree = tree;
    this.orientations = Orientation.all(grid);
    this.beam = new Beam(this.orientations[0]);
    this.finder = new LeafFinder(tree, this.beam, (leaf) => this.mayHalve || this.accept(leaf));
    this.finder.wanted.fill(1);
    this.effort = EFFORTS[quality];
  }

  /** What a leaf sees in half of the directions. The other leaves' halves hold the rest: see `symmetricRows`. */
  forward(leaf: number): Int32Array {
    return this.sweepLeaf(leaf, false);
  }

  /** All that a leaf sees. An outside leaf's row is the union of this over all outside leaves. */
  row(leaf: number): Int32Array {
    return this.sweepLeaf(leaf, true);
  }

  /** Pairs of sets of leaves. Any two leaves joined by a line through the box are in the two sets of some pair. */
  through(box: Box): [Int32Array, Int32Array][] {
    const opened = intersectBox(box, growBox(this.tree.inner, 1));
    if (isEmptyBox(opened)) return [];
    const own = this.tree.leavesIn(opened);
    const sides = this.orientations.map((orientation) => {
      for (const leaf of own) this.accept(leaf);
      this.sweep(orientation, opened, opened);
      return this.takeFound();
    });
    return sides.flatMap((side, index) => (index & 4 ? [] : [[side, sides[index ^ 7]]]));
  }

  private sweepLeaf(leaf: number, bothWays: boolean): Int32Array {
    const { tree, orientations } = this;
    this.accept(leaf);
    for (const { side, face, voxels } of findOpenings(orientations, tree.box(leaf), leaf >= tree.firstOutside))
      for (const orientation of orientations) {
        const leaves = orientation.signs[orientation.roles[side >> 1]] === (side & 1 ? 1 : -1);
        if (leaves && (bothWays || orientation.signs[W] > 0)) this.sweep(orientation, face, voxels);
      }
    return this.takeFound();
  }

  private sweep(orientation: Orientation, through: Box, voxels: Box): void {
    const { beam, target } = this;
    beam.orientation = orientation;
    orientation.fromBox(voxels, beam.source);
    orientation.fromBox(through, target);
    beam.u.setThrough(target[U], target[U + 3], target[W], target[W + 3]);
    beam.v.setThrough(target[V], target[V + 3], target[W], target[W + 3]);
    this.workLimit = beam.work + this.effort.work;
    this.trace(0, this.effort.beams, 0);
  }

  private trace(from: number, budget: number, depth: number): number {
    const { beam, finder } = this;
    let lookAheadAt = beam.work + LOOK_AHEAD_WORK;
    this.mayHalve = budget >= 3;
    for (beam.rewind(); beam.isAlive; beam.narrow(0)) {
      const { slab } = beam;
      if (beam.work > lookAheadAt) {
        const spent = beam.work > this.workLimit;
        if (!finder.searchAhead(Math.max(from, slab), spent ? this.accept : stop)) break;
        lookAheadAt = beam.work + LOOK_AHEAD_WORK;
      }
      beam.step();
      if (slab < from || !finder.searchStep()) continue;
      const spent = this.halve(slab, budget - 1, depth);
      if (spent > 0) return 1 + spent;
      this.mayHalve = false;
      finder.searchStep();
      this.mayHalve = true;
      beam.u.project(slab + 1);
      beam.v.project(slab + 1);
    }
    return 1;
  }

  private halve(slab: number, budget: number, depth: number): number {
    const { beam, stack } = this;
    const near = beam.source[W];
    let lines = beam.u;
    let at = near;
    let width = 0;
    for (let end = 0; end < 4; end++) {
      const candidate = end & 1 ? beam.v : beam.u;
      const w = end & 2 ? slab + 1 : near;
      const candidateWidth = candidate.widthAt(w);
      if (candidateWidth <= width) continue;
      lines = candidate;
      at = w;
      width = candidateWidth;
    }
    if (width <= this.effort.thin) return 0;
    lines.project(at);
    const middle = (lines.low + lines.high) / 2;
    const saved = 2 * depth * LINE_SET_NUMBERS;
    beam.u.save(stack, saved);
    beam.v.save(stack, saved + LINE_SET_NUMBERS);
    lines.clip(at, middle, -1);
    const spent = this.trace(slab, budget >> 1, depth + 1);
    beam.u.restore(stack, saved);
    beam.v.restore(stack, saved + LINE_SET_NUMBERS);
    lines.clip(at, middle, 1);
    return spent + this.trace(slab, budget - spent, depth + 1);
  }

  private readonly accept = (leaf: number): false => {
    const { wanted } = this.finder;
    const index = Math.min(leaf, this.tree.firstOutside);
    if (wanted[index] === 1) this.found.push(index);
    wanted[index] = 0;
    return false;
  };

  private takeFound(): Int32Array {
    const { found, tree } = this;
    const { wanted } = this.finder;
    const seesOutside = wanted[tree.firstOutside] === 0;
    for (const leaf of found) wanted[leaf] = 1;
    if (seesOutside) for (let leaf = tree.firstOutside + 1; leaf < tree.count; leaf++) found.push(leaf);
    this.found = [];
    return Int32Array.from(found).sort();
  }
}

const stop = (): true => true;

/** Whole rows from every leaf's `forward` half: a sees b where b sees a. The outside leaves share one row. */
export function symmetricRows(forward: Int32Array[], { count, firstOutside }: LeafTree): Int32Array[] {
  // First who sees each leaf, as one list with offsets, where the first outside leaf stands for them all.
  const starts = new Int32Array(count + 2);
  for (const half of forward) for (let at = 0; at < half.length; at++) starts[half[at] + 2]++;
  for (let leaf = 2; leaf < starts.length; leaf++) starts[leaf] += starts[leaf - 1];
  const seers = new Int32Array(starts[count + 1]);
  forward.forEach((half, leaf) => {
    for (let at = 0; at < half.length; at++) seers[starts[half[at] + 1]++] = leaf;
  });
  const seersOf = (leaf: number): Int32Array => seers.subarray(starts[leaf], starts[leaf + 1]);
  const outside = Int32Array.from({ length: count - firstOutside }, (_, index) => firstOutside + index);
  const outsideRow = forward.slice(firstOutside).reduce(uniteRows, seersOf(firstOutside));
  return forward.map((half, leaf) => {
    if (leaf >= firstOutside) return outsideRow;
    const row = uniteRows(half, seersOf(leaf));
    return row[row.length - 1] >= firstOutside ? uniteRows(row, outside) : row;
  });
}

export function uniteRows(a: Int32Array, b: Int32Array): Int32Array {
  const union = new Int32Array(a.length + b.length);
  let length = 0;
  let i = 0;
  let j = 0;
  while (i < a.length && j < b.length) {
    const next = Math.min(a[i], b[j]);
    if (a[i] === next) i++;
    if (b[j] === next) j++;
    union[length++] = next;
  }
  while (i < a.length) union[length++] = a[i++];
  while (j < b.length) union[length++] = b[j++];
  return union.slice(0, length);
}
