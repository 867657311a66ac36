import type { Box } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';

// The mesher names places in two ways, both counting from the low corner of the apron:
// - a cell is an index into the dense voxels, and also stands for the lattice point at that voxel's low corner;
// - a point is three coordinates in sixteenths of a voxel, ten bits each, so that points add like vectors.

export const MAX_ROWS = (CHUNK_SIZE + 2) ** 2;
export const MAX_CELLS = (CHUNK_SIZE + 2) ** 3;

/** The bits of a point that are all clear when it lies on the voxel lattice. */
export const OFF_LATTICE = 15 | (15 << 10) | (15 << 20);

export const along = (axis: number, sixteenths: number): number => sixteenths << (10 * axis);

export const coordinate = (point: number, axis: number): number => (point >> (10 * axis)) & 1023;

/** The two axes in the plane of a face with this normal axis. Cells are stored with u running faster than v. */
export const uAxis = (normalAxis: number): number => (normalAxis === 0 ? 1 : 0);
export const vAxis = (normalAxis: number): number => (normalAxis === 2 ? 1 : 2);

/** The bits of `kinds`. Air has neither. */
export const OCCLUDER = 1;
/** Drawn, but open to sight: a shape, a cut-out or something translucent. */
export const DETAIL = 2;
/** A detail that is not a whole cube. */
export const SHAPED = 4;

/** The voxels of one piece with their one-voxel apron. */
export class PieceGrid {
  voxels: Uint16Array = new Uint16Array(0);
  light: Uint16Array | undefined;
  /** Without the apron. */
  readonly size = new Int32Array(3);
  readonly stride = new Int32Array(3);
  /** The point of each cell of the piece that holds a detail, in the order of the cells. */
  readonly details = new Int32Array(CHUNK_SIZE ** 3);
  detailCount = 0;
  /** Whether any voxel is shaped, the apron included. */
  hasShapes = false;
  /** By material id. */
  readonly kinds: Uint8Array;
  /** A bit for each cell, set for an occluder. */
  private readonly occluderBits = new DataView(new ArrayBuffer(MAX_CELLS / 8 + 8));
  // Of each row along x that has an open voxel in the piece: its number, its first point, and a bit for each such voxel.
  private readonly openRows = new Int32Array(MAX_ROWS);
  private readonly openPoints = new Int32Array(MAX_ROWS);
  private readonly openBits = new Int32Array(MAX_ROWS);
  private openCount = 0;

  constructor(kinds: Uint8Array) {
    this.kinds = kinds;
  }

  load(box: Box, voxels: Uint16Array, light: Uint16Array | undefined): void {
    const { size, stride } = this;
    let cells = 1;
    for (let axis = 0; axis < 3; axis++) {
      size[axis] = box.max[axis] - box.min[axis];
      if (size[axis] > CHUNK_SIZE) throw new RangeError(`A piece is at most ${CHUNK_SIZE} voxels long`);
      stride[axis] = cells;
      cells *= size[axis] + 2;
    }
    if (voxels.length !== cells)
      throw new RangeError(`A piece and its apron are ${cells} voxels, not ${voxels.length}`);
    this.voxels = voxels;
    this.light = light;
    this.detailCount = 0;
    const seen = this.scan();
    this.hasShapes = seen >> 16 !== 0;
    this.listOpen(seen >> 8 !== 0);
  }

  cellAt(point: number): number {
    return ((point >> 4) & 63) + this.stride[1] * ((point >> 14) & 63) + this.stride[2] * (point >> 24);
  }

  /** Whether the box between two points keeps clear of the border of the piece. */
  isInside(low: number, high: number): boolean {
    const { size } = this;
    if ((low & 1023) === 16 || ((low >> 10) & 1023) === 16 || low >> 20 === 16) return false;
    return ((high >> 4) & 63) <= size[0] && ((high >> 14) & 63) <= size[1] && high >> 24 <= size[2];
  }

