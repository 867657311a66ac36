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
import { PointSet } from './point-set.js';
import * as Quad from './quads.js';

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
  /** The corners off the lattice. */
  private readonly fineCorners = new PointSet();
  /** At `3 * cell + axis`, where the cell is marked `CORNER_INSIDE`: a bit for each such corner's coordinate. */
  private readonly fineCuts = new Uint16Array(3 * MAX_CELLS);
  /** From a cell to each of the cells around the current edge, those of other pieces first. */
  private readonly around = new Int32Array(4);
  private aroundCount = 0;
  private hasFineCorners = false;
  private readonly grid: PieceGrid;
  private readonly cuts: Uint16Array;

  constructor(grid: PieceGrid, cuts: Uint16Array) {
    this.grid = grid;
    this.cuts = cuts;
  }

  /** Marks the corners of all the quads of a piece. */
  load({ values, length }: Quad.Scratch): void {
    const { grid, marks } = this;
    marks.fill(0, 0, grid.voxels.length);
    this.hasFineCorners = false;
    if (grid.detailCount > 0) this.fineCorners.reset((4 * length) / Quad.QUAD_FIELDS);
    for (let at = 0; at < length; at += Quad.QUAD_FIELDS) {
      const axis = values[at + Quad.SIDE] >> 1;
      const corner = values[at + Quad.CORNER];
      const width = along(uAxis(axis), values[at + Quad.WIDTH]);
      const height = along(vAxis(axis), values[at + Quad.HEIGHT]);
      if (((corner | width | height) & OFF_LATTICE) === 0) {
        const cell = grid.cellAt(corner);
        const [across, up] = [grid.cellAt(width), grid.cellAt(height)];
        marks[cell] |= CORNER_ON_LATTICE;
        marks[cell + across] |= CORNER_ON_LATTICE;
        marks[cell + up] |= CORNER_ON_LATTICE;
        marks[cell + across + up] |= CORNER_ON_LATTICE;
      } else
        for (let index = 0; index < 4; index++) this.addCorner(corner + (index & 1) * width + (index >> 1) * height);
    }
  }

  /**
   * Appends the points after `start` on an edge, up to and including its end. Returns the new count. `inside` says
   * that the edge is known to keep clear of the piece's border.
   */
  split(start: number, axis: number, length: number, inside: boolean, points: Int32Array, count: number): number {
    const { grid, marks } = this;
    const unit = along(axis, 1);
    const offset = coordinate(start, axis) & 15;
    const lattice = ((start - offset * unit) & OFF_LATTICE) === 0 ? CORNER_ON_LATTICE : 0;
    const foreignCount = inside ? 0 : this.findCellsAround(start, axis);
    const stride = grid.stride[axis];
    let wasShared = 0;
    for (let at = -offset, cell = grid.cellAt(start); at < length; at += SHAPE_UNITS, cell += stride) {
      const shared = foreignCount > 0 ? this.sharedCuts(cell, axis, foreignCount, lattice !== 0) : 0;
      const certain = shared | wasShared | (marks[cell] & lattice);
      let cuts = marks[cell] & CORNER_INSIDE ? certain | this.fineCuts[3 * cell + axis] : certain;
      wasShared = shared & 1;
      if (at <= 0) cuts &= -2 << -at;
      for (; cuts !== 0; cuts &= cuts - 1) {
        const distance = at + 31 - Math.clz32(cuts & -cuts);
        if (distance >= length) break;
        const point = start + distance * unit;
        if (certain & cuts & -cuts || this.fineCorners.has(point)) points[count++] = point;
      }
    }
    points[count] = start + length * unit;
    return count + 1;
  }

  /** Whether a quad is made of whole faces and can be split only on the lattice, so that `splitCoarse` will do. */
  isCoarse(inside: boolean): boolean {
    return inside ? !this.hasFineCorners : !this.grid.hasShapes;
  }

  /** `split` for an edge of such a quad. */
  splitCoarse(start: number, axis: number, length: number, inside: boolean, points: Int32Array, count: number): number {
    const unit = along(axis, SHAPE_UNITS);
    const end = start + along(axis, length);
    for (let point = start + unit; point < end; point += unit) {
      const cell = this.grid.cellAt(point);
      if (this.marks[cell] !== 0 || (!inside && this.isShared(point, cell))) points[count++] = point;
    }
    points[count] = end;
    return count + 1;
  }

  /** Whether nothing can split the edges of a whole, single face that has its low corner here. */
  isPlain(corner: number, u: number, v: number, inside: boolean): boolean {
    const { grid, marks } = this;
    const cell = grid.cellAt(corner);
    return (
      inside && ((marks[cell] | marks[cell + grid.stride[u]] | marks[cell + grid.stride[v]]) & CORNER_INSIDE) === 0
    );
  }

  private addCorner(point: number): void {
    const { marks, fineCuts } = this;
    const cell = this.grid.cellAt(point);
    if ((point & OFF_LATTICE) === 0) {
      marks[cell] |= CORNER_ON_LATTICE;
      return;
    }
    const keep = marks[cell] & CORNER_INSIDE ? -1 : 0;
    for (let axis = 0; axis < 3; axis++)
      fineCuts[3 * cell + axis] = (fineCuts[3 * cell + axis] & keep) | (1 << (coordinate(point, axis) & 15));
    marks[cell] |= CORNER_INSIDE;
    this.fineCorners.add(point);
    this.hasFineCorners = true;
  }

  /** Whether an open voxel of another piece touches this lattice point. */
  private isShared(point: number, cell: number): boolean {
    const { size, stride, voxels, kinds } = this.grid;
    for (let axis = 0; axis < 3; axis++) {
      const at = coordinate(point, axis) >> 4;
      if (at > 1 && at <= size[axis]) continue;
      const beyond = at === 1 ? cell - stride[axis] : cell;
      const u = stride[uAxis(axis)];
      const v = stride[vAxis(axis)];
      const all =
        kinds[voxels[beyond]] & kinds[voxels[beyond - u]] & kinds[voxels[beyond - v]] & kinds[voxels[beyond - u - v]];
      if (all !== OCCLUDER) return true;
    }
    return false;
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
    const { voxels, kinds, hasShapes } = this.grid;
    let shared = false;
    for (let index = 0; index < foreignCount && !shared; index++) {
      const kind = kinds[voxels[cell + this.around[index]]];
      // The faces that air owns have their edges on the lattice.
      shared = onLattice ? kind !== OCCLUDER : (kind & DETAIL) !== 0;
    }
    if (!shared) return 0;
    let cuts = 1;
    if (hasShapes)
      for (let index = 0; index < this.aroundCount; index++)
        cuts |= this.cuts[3 * voxels[cell + this.around[index]] + axis];
    return cuts;
  }
}
