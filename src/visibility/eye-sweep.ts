import { W } from '../voxels/axis-roles.js';
import { BRICK_SIZE, type BitGrid, type GridNode } from '../voxels/bit-grid.js';
import { EyeBeam, MASK_SIZE, SLACK, WHOLE } from './eye-beam.js';
import { startsInWall } from './near-plane.js';
import { SlabReader } from './slab-reader.js';
import type { SweptVolume } from './swept-volume.js';
import { OrientedView } from './oriented-view.js';
import type { View } from './view.js';

// A beam that meets an obstacle is split while it is wider than `WIDTH` voxels plus an angle. The angle grows with
// the work done so far, so a view that costs much gets coarser instead of slower.
const WIDTH = 10;
const FINEST_ANGLE = 0.04;
const COARSEST_ANGLE = 0.125;
/** At this much work the angle is at its coarsest, and beams stop keeping masks. */
const BUDGET = 200_000;
/** Only a vast cloud of specks costs this much. */
const WORK_LIMIT = 8 * BUDGET;
/** The least width that a beam is split to once the budget is spent. */
const COARSE_WIDTH = 12;
const MAX_SPLITS = 200;
/** After this many slabs with nothing opaque, a beam asks the octree how far it can leap. */
const CLEAR_SLABS = 8;

/** What becomes of the two parts of a beam that is split. */
type Split = 'mask' | 'halves' | 'halvesAtNearPlane' | 'halvesInWall';

/** Finds the space that one view sees, by sweeping beams of its rays through the opaque voxels. */
export class EyeSweep {
  private readonly reader: SlabReader;
  private readonly view = new OrientedView();
  /** The beam that is being traced at each depth of splitting. */
  private readonly beams = [new EyeBeam()];
  private readonly box = new Float64Array(6);
  private readonly widened = new Float64Array(4);
  private into!: SweptVolume;

  /** Past `workLimit`, a beam keeps all that lies ahead of it. */
  constructor(
    private readonly grid: BitGrid,
    private readonly workLimit = WORK_LIMIT,
  ) {
    this.reader = new SlabReader(grid);
  }

  /** Grows with the time that the last sweep took, and is the same on every machine. */
  get work(): number {
    return this.reader.work;
  }

  run(view: View, into: SweptVolume): void {
    const { reader } = this;
    const [beam] = this.beams;
    this.into = into;
    into.begin(startsInWall(view, this.grid));
    reader.work = 0;
    if (!this.view.take(view, into.base)) return;
    into.isSwept = true;
    for (let orientation = 0; orientation < 24; orientation++) {
      if (!this.view.orient(orientation, beam.bounds)) continue;
      reader.orient(orientation, into.base);
      beam.rays = this.view.describe(into.addTree());
      beam.isFull = true;
      beam.slab = Math.floor(beam.rays.eye[W]) | 0;
      if (view.orthographic || into.insideWall) this.leaveNearPlane(0);
      else this.trace(0, beam.slab);
    }
    reader.release();
  }

  /** Starts a beam at the near plane. The GPU clips away what lies before that plane, so it must not block the beam. */
  private leaveNearPlane(depth: number): void {
    const { view, into } = this;
    const beam = this.beams[depth];
    const from = (beam.slab = view.nearPlaneSlab(beam.bounds, false));
    if (from >= view.lastSlab) return;
    const past = Math.min(view.nearPlaneSlab(beam.bounds, true) + 1, view.lastSlab);
    beam.measure();
    const meetsWall = this.firstContact(beam, past, -SLACK) < past;
    const isLong = past - from > this.widthLimit(beam) && beam.fansOutBy(this.angle);
    if (meetsWall && this.maySplit(depth) && (isLong || this.isTooWide(beam))) {
      const first = into.length;
      into.add(beam.bounds, from, from);
      return this.split(depth, first, beam.widerRole, 'halvesAtNearPlane');
    }
    beam.slab = past;
    if (meetsWall && into.insideWall) this.leaveWall(depth, from);
    else this.trace(depth, from);
  }

  /**
   * A ray that starts inside a wall meets no front face until it has come out. Here the mask follows those rays through
   * the opaque voxels, and nothing blocks the beam until the mask is empty.
   */
  private leaveWall(depth: number, from: number): void {
    const { reader, into } = this;
    const { rows } = reader;
    const beam = this.beams[depth];
    const first = into.length;
    for (; beam.slab < this.view.lastSlab && reader.work < this.workLimit; beam.slab++) {
      beam.measure();
      let mustSplit = Math.max(beam.width, beam.height) > MASK_SIZE;
      if (!mustSplit) {
        reader.read(beam.u, beam.v, beam.slab, beam.width, beam.height);
        for (let row = 0; row < beam.height; row++) rows[row] = ~rows[row];
        if (!beam.enter(rows)) break;
        mustSplit = !beam.fillsEntry && (this.isTooWide(beam) || beam.fansOutBy(COARSEST_ANGLE));
      }
      if (mustSplit) {
        into.add(beam.bounds, from, beam.slab);
        return this.split(depth, first, beam.widerRole, 'halvesInWall');
      }
      beam.spread(rows);
    }
    beam.isFull = true;
    this.trace(depth, from);
  }

