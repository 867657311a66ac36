import { type LeafTree, boxAt } from '../leaves/leaf-tree.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { Orientation, U, V, W } from '../voxels/orientation.js';
import { Beam } from './beam.js';
import { BeamStack } from './beam-stack.js';
import { LeafFinder } from './leaf-finder.js';
import { LineSet } from './line-set.js';
import type { View } from './view.js';
import type { ViewSources } from './view-sources.js';
import type { VisibleSet } from './visible-set.js';

// A beam is halved when it is wider than a few voxels. It may be wider far away, and once the sweep has done much
// work, so that open views get cheaper. Past the budget, the beams that are left see all that lies ahead of them.
const WIDTH = 9;
const WIDTH_PER_SLAB = 0.08;
const WORK_PER_WIDTH = 1500;
const WORK_BUDGET = 65_000;

/** A GPU moves corners by a fraction of a pixel, which can show what is only just hidden. In radians. */
const RASTER_SLACK = 1e-3;
const SNAP = 2 ** 20;

/** Finds the leaves that one view sees, by sweeping the live voxels. */
export class EyeSweep {
  readonly finder: LeafFinder;
  private readonly tree: LeafTree;
  private readonly orientations: Orientation[];
  private readonly beam: Beam;
  private readonly slopes = new LineSet();
  /** The eye, and the frustum's four sides as functions of direction, oriented. */
  private readonly eye = new Float64Array(3);
  private readonly sides = new Float64Array(12);
  private readonly stack: BeamStack;
  private readonly box = new Int32Array(6);
  private lastSlab = 0;
  private view!: View;
  private into!: VisibleSet;

  constructor(grid: OpacityGrid, tree: LeafTree) {
    this.tree = tree;
    this.orientations = Orientation.all(grid);
    this.beam = new Beam(this.orientations[0]);
    this.stack = new BeamStack(this.beam);
    this.finder = new LeafFinder(tree, this.beam, (leaf, touched) => {
      this.beam.orientation.toLevel(touched, this.box, 0);
      return (leaf === tree.firstOutside || this.view.meets(this.box, 0)) && this.accept(leaf);
    });
  }

  /** Adds to `into` those of `finder.wanted` that the view sees. */
  run(view: View, sources: ViewSources, into: VisibleSet): void {
    const { beam, orientations } = this;
    this.view = view;
    this.into = into;
    beam.work = 0;
    into.detail = 'voxels';
    for (let source = 0; source < sources.count; source++)
      for (let index = 0; index < 24; index++) {
        const orientation = orientations[index];
        beam.orientation = orientation;
        if (!(view.orthographic ? this.aimParallel(sources, source) : this.aimFromEye())) continue;
        for (let edge = 0; edge < 6; edge++) this.box[edge] = sources.boxes[6 * source + edge];
        orientation.fromLevel(this.box, beam.source);
        this.lastSlab =
          Math.min(beam.source[W + 3] + Math.min(view.range, view.depth) + 1, orientation.domain[W + 3]) | 0;
        beam.rewind();
        this.finder.reset();
        if (this.clipToDomain()) this.trace();
      }
  }

  /** Adds a leaf if the view's frustum meets it. The first outside leaf stands for them all. */
  readonly accept = (leaf: number): false => {
    const { tree, view, into } = this;
    this.finder.wanted[leaf] = 0;
    const end = leaf === tree.firstOutside ? tree.count : leaf + 1;
    for (let each = leaf; each < end; each++) if (view.meets(tree.boxesOf(each), boxAt(each))) into.add(each);
    return false;
  };

  /** Sets the beam to the rays of this orientation within the frustum, and returns whether there are any. */
  private aimFromEye(): boolean {
    const { beam, slopes, eye, sides, view } = this;
    const { orientation } = beam;
    for (let role = 0; role < 3; role++) {
      const axis = orientation.axes[role];
      eye[role] = orientation.orient(role, Math.round(view.eye[axis] * SNAP) / SNAP);
      for (let side = 0; side < 4; side++)
        sides[3 * side + role] = view.planes[4 * side + axis] * orientation.signs[role];
    }
    slopes.setSquare();
    if (!this.meetsSlopes(slopes, slopes)) return false;
    for (let at = 0; at < 12; at += 3) slopes.keep(sides, at);
    if (slopes.isEmpty) return false;
    slopes.project(0);
    slopes.measureSlopes();
    beam.u.setPencil(eye[U], eye[W], slopes.low, slopes.high);
    beam.v.setPencil(eye[V], eye[W], slopes.leastSlope, slopes.greatestSlope);
    return true;
  }

