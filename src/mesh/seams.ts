import * as Materials from '../voxels/materials.js';
import * as Grid from './piece-grid.js';
import { PointSet } from './point-set.js';
import * as Points from './points.js';
import { Quad } from './quads.js';
import { type Scratch, fixedInts } from './scratch.js';

// Says where the edges of quads must be split, so that triangles which meet along a line have the same vertices on
// it. Otherwise they round to different pixels, and what lies behind shows through.
//
// Inside a piece, an edge is split at every corner of a quad that lies on it. The corners in other pieces are unknown,
// so where one of them may have a face on the edge, it is split wherever a corner could be: at each voxel, and at each
// cut of the shapes around. Both pieces see the same voxels around that edge, so they agree.

const { SHAPE_UNITS } = Materials;
const { cellAt, grid } = Grid;
const { voxels, kinds, size, stride } = grid;
const { DETAIL, OCCLUDER } = Grid.Kind;
const { OFF_LATTICE, along, coordinate, uAxis, vAxis } = Points;
const { CORNER, ACROSS, UP, FIELDS } = Quad;

/** 1 for each cell that has a quad's corner at its lattice point. */
const latticeCorners = new Uint8Array(Grid.MAX_CELLS);
/** 1 for each cell that has one off the lattice. Kept only for a piece with shapes. */
const hasFineCorner = new Uint8Array(Grid.MAX_CELLS);
/** At `3 * cell + axis`, where the cell has such a corner: a bit for the coordinate of each. */
const fineCuts = new Uint16Array(3 * Grid.MAX_CELLS);
const fineCorners = new PointSet();
/** From a cell to each of the cells around the current edge, those of other pieces first. */
const around = fixedInts(4);
let aroundCount = 0;
/** `Patches.cuts`. */
let shapeCuts: Uint16Array = new Uint16Array(0);

/** Marks the corners of all the quads of the piece in the grid. */
export function loadSeams({ values, length }: Scratch, cuts: Uint16Array): void {
  shapeCuts = cuts;
  latticeCorners.fill(0, 0, grid.cellCount);
  if (grid.hasShapes) {
    hasFineCorner.fill(0, 0, grid.cellCount);
    fineCorners.reset((4 * length) / FIELDS);
  }
  for (let at = 0; at < length; at += FIELDS) {
    const corner = values[at + CORNER];
    const across = values[at + ACROSS];
    const up = values[at + UP];
    if (((corner | across | up) & OFF_LATTICE) === 0) {
      const cell = cellAt(corner);
      const width = cellAt(across);
      const above = cell + cellAt(up);
      latticeCorners[cell] = latticeCorners[cell + width] = latticeCorners[above] = latticeCorners[above + width] = 1;
    } else for (let index = 0; index < 4; index++) addCorner(corner + (index & 1) * across + (index >> 1) * up);
  }
}

function addCorner(point: number): void {
  const cell = cellAt(point);
  if ((point & OFF_LATTICE) === 0) {
    latticeCorners[cell] = 1;
    return;
  }
  const keep = -hasFineCorner[cell] | 0;
  for (let axis = 0; axis < 3; axis++)
    fineCuts[3 * cell + axis] = (fineCuts[3 * cell + axis] & keep) | (1 << (coordinate(point, axis) & 15));
  hasFineCorner[cell] = 1;
  fineCorners.add(point);
}

/** Bit `i` is set where a quad has a corner `i` voxels along an edge on the lattice, between its ends. */
export function cornersAlong(cell: number, step: number, length: number): number {
  let cuts = 0;
  for (let i = 1, at = cell + step; i < length; i++, at += step) cuts |= latticeCorners[at] << i;
  return cuts;
}

