import { SHAPE_UNITS } from '../voxels/materials.js';
import {
  DETAIL,
  MAX_CELLS,
  OCCLUDER,
  OFF_LATTICE,
  type PieceGrid,
  along,
  coordinate,
  uAxis,
  vAxis,
} from './piece-grid.js';

// The bits of a cell's mark.
const CORNER_ON_LATTICE = 1;
const CORNER_INSIDE = 2;

/**
 * Says where the edges of quads must be split, so that triangles which meet along a line have the same vertices on
 * it. Otherwise they round to different pixels, and what lies behind shows through.
 *
 * Inside a piece, an edge is split at every corner of a quad that lies on it. The corners in other pieces are unknown,
 * so where one of them may have a face on the edge, it is split wherever a corner could be: at each voxel, and at each
 * cut of the shapes around. Both pieces see the same voxels around that edge, so they agree.
 */
export class Seams {
  private readonly marks = new Uint8Array(MAX_CELLS);
  /** For each axis: from where a line along it enters a voxel, to a bit for each off-lattice corner from there. */
  private readonly fineCorners = [0, 1, 2].map(() => new Map<number, number>());
  /** From a cell to each of the cells around the current edge, those of other pieces first. */
  private readonly around = new Int32Array(4);
  private aroundCount = 0;
  private readonly grid: PieceGrid;
  private readonly cuts: Uint16Array;

  constructor(grid: PieceGrid, cuts: Uint16Array) {
    this.grid = grid;
    this.cuts = cuts;
  }

  clear(): void {
    this.marks.fill(0, 0, this.grid.voxels.length);
    for (const corners of this.fineCorners) if (corners.size > 0) corners.clear();
  }

  addCorner(point: number): void {
    const onLattice = (point & OFF_LATTICE) === 0;
    this.marks[this.grid.cellAt(point)] |= onLattice ? CORNER_ON_LATTICE : CORNER_INSIDE;
    if (onLattice) return;
    for (let axis = 0; axis < 3; axis++) {
      const offset = coordinate(point, axis) & 15;
      const entry = point - along(axis, offset);
      this.fineCorners[axis].set(entry, (this.fineCorners[axis].get(entry) ?? 0) | (1 << offset));
    }
  }

  /** Appends the points after `start` on an edge, up to and including its end. Returns the new count. */
  split(start: number, axis: number, length: number, points: Int32Array, count: number): number {
    const { grid, marks } = this;
    // With no details about, every corner is on the lattice, so an edge of one voxel has nothing to split it.
    if (length > SHAPE_UNITS || grid.hasDetails) {
      const offset = coordinate(start, axis) & 15;
      const onLattice = ((start - along(axis, offset)) & OFF_LATTICE) === 0;
      const foreignCount = this.findCellsAround(start, axis);
      let cell = grid.cellAt(start);
      let wasShared = 0;
      for (let at = -offset; at < length; at += SHAPE_UNITS, cell += grid.stride[axis]) {
        const shared = foreignCount > 0 ? this.sharedCuts(cell, axis, foreignCount, onLattice) : 0;
        let corners = shared | wasShared | (onLattice ? marks[cell] & CORNER_ON_LATTICE : 0);
        wasShared = shared & 1;
        if (marks[cell] & CORNER_INSIDE) corners |= this.fineCorners[axis].get(start + along(axis, at)) ?? 0;
        for (; corners !== 0; corners &= corners - 1) {
          const distance = at + 31 - Math.clz32(corners & -corners);
          if (distance > 0 && distance < length) points[count++] = start + along(axis, distance);
        }
      }
    }
    points[count] = start + along(axis, length);
    return count + 1;
  }

  /** Fills `around` for an edge on the border of the piece. Returns how many of those cells are in other pieces. */
  private findCellsAround(start: number, axis: number): number {
    const { size, stride } = this.grid;
    const [u, v] = [uAxis(axis), vAxis(axis)];
    const [atU, atV] = [coordinate(start, u), coordinate(start, v)];
    const onBorder = atU === 16 || atV === 16 || atU === 16 * (size[u] + 1) || atV === 16 * (size[v] + 1);
    if (!onBorder) return 0;
    this.aroundCount = (atU & 15 ? 1 : 2) * (atV & 15 ? 1 : 2);
    let foreign = 0;
    let own = this.aroundCount;
    for (let j = (atV - 1) >> 4; j <= atV >> 4; j++)
      for (let i = (atU - 1) >> 4; i <= atU >> 4; i++) {
        const inside = i > 0 && j > 0 && i <= size[u] && j <= size[v];
        this.around[inside ? --own : foreign++] = (i - (atU >> 4)) * stride[u] + (j - (atV >> 4)) * stride[v];
      }
    return foreign;
  }

  /** A bit for each place in this voxel's stretch of the edge where another piece could have a corner. */
  private sharedCuts(cell: number, axis: number, foreignCount: number, onLattice: boolean): number {
    const { voxels, kinds, hasDetails } = this.grid;
    let shared = false;
    for (let index = 0; index < foreignCount && !shared; index++) {
      const kind = kinds[voxels[cell + this.around[index]]];
      // The faces that air owns have their edges on the lattice.
      shared = onLattice ? kind !== OCCLUDER : kind === DETAIL;
    }
    if (!shared) return 0;
    let cuts = 1;
    if (hasDetails)
      for (let index = 0; index < this.aroundCount; index++)
        cuts |= this.cuts[3 * voxels[cell + this.around[index]] + axis];
    return cuts;
  }
}