  /** Sets the beam to the rays of one tile, if they run in this orientation. */
  private aimParallel(sources: ViewSources, tile: number): boolean {
    const { beam, view } = this;
    const { axes, signs } = beam.orientation;
    const along = view.direction[axes[W]] * signs[W];
    for (let role = U; role <= V; role++) {
      const slope = (view.direction[axes[role]] * signs[role]) / along;
      // A slope of exactly 0 belongs to the unmirrored orientation alone.
      if (along <= 0 || slope < 0 || slope > 1 || (slope === 0 && signs[role] < 0)) return false;
      let low = Infinity;
      let high = -Infinity;
      for (let corner = 0; corner < 4; corner++) {
        const position = beam.orientation.orient(role, sources.tileCorner(view, tile, corner, axes[role]));
        const w = beam.orientation.orient(W, sources.tileCorner(view, tile, corner, axes[W]));
        low = Math.min(low, position - slope * w);
        high = Math.max(high, position - slope * w);
      }
      (role === U ? beam.u : beam.v).setSegment(low, slope, high, slope);
    }
    return true;
  }

  /** Drops the rays that miss the level, and returns whether any are left. */
  private clipToDomain(): boolean {
    const { beam } = this;
    const { domain } = beam.orientation;
    if (beam.slab >= this.lastSlab) return false;
    for (let role = U; role <= V; role++) {
      const lines = role === U ? beam.u : beam.v;
      lines.clip(beam.slab, domain[role + 3], -1);
      lines.clip(domain[W + 3], domain[role], 1);
    }
    return beam.isAlive;
  }

  /** Runs the beam to its end, halving it as it widens. */
  private trace(): void {
    const { beam, finder, into, view } = this;
    const { u, v } = beam;
    while (beam.isAlive && beam.slab < this.lastSlab) {
      if (beam.work > WORK_BUDGET) {
        into.detail = 'leaves';
        finder.searchAhead(beam.slab, this.accept);
        return;
      }
      const come = view.orthographic ? 0 : beam.slab + 1 - this.eye[W];
      const limit = WIDTH + WIDTH_PER_SLAB * come + beam.work / WORK_PER_WIDTH;
      const acrossU = beam.width(u, U);
      const acrossV = beam.width(v, V);
      if (Math.max(acrossU, acrossV) > limit && this.stack.hasRoom) {
        this.traceLowerHalf(acrossU > acrossV ? U : V);
        if (!this.isInFrustum()) return;
        continue;
      }
      beam.step();
      into.swept.add(beam.orientation, beam.touchedBox);
      finder.searchStep();
      beam.slack = RASTER_SLACK * come;
      if (this.stack.forkAtGap()) {
        beam.narrow();
        this.trace();
        this.stack.resumePastGap();
        beam.slack = RASTER_SLACK * come;
      }
      beam.narrow();
    }
  }

  /** Traces one half of the beam, and leaves it as the other half. */
  private traceLowerHalf(role: number): void {
    const { beam, stack } = this;
    const halved = role === U ? beam.u : beam.v;
    const w = beam.slab + 1;
    halved.project(w);
    const middle = (beam.first(halved, role) + beam.end(halved, role)) / 2;
    stack.push();
    halved.clip(w, middle, -1);
    beam.trim();
    if (this.isInFrustum()) this.trace();
    stack.pop();
    halved.clip(w, middle, 1);
    beam.trim();
  }

  private isInFrustum(): boolean {
    return this.view.orthographic || this.meetsSlopes(this.beam.u, this.beam.v);
  }

  /** Whether the frustum may hold a direction with slopes from these two sets. */
  private meetsSlopes(u: LineSet, v: LineSet): boolean {
    const { sides } = this;
    u.measureSlopes();
    v.measureSlopes();
    for (let at = 0; at < 12; at += 3) {
      const alongU = sides[at + U] * (sides[at + U] > 0 ? u.greatestSlope : u.leastSlope);
      const alongV = sides[at + V] * (sides[at + V] > 0 ? v.greatestSlope : v.leastSlope);
      if (alongU + alongV + sides[at + W] < 0) return false;
    }
    return true;
  }
}
