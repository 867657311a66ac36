import type { Box } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import { SHAPE_UNITS } from '../voxels/materials.js';

// The mesher names places in two ways, both counting from the low corner of the apron:
// - a cell is an index into the dense voxels, and also stands for the lattice point at that voxel's low corner;
// - a point is three coordinates in sixteenths of a voxel, ten bits each, so that points add like vectors.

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
  /** Whether there are any details, the apron included. */
  hasDetails = false;
  /** By material id. */
  readonly kinds: Uint8Array;
  /** For each row along x, a bit for each occluder inside the piece's width. */
  private readonly occluderRows = new Int32Array((CHUNK_SIZE + 2) ** 2);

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
    this.hasDetails = false;
    for (let z = 0; z < size[2] + 2; z++) for (let y = 0; y < size[1] + 2; y++) this.scanRow(y, z);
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

  /** Lists, in the order of the cells, the point of each open voxel in front of this side of an occluder. */
  findFronts(side: number, points: Int32Array): number {
    const { size, occluderRows, voxels, kinds } = this;
    const [width, height] = [size[0], size[1] + 2];
    const inside = -1 >>> (32 - width);
    const rowStep = (side >> 1 === 1 ? 1 : height) * (side & 1 ? 1 : -1);
    let count = 0;
    for (let z = 1; z <= size[2]; z++)
      for (let y = 1; y <= size[1]; y++) {
        const row = y + height * z;
        const own = occluderRows[row];
        let behind;
        if (side === 0) behind = (own >>> 1) | ((kinds[voxels[(row + 1) * (width + 2) - 1]] & OCCLUDER) << (width - 1));
        else if (side === 1) behind = (own << 1) | (kinds[voxels[row * (width + 2)]] & OCCLUDER);
        else behind = occluderRows[row - rowStep];
        count = listRow(behind & ~own & inside, y, z, points, count);
      }
    return count;
  }

  private scanRow(y: number, z: number): void {
    const { size, voxels, kinds } = this;
    const row = y + (size[1] + 2) * z;
    const first = row * (size[0] + 2) + 1;
    let occluders = 0;
    let details = 0;
    for (let cell = first + size[0] - 1; cell >= first; cell--) {
      const kind = kinds[voxels[cell]];
      occluders = (occluders << 1) | (kind & OCCLUDER);
      details = (details << 1) | (kind >> 1);
    }
    this.occluderRows[row] = occluders;
    if (details !== 0 || (kinds[voxels[first - 1]] | kinds[voxels[first + size[0]]]) & DETAIL) this.hasDetails = true;
    if (details !== 0 && y > 0 && z > 0 && y <= size[1] && z <= size[2])
      this.detailCount = listRow(details, y, z, this.details, this.detailCount);
  }
}

/** Appends the point of each voxel whose bit is set. */
function listRow(bits: number, y: number, z: number, points: Int32Array, count: number): number {
  const rowPoint = (y << 14) | (z << 24);
  for (; bits !== 0; bits &= bits - 1) points[count++] = rowPoint + SHAPE_UNITS * (32 - Math.clz32(bits & -bits));
  return count;
}
