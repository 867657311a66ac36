import * as Bits from '../voxels/bits.js';
import * as Materials from '../voxels/materials.js';
import * as Grid from './piece-grid.js';
import * as Points from './points.js';
import * as Quads from './quads.js';
import type { Scratch } from './scratch.js';
import * as Shade from './shade.js';

const { lowestBit } = Bits;
const { SHAPE_UNITS } = Materials;
const { addOwners, findFronts, rowAt, stepTo } = Grid;
const { voxels, size, stride } = Grid.grid;
const { along, uAxis, vAxis } = Points;
const { addQuad } = Quads;
const { isFlat, liesInPlane, shadeFace } = Shade;

/** For each row, the open voxels whose face no quad has taken yet. All zero between runs. */
const waiting = new Int32Array(Grid.MAX_ROWS);
/** The first point of each row that has a face. */
const rowPoints = new Int32Array(Grid.MAX_ROWS);

/**
 * Joins the faces that occluders have on one side into quads, by the same rule as `FaceMerger`. They are most of any
 * mesh, and all have one shape, so they are never listed: a face is a bit in a row along x. The shader must be turned
 * to this side.
 */
export function mergeOccluders(side: number, shaded: boolean, quads: Scratch): void {
  const count = findFronts(side, waiting, rowPoints);
  if (count === 0) return;
  for (let index = 0; index < count; index++) addOwners(rowPoints[index], waiting[rowAt(rowPoints[index])]);
  if (shaded) for (let index = 0; index < count; index++) shadeRow(rowAt(rowPoints[index]));
  mergeRows(count, side, shaded, quads);
}

function shadeRow(row: number): void {
  for (let bits = waiting[row]; bits !== 0; bits &= bits - 1) {
    const cell = Math.imul(row, stride[1]) + lowestBit(bits) + 1;
    shadeFace(cell, cell);
  }
}

function mergeRows(count: number, side: number, shaded: boolean, quads: Scratch): void {
  const axis = side >> 1;
  const back = -stepTo(side) | 0;
  const uStep = stride[uAxis(axis)];
  const vStep = stride[vAxis(axis)];
  const uUnit = along(uAxis(axis), SHAPE_UNITS);
  const vUnit = along(vAxis(axis), SHAPE_UNITS);
  // A step along u is to the next bit of a row, or for a face across x, to the same bit of the next row.
  const uRows = axis === 0 ? 1 : 0;
  const uBits = 1 - uRows;
  const vRows = axis === 2 ? 1 : size[1] + 2;
  // The face lies at the back of the voxel that owns it.
  const wall = side & 1 ? 0 : along(axis, SHAPE_UNITS);

  for (let index = 0; index < count; index++) {
    const row = rowAt(rowPoints[index]);
    while (waiting[row] !== 0) {
      const x = lowestBit(waiting[row]) + 1;
      const cell = Math.imul(row, stride[1]) + x;
      const material = voxels[cell + back];
      let bits = 1 << (x - 1);
      let lastRow = row;
      let width = 1;
      let height = 1;
      waiting[row] ^= bits;

      if (!shaded || isFlat(cell)) {
        for (let bit = bits << uBits, other = cell + uStep; waiting[lastRow + uRows] & bit; bit <<= uBits) {
          if (voxels[other + back] !== material) break;
          if (shaded && !liesInPlane(cell, other, width, 0)) break;
          waiting[(lastRow += uRows)] ^= bit;
          bits |= bit;
          other += uStep;
          width++;
        }

        for (let rows = vRows, start = cell + vStep; ; rows += vRows, start += vStep, height++) {
          if (!areWaiting(row + rows, lastRow + rows, bits) || !areAll(material, start + back, uStep, width)) break;
          if (shaded && !rowLiesInPlane(cell, start, uStep, width, height)) break;
          for (let taken = row; taken <= lastRow; taken++) waiting[taken + rows] ^= bits;
        }
      }
      const corner = rowPoints[index] + wall + (x << 4);
      addQuad(quads, corner, Math.imul(width, uUnit), Math.imul(height, vUnit), material, side, shaded ? cell : 0);
    }
  }
}

function areWaiting(firstRow: number, lastRow: number, bits: number): boolean {
  for (let row = firstRow; row <= lastRow; row++) if ((waiting[row] & bits) !== bits) return false;
  return true;
}

function areAll(material: number, first: number, step: number, count: number): boolean {
  for (let cell = first, left = count; left > 0; cell += step, left--) if (voxels[cell] !== material) return false;
  return true;
}

function rowLiesInPlane(cell: number, first: number, step: number, count: number, j: number): boolean {
  for (let other = first, i = 0; i < count; other += step, i++) if (!liesInPlane(cell, other, i, j)) return false;
  return true;
}
