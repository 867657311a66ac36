import { U, V, W } from '../voxels/axis-roles.js';
import { bitLength, lowestBit } from '../voxels/bits.js';
import { Rays } from './rays.js';
import type { SlabReader } from './slab-reader.js';

/** A beam can keep a mask while it covers at most this many voxels across. */
export const MASK_SIZE = 30;

/** Rays that pass less than this far inside a voxel only graze it. This also absorbs rounding. */
const GRAZE = 1e-7;

/**
 * A GPU moves corners by a fraction of a pixel, which can show what is only just hidden. Beams therefore keep the rays
 * that miss an opening by this angle in radians, but by no more than `MAX_SLACK` voxels.
 */
export const SLACK = 1e-3;
const MAX_SLACK = 0.25;

/** Stands for no role, where a beam need not be split. */
export const WHOLE = -1;

/**
 * A rectangle of a view's rays, stepped along +w one slab at a time.
 *
 * Invariant: every ray of the rectangle that nothing has blocked enters slab `slab` through a voxel of the mask.
 */
export class EyeBeam {
  rays = new Rays();
  /** The least ray in u and in v, then the greatest: see `Rays`. */
  readonly bounds = new Float64Array(4);
  slab = 0;
  /** The mask holds every voxel that the rays enter, and so is not stored. */
  isFull = true;
  /** One word for each row of voxels, from (`u`, `v`) on. */
  readonly mask = new Int32Array(32);
  /** The voxels that the rays cover within the slab, as `measure` found them. */
  u = 0;
  v = 0;
  width = 0;
  height = 0;
  /** What `enter` found: the columns and the rows of the mask that are in use, and whether it is a rectangle. */
  private columns = 0;
  private rows = 0;
  isRectangle = true;
  /** The column or row at which `chooseSplit` would divide the mask. */
  private splitAt = 0;

  copy(other: EyeBeam): void {
    this.rays = other.rays;
    for (let index = 0; index < 4; index++) this.bounds[index] = other.bounds[index];
    this.slab = other.slab;
    this.isFull = other.isFull;
    this.u = other.u;
    this.v = other.v;
    this.height = other.isFull ? 0 : other.height;
    for (let row = 0; row < this.height; row++) this.mask[row] = other.mask[row];
  }

  /** The first voxel along a role that the rays cover at the start of a slab. */
  first(role: number, slab: number): number {
    return Math.floor(this.position(role, role, slab) + GRAZE) | 0;
  }

  /** One past the last such voxel. It is not above `first` if the rays only graze a border. */
  end(role: number, slab: number): number {
    return Math.floor(this.position(role, role + 2, slab) + (1 - GRAZE)) | 0;
  }

  private position(role: number, edge: number, slab: number): number {
    const { eye, drift, spread } = this.rays;
    const depth = slab - eye[W];
    if (spread === 0) return eye[role] + drift[role] * depth + this.bounds[edge];
    return depth > 0 ? eye[role] + this.bounds[edge] * depth : eye[role];
  }

  /** Finds the voxels that the rays cover within the slab, and moves the mask to their corner. */
  measure(): void {
    const { slab, mask } = this;
    const u = this.first(U, slab);
    const v = this.first(V, slab);
    const width = Math.max(1, this.end(U, slab + 1) - u);
    const height = Math.max(1, this.end(V, slab + 1) - v);
    if (width > MASK_SIZE || height > MASK_SIZE) this.isFull = true;
    if (!this.isFull) {
      const across = u - this.u;
      const up = v - this.v;
      for (let row = 0; row < height; row++)
        mask[row] = row + up < this.height && across < 32 ? (mask[row + up] >>> across) & ~(-1 << width) : 0;
    }
    this.u = u;
    this.v = v;
    this.width = width;
    this.height = height;
  }

