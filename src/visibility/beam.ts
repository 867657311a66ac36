import { bitLength, lowestBit, rangeBits } from '../voxels/bits.js';
import { U, V, W } from '../voxels/axis-roles.js';
import type { Orientation } from '../voxels/orientation.js';
import { LineSet } from './line-set.js';

/** Lines that pass less than this far inside a voxel only graze it. It also absorbs rounding. */
const GRAZE = 1e-9;

/**
 * The sweep itself: a set of lines, stepped along +w one slab at a time, 32 voxels an operation.
 *
 *        entered ─ +u ─▶ ▢          A line with slopes from 0 to 1 crosses at most one border in u and one in v
 *           │ +v         │ +v       within a slab, so it touches only these four voxels, and reaches each
 *           ▼            ▼          through a shared face of an open one.
 *           ▢ ─── +u ──▶ ▢
 *
 * Invariant: every unblocked line from the source is in both `u` and `v`, and enters the slab by a voxel of `mask`.
 * The shell on the low side of the domain stands for all that lies beyond it, so a source can be anywhere.
 */
export class Beam {
  readonly u = new LineSet();
  readonly v = new LineSet();
  orientation: Orientation;
  /** The voxels that lines start from. The open ones join the mask as the sweep passes them. */
  readonly source = new Int32Array(6);
  /** The slab that `step` sweeps next. */
  slab = 0;
  /** The rectangle outside which `mask` counts as empty, whatever it holds. */
  u0 = 0;
  u1 = 0;
  v0 = 0;
  v1 = 0;
  /** A bit for each voxel of a slab, at `word × rowCount + v`. */
  readonly mask: Int32Array;
  readonly rowCount: number;
  /** After a step, the voxels that it touched, laid out as `mask` is and valid within `touchedBox`. */
  readonly touched: Int32Array;
  readonly touchedBox = new Int32Array(6);
  /** After a step, a column and a row that are empty but have the mask on both sides, or 0. */
  gapU = 0;
  gapV = 0;
  /** How far outside the mask `narrow` leaves lines, in voxels. */
  slack = 0;
  /** Grows with the time spent, and is the same on every machine. */
  work = 0;
  /** For each row, the two bits that cross into the next word. */
  private readonly carries: Int32Array;
  private readonly box = new Int32Array(6);

  constructor(orientation: Orientation) {
    const [x, y, z] = orientation.grid.chunkCounts;
    this.orientation = orientation;
    this.rowCount = 32 * Math.max(y, z);
    this.mask = new Int32Array(Math.max(x, z) * this.rowCount);
    this.touched = new Int32Array(this.mask.length);
    this.carries = new Int32Array(this.rowCount);
  }

  /** Goes back to the source, keeping the lines. */
  rewind(): void {
    this.resume(Math.max(this.source[W], this.orientation.domain[W]), 0, 0, 0, 0);
  }

  resume(slab: number, u0: number, u1: number, v0: number, v1: number): void {
    this.slab = slab;
    this.u0 = u0;
    this.u1 = u1;
    this.v0 = v0;
    this.v1 = v1;
  }

  get isAlive(): boolean {
    if (this.slab >= this.orientation.domain[W + 3] || this.u.isEmpty || this.v.isEmpty) return false;
    return (this.u0 < this.u1 && this.v0 < this.v1) || this.isAtSource;
  }

  get isAtSource(): boolean {
    return this.slab < this.source[W + 3] || this.slab === this.orientation.domain[W];
  }

  /** The first voxel along a role that the projected lines cover. */
  first(lines: LineSet, role: number): number {
    const { domain } = this.orientation;
    return Math.floor(Math.min(Math.max(lines.low + GRAZE, domain[role]), domain[role + 3])) | 0;
  }

  /** One past the last. */
  end(lines: LineSet, role: number): number {
    const { domain } = this.orientation;
    const high = Math.max(lines.high - GRAZE, lines.low + GRAZE, domain[role]);
    return Math.floor(Math.min(high + 1, domain[role + 3])) | 0;
  }

  /** How many voxels the lines will cover after the next step. */
  width(lines: LineSet, role: number): number {
    lines.project(this.slab + 1);
    return this.end(lines, role) - this.first(lines, role);
  }