  /** From a cell to the one that this side of it faces. */
  step(side: number): number {
    return side & 1 ? this.stride[side >> 1] : -this.stride[side >> 1];
  }

  /**
   * Sets a bit in `fronts` for each open voxel in front of this side of an occluder, and lists the point at the start
   * of each row that has one. Returns how many rows those are.
   */
  findFronts(side: number, fronts: Int32Array, points: Int32Array): number {
    const { stride, openRows, openPoints, openBits, openCount, occluderBits } = this;
    const toBack = 1 - this.step(side);
    let count = 0;
    for (let index = 0; index < openCount; index++) {
      const row = openRows[index];
      const bits = openBits[index] & bitsFrom(occluderBits, row * stride[1] + toBack);
      fronts[row] = bits;
      points[count] = openPoints[index];
      count += (bits | -bits) >>> 31;
    }
    return count;
  }

  /** The row of a point's cell. */
  rowAt(point: number): number {
    return ((point >> 14) & 63) + (this.size[1] + 2) * (point >> 24);
  }

  /** Fills `occluderBits`. Returns the kinds that it met, as `spread` lays them out. */
  private scan(): number {
    const { voxels, kinds, occluderBits } = this;
    const pairs = new DataView(voxels.buffer, voxels.byteOffset, voxels.byteLength);
    let seen = 0;
    let cell = 0;
    for (; cell + 8 <= voxels.length; cell += 8) {
      const a = pairs.getInt32(2 * cell, true);
      const b = pairs.getInt32(2 * cell + 4, true);
      const c = pairs.getInt32(2 * cell + 8, true);
      const d = pairs.getInt32(2 * cell + 12, true);
      // Most runs of eight are all rock or all air.
      const alike = ((a ^ b) | (a ^ c) | (a ^ d) | ((a ^ (a >>> 16)) & 0xffff)) === 0;
      const bits = alike
        ? 255 * spread(kinds[a & 0xffff])
        : pairBits(kinds, a) | (pairBits(kinds, b) << 2) | (pairBits(kinds, c) << 4) | (pairBits(kinds, d) << 6);
      occluderBits.setUint8(cell >> 3, bits);
      seen |= bits;
    }
    let bits = 0;
    for (let at = cell; at < voxels.length; at++) bits |= spread(kinds[voxels[at]]) << (at - cell);
    occluderBits.setUint8(cell >> 3, bits);
    return seen | bits;
  }

  /** Lists the rows of the piece that have an open voxel, and the details in them. */
  private listOpen(hasDetails: boolean): void {
    const { size, stride, voxels, kinds, occluderBits } = this;
    const inside = -1 >>> (32 - size[0]);
    let count = 0;
    for (let z = 1; z <= size[2]; z++)
      for (let y = 1; y <= size[1]; y++) {
        const row = y + (size[1] + 2) * z;
        const open = ~bitsFrom(occluderBits, row * stride[1] + 1) & inside;
        if (open === 0) continue;
        const point = (y << 14) | (z << 24);
        this.openRows[count] = row;
        this.openPoints[count] = point;
        this.openBits[count++] = open;
        if (hasDetails)
          for (let x = 1; x <= size[0]; x++)
            if (kinds[voxels[row * stride[1] + x]] & DETAIL) this.details[this.detailCount++] = point + (x << 4);
      }
    this.openCount = count;
  }
}

/** A kind with its bits a byte apart, so that eight of them fit side by side. */
const spread = (kind: number): number => (kind & OCCLUDER) | ((kind & DETAIL) << 7) | ((kind & SHAPED) << 14);

const pairBits = (kinds: Uint8Array, pair: number): number =>
  spread(kinds[pair & 0xffff]) | (spread(kinds[pair >>> 16]) << 1);

/** The 32 bits from this one on. */
const bitsFrom = (bits: DataView, first: number): number =>
  (bits.getInt32(first >> 3, true) >>> (first & 7)) | ((bits.getUint8((first >> 3) + 4) << 24) << (8 - (first & 7)));