  /** Drops the opaque voxels of the slab from the mask, and returns whether any voxels are left. */
  enter(opaque: Int32Array): boolean {
    const { mask, height, slab, u, v } = this;
    if (this.isFull) {
      const word = ~(-1 << Math.max(1, this.end(U, slab) - u));
      const end = Math.max(1, this.end(V, slab) - v);
      for (let row = 0; row < height; row++) mask[row] = row < end ? word : 0;
      this.isFull = false;
    }
    let columns = 0;
    let common = -1;
    let rows = 0;
    for (let row = 0; row < height; row++) {
      const word = (mask[row] &= ~opaque[row]);
      if (word === 0) continue;
      columns |= word;
      common &= word;
      rows |= 1 << row;
    }
    if (rows === 0) return false;
    this.columns = columns;
    this.rows = rows;
    this.isRectangle = common === columns && firstGap(columns) === 0 && firstGap(rows) === 0;
    return true;
  }

  /** After `enter`, narrows the rays to the box around the mask. Returns whether any are left. */
  narrowToMask(): boolean {
    const { u, v, columns, rows } = this;
    return (
      this.narrow(U, u + lowestBit(columns), u + bitLength(columns), true) &&
      this.narrow(V, v + lowestBit(rows), v + bitLength(rows), true)
    );
  }

  /** After `enter`, whether the mask holds every voxel by which the rays enter the slab. */
  get fillsEntry(): boolean {
    const { slab } = this;
    const columns = ~(-1 << Math.max(1, this.end(U, slab) - this.u));
    return (
      this.isRectangle && this.columns === columns && this.rows === ~(-1 << Math.max(1, this.end(V, slab) - this.v))
    );
  }

  /** The role in which the rays are spread wider. */
  get widerRole(): number {
    const { bounds } = this;
    return bounds[2] - bounds[0] > bounds[3] - bounds[1] ? U : V;
  }

  /** Whether the rays fan out by more than an angle. */
  fansOutBy(angle: number): boolean {
    const { bounds } = this;
    return this.rays.spread === 1 && (bounds[2] - bounds[0] > angle || bounds[3] - bounds[1] > angle);
  }

  /** Keeps the rays that enter the slab between two borders of voxels, and returns whether there are any. */
  private narrow(role: number, from: number, to: number, withSlack: boolean): boolean {
    const { bounds } = this;
    const { eye, drift, spread } = this.rays;
    const depth = this.slab - eye[W];
    const scale = spread === 0 ? 1 : depth;
    if (scale <= 0) return true;
    const centre = eye[role] + drift[role] * depth;
    const slack = withSlack ? Math.min(SLACK * (spread === 0 ? this.rays.size : depth), MAX_SLACK) : 0;
    const low = from - slack - centre;
    const high = to + slack - centre;
    if (bounds[role] * scale < low) bounds[role] = low / scale;
    if (bounds[role + 2] * scale > high) bounds[role + 2] = high / scale;
    return bounds[role] <= bounds[role + 2];
  }

  /**
   * After `enter`, returns the role in which to divide the mask, or `WHOLE`. A mask is divided where a wall parts it,
   * and also at the edge of an obstacle if it is wider than `limit`. Each part then narrows to its own opening.
   */
  chooseSplit(limit: number): number {
    const { columns, rows, mask } = this;
    if (this.isRectangle) return WHOLE;
    if ((this.splitAt = firstGap(columns)) > 0) return U;
    if ((this.splitAt = firstGap(rows)) > 0) return V;
    const across = bitLength(columns) - lowestBit(columns);
    const up = bitLength(rows) - lowestBit(rows);
    if (across <= limit && up <= limit) return WHOLE;
    let edges = 0;
    for (let row = lowestBit(rows); row < bitLength(rows); row++)
      if (across > up) edges |= mask[row] ^ (mask[row] << 1);
      else if (row > 0 && mask[row] !== mask[row - 1]) edges |= 1 << row;
    this.splitAt = middleEdge(edges, across > up ? columns : rows);
    return across > up ? U : V;
  }