  /** Sweeps one slab. The lines stay as they were until `narrow`. */
  step(): void {
    const { u, v, orientation, touchedBox, slab } = this;
    if (this.isAtSource) this.feed();
    u.project(slab + 1);
    v.project(slab + 1);
    const { u0, u1, v0, v1 } = this;
    const exitU0 = this.first(u, U);
    const exitV0 = this.first(v, V);
    const endU = u0 < u1 ? Math.min(u1 + 1, this.end(u, U)) : u0;
    const endV = Math.min(v1 + 1, this.end(v, V));
    touchedBox[U] = u0;
    touchedBox[V] = v0;
    touchedBox[W] = slab;
    touchedBox[U + 3] = endU;
    touchedBox[V + 3] = endV;
    touchedBox[W + 3] = slab + 1;

    const { mask, touched, carries, rowCount } = this;
    const { rowStep } = orientation;
    const { bits } = orientation.grid;
    const nextSlab = Math.min(slab + 1, orientation.domain[W + 3] - 1);
    let nextU0 = 0;
    let nextU1 = 0;
    let nextV0 = endV;
    let nextV1 = 0;
    let gapU = 0;
    let rows = 0;
    for (let word = u0 >> 5; word << 5 < endU; word++) {
      const inside = rangeBits(u0, endU, word);
      const entries = rangeBits(u0, u1, word);
      const exits = rangeBits(exitU0, endU, word);
      const carried = word === u0 >> 5 ? 0 : 3;
      let here = 0;
      let ahead = 0;
      let enteredBelow = 0;
      let acrossBelow = 0;
      let columns = 0;
      for (let row = v0, at = word * rowCount + v0; row < endV; row++, at++, here += rowStep, ahead += rowStep) {
        if (row === v0 || (row & 31) === 0) {
          here = orientation.indexOf(word, row, slab);
          ahead = orientation.indexOf(word, row, nextSlab);
        }
        const open = ~bits[here] & inside;
        const carry = carries[row] & carried;
        const entered = row < v1 ? mask[at] & entries & open : 0;
        const across = ((entered << 1) | (carry & 1)) & open;
        const up = enteredBelow & open;
        const reached = entered | across | up | ((acrossBelow | (up << 1) | (carry >>> 1)) & open);
        const leaving = row >= exitV0 ? reached & exits & ~bits[ahead] : 0;
        carries[row] = (entered >>> 31) | ((up >>> 31) << 1);
        touched[at] = reached;
        mask[at] = leaving;
        enteredBelow = entered;
        acrossBelow = across;
        if (leaving === 0) continue;
        columns |= leaving;
        rows |= 1 << (row - v0);
        if (row < nextV0) nextV0 = row;
        if (row >= nextV1) nextV1 = row + 1;
      }
      this.work += endV - v0;
      if (columns === 0) continue;
      if (nextU1 === 0) nextU0 = (word << 5) + lowestBit(columns);
      else if (nextU1 < (word << 5) + lowestBit(columns)) gapU = nextU1;
      nextU1 = (word << 5) + bitLength(columns);
      if (firstGap(columns) > 0) gapU = (word << 5) + firstGap(columns);
    }
    this.work += STEP_WORK;
    this.gapU = gapU;
    this.gapV = endV - v0 <= 32 && firstGap(rows) > 0 ? v0 + firstGap(rows) : 0;
    this.resume(slab + 1, nextU0, nextU1, nextV0, nextV1);
  }

  /** After a step, drops the lines that miss the mask. A doorway narrows the beam exactly. */
  narrow(): void {
    const { u, v, u0, u1, v0, v1, slab, slack } = this;
    // Until the source has ended, lines that are not in the mask may yet start.
    if (u0 >= u1 || this.isAtSource) return;
    const { domain } = this.orientation;
    const margin = slack + GRAZE;
    u.project(slab);
    v.project(slab);
    if (u.low < u0 - margin && u0 > domain[U]) u.clip(slab, u0 - slack, 1);
    if (u.high > u1 + margin) u.clip(slab, u1 + slack, -1);
    if (v.low < v0 - margin && v0 > domain[V]) v.clip(slab, v0 - slack, 1);
    if (v.high > v1 + margin) v.clip(slab, v1 + slack, -1);
  }

  /** After the lines were clipped, drops the voxels of the mask that none of them enters. */
  trim(): void {
    const { u, v } = this;
    u.project(this.slab);
    v.project(this.slab);
    this.u0 = Math.max(this.u0, this.first(u, U));
    this.u1 = Math.min(this.u1, this.end(u, U));
    this.v0 = Math.max(this.v0, this.first(v, V));
    this.v1 = Math.min(this.v1, this.end(v, V));
  }