/** The same for the corners that other pieces could have, where no voxel is shaped. */
export function sharedAlong(start: number, axis: number, length: number): number {
  const cell = cellAt(start);
  const step = stride[axis];
  let open = 0;
  for (let wall = 0; wall < 3; wall++) {
    const layer = coordinate(start, wall) >> 4;
    if (wall === axis || (layer > 1 && layer <= size[wall])) continue;
    // Two rows of voxels beyond this wall touch the edge.
    const beside = stride[3 - axis - wall];
    for (let i = 0, at = layer === 1 ? cell - stride[wall] : cell; i < length; i++, at += step)
      open |= (~(kinds[at] & kinds[at - beside]) & OCCLUDER) << i;
  }
  return (open | (open << 1)) & ~1 & (-1 >>> (32 - length));
}

/**
 * Appends the points after `start` on any edge, up to and including its end. Returns the new count. `inside` says
 * that the edge is known to keep clear of the piece's border.
 */
export function split(
  start: number,
  axis: number,
  length: number,
  inside: boolean,
  points: Int32Array,
  count: number,
): number {
  const unit = along(axis, 1);
  const offset = coordinate(start, axis) & 15;
  const lattice = ((start - offset * unit) & OFF_LATTICE) === 0 ? 1 : 0;
  const foreignCount = inside ? 0 : findCellsAround(start, axis);
  const step = stride[axis];
  let wasShared = 0;
  for (let at = -offset | 0, cell = cellAt(start); at < length; at += SHAPE_UNITS, cell += step) {
    const shared = foreignCount > 0 ? sharedCuts(cell, axis, foreignCount, lattice !== 0) : 0;
    const certain = shared | wasShared | (latticeCorners[cell] & lattice);
    let cuts = hasFineCorner[cell] ? certain | fineCuts[3 * cell + axis] : certain;
    wasShared = shared & 1;
    if (at <= 0) cuts &= -2 << -at;
    for (; cuts !== 0; cuts &= cuts - 1) {
      const distance = at + 31 - Math.clz32(cuts & -cuts);
      if (distance >= length) break;
      const point = start + distance * unit;
      if (certain & cuts & -cuts || fineCorners.has(point)) points[count++] = point;
    }
  }
  points[count] = start + length * unit;
  return count + 1;
}

/** Whether a cell along an edge on the lattice has a corner off it. */
export function passesFineCorner(cell: number, step: number, length: number): boolean {
  let any = 0;
  for (let i = 0, at = cell; i < length; i++, at += step) any |= hasFineCorner[at];
  return any !== 0;
}

/** Fills `around` for an edge on the border of the piece. Returns how many of those cells are in other pieces. */
function findCellsAround(start: number, axis: number): number {
  const u = uAxis(axis);
  const v = vAxis(axis);
  const atU = coordinate(start, u);
  const atV = coordinate(start, v);
  const onBorder = atU === 16 || atV === 16 || atU === 16 * (size[u] + 1) || atV === 16 * (size[v] + 1);
  if (!onBorder) return 0;
  aroundCount = (atU & 15 ? 1 : 2) * (atV & 15 ? 1 : 2);
  let foreign = 0;
  let own = aroundCount;
  for (let j = (atV - 1) >> 4; j <= atV >> 4; j++)
    for (let i = (atU - 1) >> 4; i <= atU >> 4; i++) {
      const inside = i > 0 && j > 0 && i <= size[u] && j <= size[v];
      around[inside ? --own : foreign++] = (i - (atU >> 4)) * stride[u] + (j - (atV >> 4)) * stride[v];
    }
  return foreign;
}

/** A bit for each place in this voxel's stretch of the edge where another piece could have a corner. */
function sharedCuts(cell: number, axis: number, foreignCount: number, onLattice: boolean): number {
  let shared = false;
  for (let index = 0; index < foreignCount && !shared; index++) {
    const kind = kinds[cell + around[index]];
    // The faces that air owns have their edges on the lattice.
    shared = onLattice ? kind !== OCCLUDER : (kind & DETAIL) !== 0;
  }
  if (!shared) return 0;
  let cuts = 1;
  for (let index = 0; index < aroundCount; index++) cuts |= shapeCuts[3 * voxels[cell + around[index]] + axis];
  return cuts;
}