  /** Runs a beam to its end, and logs what it passes. It has met nothing since slab `openFrom`. */
  private trace(depth: number, openFrom: number): void {
    const { reader, into } = this;
    const { lastSlab } = this.view;
    const beam = this.beams[depth];
    const first = into.length;
    let clearSlabs = 0;
    while (beam.slab < lastSlab && reader.work < this.workLimit) {
      beam.measure();
      const { slab } = beam;
      const isWide = Math.max(beam.width, beam.height) > (reader.work < BUDGET ? MASK_SIZE : 0);
      if (isWide || clearSlabs === CLEAR_SLABS) {
        clearSlabs = 0;
        beam.isFull = true;
        beam.slab = this.firstContact(beam, lastSlab, SLACK);
        if (beam.slab > slab) continue;
      }
      if (isWide && this.maySplit(depth) && this.isTooWide(beam)) {
        into.add(beam.bounds, openFrom, slab);
        return this.split(depth, first, beam.widerRole, 'halves');
      }
      if (isWide) {
        if (!this.traceCoarsely(beam, openFrom)) return into.closeChain(first, into.length);
        openFrom = beam.slab;
        continue;
      }
      const isClear = reader.read(beam.u, beam.v, slab, beam.width, beam.height) === 0;
      clearSlabs = isClear ? clearSlabs + 1 : 0;
      if (isClear && beam.isFull) {
        beam.slab++;
        continue;
      }
      if (openFrom < slab) into.add(beam.bounds, openFrom, slab);
      if (!beam.enter(reader.rows) || !beam.narrowToMask()) return into.closeChain(first, into.length);
      const role = this.maySplit(depth) ? beam.chooseSplit(this.widthLimit(beam)) : WHOLE;
      if (role !== WHOLE) {
        if (into.length === first) into.add(beam.bounds, slab, slab);
        return this.split(depth, first, role, 'mask');
      }
      beam.isFull = isClear && beam.isRectangle;
      if (!beam.isFull) {
        beam.spread(reader.rows);
        into.add(beam.bounds, slab, slab + 1);
        into.setVoxels(beam.u, beam.v, beam.mask, beam.height);
      }
      openFrom = beam.isFull ? slab : slab + 1;
      beam.slab++;
    }
    into.add(beam.bounds, openFrom, beam.slab);
    if (beam.slab < lastSlab || this.view.isEndless) into.leaveOpen();
    into.closeChain(first, into.length);
  }

  /** Traces the two parts of a beam, as the children of the segments from `first` on. */
  private split(depth: number, first: number, role: number, kind: Split): void {
    const whole = this.beams[depth];
    const part = (this.beams[depth + 1] ??= new EyeBeam());
    const end = this.into.length;
    for (let side = 0; side < 2; side++) {
      if (kind === 'mask') part.takePart(whole, role, side === 1);
      else part.takeHalf(whole, role, side === 1);
      if (!this.view.clip(part.bounds)) continue;
      if (kind === 'halvesAtNearPlane') this.leaveNearPlane(depth + 1);
      else if (kind === 'halvesInWall') this.leaveWall(depth + 1, part.slab);
      else this.trace(depth + 1, part.slab);
    }
    this.into.closeChain(first, end);
  }

  /** Takes a beam without a mask through a brick's length of slabs, and returns whether any of its rays are left. */
  private traceCoarsely(beam: EyeBeam, openFrom: number): boolean {
    const { reader, widened, into } = this;
    const end = Math.min(beam.slab + BRICK_SIZE, this.view.lastSlab);
    let isAlive = true;
    for (let edge = 0; edge < 4; edge++)
      widened[edge] = Math.max(beam.bounds[edge] + (edge < 2 ? -SLACK : SLACK), beam.rays.spread ? 0 : -Infinity);
    // A beam cannot be trimmed at the eye, where what lies before the slab is behind it.
    if (beam.slab <= beam.rays.eye[W] && beam.rays.spread === 1) beam.slab++;
    while (beam.slab < end && (isAlive = !beam.hasBlockedCorner(reader) || beam.trim(reader))) beam.slab++;
    into.add(widened, openFrom, beam.slab);
    return isAlive;
  }

  private get angle(): number {
    const { work } = this.reader;
    return FINEST_ANGLE + (COARSEST_ANGLE - FINEST_ANGLE) * (work < BUDGET ? work / BUDGET : 1);
  }

  private widthLimit({ slab, rays }: EyeBeam): number {
    const distance = rays.spread === 1 ? slab + 1 - rays.eye[W] : rays.size;
    return ((this.reader.work < BUDGET ? WIDTH : COARSE_WIDTH) + this.angle * distance) | 0;
  }

  private isTooWide(beam: EyeBeam): boolean {
    return Math.max(beam.width, beam.height) > this.widthLimit(beam);
  }

  private maySplit(depth: number): boolean {
    return depth < MAX_SPLITS && this.reader.work < this.workLimit;
  }

  /** The first slab, from the beam's own up to `limit`, in which it may pass deeper than `inset` into an opaque voxel. */
  private firstContact(
    beam: EyeBeam,
    limit: number,
    inset: number,
    node: GridNode | undefined = this.grid.root,
  ): number {
    if (!node) return limit;
    const { box } = this;
    const { base } = this.into;
    const { rays } = beam;
    box[0] = node.minX - base[0] + inset;
    box[1] = node.minY - base[1] + inset;
    box[2] = node.minZ - base[2] + inset;
    box[3] = node.maxX - base[0] - inset;
    box[4] = node.maxY - base[1] - inset;
    box[5] = node.maxZ - base[2] - inset;
    rays.setBox(box);
    rays.enter = Math.max(beam.slab - rays.eye[W], rays.spread === 1 ? 0 : -Infinity);
    rays.exit = limit - rays.eye[W];
    this.reader.work += 4;
    if (!rays.clipToBox(beam.bounds, 0)) return limit;
    if (node.size === BRICK_SIZE) return Math.max(beam.slab, Math.floor(rays.enter + rays.eye[W]) | 0);
    for (let index = 0; index < 8 && limit > beam.slab; index++) {
      const child = node.children[index ^ this.view.nearestOctant];
      if (child) limit = this.firstContact(beam, limit, inset, child);
    }
    return limit;
  }
}