  /** Becomes the lower or the upper part of a beam that `chooseSplit` divides. */
  takePart(whole: EyeBeam, role: number, upper: boolean): void {
    this.copy(whole);
    const kept = upper ? -1 << whole.splitAt : ~(-1 << whole.splitAt);
    for (let row = 0; row < this.height; row++) this.mask[row] &= role === U ? kept : -((kept >>> row) & 1);
  }

  /** Becomes the lower or the upper half of a beam's rays. */
  takeHalf(whole: EyeBeam, role: number, upper: boolean): void {
    this.copy(whole);
    this.bounds[upper ? role : role + 2] = (whole.bounds[role] + whole.bounds[role + 2]) / 2;
  }

  /**
   * After `enter`, adds to the mask the voxels that its rays can reach before they leave the slab.
   *
   *     entered ─ +u ─▶ ▢     A ray with slopes from 0 to 1 crosses at most one border in u and one in v
   *        │ +v         │ +v  within a slab. It touches only these four voxels, and reaches each of them
   *        ▼            ▼     through a face that it shares with an open one.
   *        ▢ ─── +u ──▶ ▢
   */
  spread(opaque: Int32Array): void {
    const { mask, slab } = this;
    const columns = ~(-1 << Math.max(1, this.end(U, slab + 1) - this.u));
    const height = (this.height = Math.max(1, this.end(V, slab + 1) - this.v));
    let enteredBelow = 0;
    let acrossBelow = 0;
    for (let row = 0; row < height; row++) {
      const open = ~opaque[row] & columns;
      const entered = mask[row] & open;
      const across = (entered << 1) & open;
      const up = enteredBelow & open;
      mask[row] = entered | across | up | ((acrossBelow | (up << 1)) & open);
      enteredBelow = entered;
      acrossBelow = across;
    }
  }

  /**
   * Narrows a beam that has no mask, by dropping the rows and columns at its edges that are blocked from end to end.
   * That takes a few reads however wide the beam is. Returns whether any rays are left.
   */
  trim(reader: SlabReader): boolean {
    const { slab } = this;
    let u0 = this.first(U, slab);
    let v0 = this.first(V, slab);
    let u1 = Math.max(u0 + 1, this.end(U, slab));
    let v1 = Math.max(v0 + 1, this.end(V, slab));
    while (v0 < v1 && reader.isBlocked(u0, v0, u1, v0 + 1, slab)) v0++;
    if (v0 === v1) return false;
    while (reader.isBlocked(u0, v1 - 1, u1, v1, slab)) v1--;
    while (reader.isBlocked(u0, v0, u0 + 1, v1, slab)) u0++;
    while (reader.isBlocked(u1 - 1, v0, u1, v1, slab)) u1--;
    // With slack, a sliver of the beam would pass through a slanted wall. The sweep adds it to what it logs instead.
    return this.narrow(U, u0, u1, false) && this.narrow(V, v0, v1, false);
  }

  /** Whether `trim` may drop something: each edge of the beam has one of these two corners. */
  hasBlockedCorner(reader: SlabReader): boolean {
    const { slab } = this;
    return (
      reader.isClosed(this.first(U, slab), this.first(V, slab), slab) ||
      reader.isClosed(this.end(U, slab) - 1, this.end(V, slab) - 1, slab)
    );
  }
}

/** The first clear bit that has set bits on both sides, or 0. */
function firstGap(word: number): number {
  const carried = (word + (word & -word)) | 0;
  return (carried & word) === 0 ? 0 : lowestBit(carried);
}

/** The bit of `edges` that is nearest the middle of a run of bits, and past its first. The middle if there is none. */
function middleEdge(edges: number, run: number): number {
  const middle = (lowestBit(run) + bitLength(run)) >> 1;
  const inner = edges & run & (run << 1);
  const above = inner & (-1 << middle);
  const below = inner & ~above;
  if (inner === 0) return middle;
  if (above === 0 || (below !== 0 && middle - bitLength(below) + 1 < lowestBit(above) - middle))
    return bitLength(below) - 1;
  return lowestBit(above);
}
