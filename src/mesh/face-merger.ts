import * as Bits from '../voxels/bits.js';
import { SHAPE_UNITS } from '../voxels/materials.js';
import type { Exposure } from './exposed-details.js';
import { type Patch, flushDepth } from './patches.js';
import * as Grid from './piece-grid.js';
import { Quad } from './piece-mesh.js';
import * as Points from './points.js';
import type { Scratch } from './scratch.js';

const { lowestBit } = Bits;
const { cellAt, findFronts, rowAt, stepTo } = Grid;
const { voxels, size, stride } = Grid.grid;
const { along, coordinate, uAxis, vAxis } = Points;
const { LOW, HIGH, STYLE, WORDS } = Quad;

/** These bits say which way faces may be joined. */
export const ALONG_U = 1;
export const ALONG_V = 2;
export const BOTH_WAYS = ALONG_U | ALONG_V;

/** For each row along x, a bit for each voxel whose face no quad has taken yet. It is all zero between runs. */
const waiting = new Int32Array(Grid.MAX_ROWS);
/** The first point of each row that has a face. */
const rowPoints = new Int32Array(Grid.MAX_ROWS);
/** For each cell with a waiting face: `patch << 16 | look`. Faces with equal keys can be joined. */
const keys = new Int32Array(Grid.MAX_CELLS);

/** Joins the faces of the piece in the grid into quads, greedily. Light and colour play no part. */
export class FaceMerger {
  /** `patches` is indexed by the id of a patch, and `looks` by material. */
  constructor(
    private readonly quads: Scratch,
    private readonly patches: readonly Patch[],
    private readonly looks: Uint16Array,
  ) {}

  /** Merges the faces that occluders have on one side. Each belongs to the open voxel in front of it. */
  mergeOccluders(side: number): void {
    const { looks } = this;
    const count = findFronts(side, waiting, rowPoints);
    const back = -stepTo(side) | 0;
    // Patches 0 and 1 are the low and the high wall of a voxel. A face that looks up the axis lies in the low one.
    const patch = (~side & 1) << 16;
    for (let index = 0; index < count; index++) {
      const row = rowAt(rowPoints[index]);
      const start = Math.imul(row, stride[1]) + 1;
      for (let bits = waiting[row]; bits !== 0; bits &= bits - 1) {
        const cell = start + lowestBit(bits);
        keys[cell] = patch | looks[voxels[cell + back]];
      }
    }
    this.mergeRows(count, side, BOTH_WAYS, BOTH_WAYS);
  }

  /**
   * Merges the faces that details have on one side. Flush faces may join in `flushWays`, and others in `innerWays`. A
   * cell holds one face at a time, so this takes every voxel's first patch, then every second one, and so on.
   */
  mergeDetails(
    side: number,
    { points, patches, count }: Exposure,
    innerWays: number,
    flushWays: number,
    looks = this.looks,
  ): void {
    for (let layer = 0, rows = count; rows > 0; layer++) {
      rows = 0;
      for (let index = 0; index < count; index++) {
        if (layer >= patches[index].length) continue;
        const point = points[index];
        const x = coordinate(point, 0);
        if (waiting[rowAt(point)] === 0) rowPoints[rows++] = point - x;
        waiting[rowAt(point)] |= 1 << ((x >> 4) - 1);
        keys[cellAt(point)] = (patches[index][layer].id << 16) | looks[voxels[cellAt(point)]];
      }
      this.mergeRows(rows, side, innerWays, flushWays);
    }
  }

  private mergeRows(count: number, side: number, innerWays: number, flushWays: number): void {
    const { quads, patches } = this;
    const axis = side >> 1;
    const u = uAxis(axis);
    const v = vAxis(axis);
    const uStep = stride[u];
    const vStep = stride[v];
    // A step along u is to the next bit of a row, or for a face across x, to the same bit of the next row.
    const uRows = axis === 0 ? 1 : 0;
    const uBits = 1 - uRows;
    const vRows = axis === 2 ? 1 : size[1] + 2;

    for (let index = 0; index < count; index++) {
      const row = rowAt(rowPoints[index]);
      while (waiting[row] !== 0) {
        const x = lowestBit(waiting[row]) + 1;
        const cell = Math.imul(row, stride[1]) + x;
        const key = keys[cell];
        const { depth, u0, v0, u1, v1 } = patches[key >>> 16];
        const ways = depth === flushDepth(side) ? flushWays : innerWays;
        let bits = 1 << (x - 1);
        let lastRow = row;
        let lastU = 0;
        let lastV = 0;
        waiting[row] ^= bits;

        if (ways & ALONG_U && u1 - u0 === SHAPE_UNITS)
          for (let bit = bits << uBits, other = cell + uStep; waiting[lastRow + uRows] & bit; bit <<= uBits) {
            if (keys[other] !== key) break;
            waiting[(lastRow += uRows)] ^= bit;
            bits |= bit;
            other += uStep;
            lastU++;
          }
        if (ways & ALONG_V && v1 - v0 === SHAPE_UNITS)
          for (let rows = vRows, start = cell + vStep; ; rows += vRows, start += vStep, lastV++) {
            if (!areWaiting(row + rows, lastRow + rows, bits) || !areAll(key, start, uStep, lastU + 1)) break;
            for (let taken = row; taken <= lastRow; taken++) waiting[taken + rows] ^= bits;
          }

        const corner = rowPoints[index] + (x << 4) + along(axis, depth);
        const values = quads.reserve(WORDS);
        values[quads.length + LOW] = corner + along(u, u0) + along(v, v0);
        values[quads.length + HIGH] = corner + along(u, (lastU << 4) + u1) + along(v, (lastV << 4) + v1);
        values[quads.length + STYLE] = ((key & 0xffff) << 3) | side;
        quads.length += WORDS;
      }
    }
  }
}

function areWaiting(firstRow: number, lastRow: number, bits: number): boolean {
  for (let row = firstRow; row <= lastRow; row++) if ((waiting[row] & bits) !== bits) return false;
  return true;
}

function areAll(key: number, first: number, step: number, count: number): boolean {
  for (let cell = first, left = count; left > 0; cell += step, left--) if (keys[cell] !== key) return false;
  return true;
}