  /** After a step, keeps the part of the mask below (`side` -1) or above (`side` 1) its gap. */
  keepSideOfGap(side: number): void {
    const { box, slab } = this;
    box[U] = this.u0;
    box[V] = this.v0;
    box[U + 3] = this.u1;
    box[V + 3] = this.v1;
    box[(this.gapU > 0 ? U : V) + (side < 0 ? 3 : 0)] = this.gapU || this.gapV;
    this.shrink(this.mask, box);
    this.resume(slab, box[U], box[U + 3], box[V], box[V + 3]);
  }

  /** Shrinks a rectangle within `touchedBox` to the touched voxels in it, and returns whether there are any. */
  shrinkToTouched(box: Int32Array): boolean {
    box[W] = this.touchedBox[W];
    box[W + 3] = this.touchedBox[W + 3];
    return this.shrink(this.touched, box);
  }

  private shrink(bits: Int32Array, box: Int32Array): boolean {
    const u0 = box[U];
    const v0 = box[V];
    const u1 = box[U + 3];
    const v1 = box[V + 3];
    box[V] = v1;
    box[U + 3] = box[V + 3] = 0;
    for (let word = u0 >> 5; word << 5 < u1; word++) {
      const inside = rangeBits(u0, u1, word);
      let columns = 0;
      for (let row = v0, at = word * this.rowCount + v0; row < v1; row++, at++) {
        if ((bits[at] & inside) === 0) continue;
        columns |= bits[at] & inside;
        box[V] = Math.min(box[V], row);
        box[V + 3] = Math.max(box[V + 3], row + 1);
      }
      if (columns === 0) continue;
      if (box[U + 3] === 0) box[U] = (word << 5) + lowestBit(columns);
      box[U + 3] = (word << 5) + bitLength(columns);
    }
    return box[U + 3] > 0;
  }

  /** Whether a line meets an oriented box, from slab `from` on, if nothing blocks it. */
  meets(box: Int32Array, from: number): boolean {
    const w0 = Math.max(box[W], from);
    const w1 = box[W + 3];
    return w0 < w1 && this.u.meets(box[U], box[U + 3], w0, w1) && this.v.meets(box[V], box[V + 3], w0, w1);
  }

  /** Adds the source's voxels in this slab to the mask. */
  private feed(): void {
    const { u, v, source, slab, mask } = this;
    const { domain } = this.orientation;
    u.project(slab);
    v.project(slab);
    let u0 = this.first(u, U);
    let v0 = this.first(v, V);
    u.project(slab + 1);
    v.project(slab + 1);
    let u1 = this.end(u, U);
    let v1 = this.end(v, V);
    // Lines that start behind the first slab may be anywhere in it by now.
    if (slab > domain[W] || source[W] >= domain[W]) {
      u0 = Math.max(u0, source[U]);
      v0 = Math.max(v0, source[V]);
      u1 = Math.min(u1, Math.max(source[U + 3], domain[U] + 1));
      v1 = Math.min(v1, Math.max(source[V + 3], domain[V] + 1));
    }
    if (u0 >= u1 || v0 >= v1) return;
    const empty = this.u0 >= this.u1 || this.v0 >= this.v1;
    const allU0 = empty ? u0 : Math.min(u0, this.u0);
    const allU1 = empty ? u1 : Math.max(u1, this.u1);
    const allV0 = empty ? v0 : Math.min(v0, this.v0);
    const allV1 = empty ? v1 : Math.max(v1, this.v1);
    for (let word = allU0 >> 5; word << 5 < allU1; word++) {
      const kept = rangeBits(this.u0, this.u1, word);
      const fed = rangeBits(u0, u1, word);
      for (let row = allV0, at = word * this.rowCount + row; row < allV1; row++, at++)
        mask[at] = (row >= this.v0 && row < this.v1 ? mask[at] & kept : 0) | (row >= v0 && row < v1 ? fed : 0);
    }
    this.u0 = allU0;
    this.u1 = allU1;
    this.v0 = allV0;
    this.v1 = allV1;
  }
}

/** What a step costs before its first row, in rows. */
const STEP_WORK = 16;

/** The first clear bit that has set bits on both sides, or 0. */
function firstGap(word: number): number {
  const carried = (word + (word & -word)) | 0;
  return (carried & word) === 0 ? 0 : lowestBit(carried);
}
