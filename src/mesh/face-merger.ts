import { CHUNK_VOLUME } from '../voxels/chunk-store.js';
import { SHAPE_UNITS } from '../voxels/materials.js';
import type { Exposure } from './exposed-details.js';
import { type Patch, flushDepth } from './patches.js';
import { MAX_CELLS, cellAt, grid, stepTo } from './piece-grid.js';
import { along, uAxis, vAxis } from './points.js';
import { addQuad } from './quads.js';
import type { Scratch } from './scratch.js';
import { isFlat, liesInPlane, shadeFace } from './shade.js';

/** Which way faces may be joined. */
export const ALONG_U = 1;
export const ALONG_V = 2;

const { voxels, stride } = grid;

/** The point of each face's voxel. In the order of the cells, with at most one face to a cell. */
const points = new Int32Array(CHUNK_VOLUME);
/** 1 + the face in each cell that no quad has taken yet. All zero between runs, and always so in the apron. */
const waiting = new Uint16Array(MAX_CELLS);

/**
 * Joins the faces that details have on one side into quads, greedily. Faces join where one plane of shades fits them
 * all, so that an even fall of light merges too, and however a quad is cut into triangles, it looks as its faces would.
 */
export class FaceMerger {
  private readonly patches: Patch[] = [];
  private side = 0;
  private shaded = false;

  constructor(private readonly quads: Scratch) {}

  /** The shader must be turned to this side. */
  turn(side: number, shaded: boolean): void {
    this.side = side;
    this.shaded = shaded;
  }

  /**
   * Flush faces may join in `flushWays`, others in `innerWays`. A cell holds one face at a time, so this takes every
   * voxel's first patch, then every second one, and so on.
   */
  merge(exposure: Exposure, innerWays: number, flushWays: number): void {
    for (let layer = 0, count = exposure.count; count > 0; layer++) {
      count = 0;
      for (let index = 0; index < exposure.count; index++) {
        const patches = exposure.patches[index];
        if (layer < patches.length) this.addFace(count++, exposure.points[index], patches[layer]);
      }
      for (let face = 0; face < count; face++) {
        if (waiting[cellAt(points[face])] === 0) continue;
        const patch = this.patches[face];
        const ways = patch.depth === flushDepth(this.side) ? flushWays : innerWays;
        const spansU = patch.u1 - patch.u0 === SHAPE_UNITS ? ALONG_U : 0;
        const spansV = patch.v1 - patch.v0 === SHAPE_UNITS ? ALONG_V : 0;
        this.grow(points[face], patch, ways & (spansU | spansV));
      }
    }
  }

  private addFace(face: number, point: number, patch: Patch): void {
    const cell = cellAt(point);
    points[face] = point;
    this.patches[face] = patch;
    waiting[cell] = face + 1;
    if (this.shaded) shadeFace(cell, patch.depth === flushDepth(this.side) ? cell + stepTo(this.side) : cell);
  }

  private grow(point: number, patch: Patch, ways: number): void {
    const { shaded, side } = this;
    const axis = side >> 1;
    const u = uAxis(axis);
    const v = vAxis(axis);
    const cell = cellAt(point);
    const flat = !shaded || isFlat(cell);

    let width = 1;
    let height = 1;
    waiting[cell] = 0;
    if (flat && ways & ALONG_U)
      while (this.continues(cell, patch, cell + width * stride[u], width, 0)) waiting[cell + width++ * stride[u]] = 0;
    if (flat && ways & ALONG_V)
      for (let row = cell + stride[v]; ; row += stride[v], height++) {
        let run = 0;
        while (run < width && this.continues(cell, patch, row + run * stride[u], run, height)) run++;
        if (run < width) break;
        while (run > 0) waiting[row + --run * stride[u]] = 0;
      }

    const corner = point + along(axis, patch.depth) + along(u, patch.u0) + along(v, patch.v0);
    const across = along(u, width * (patch.u1 - patch.u0));
    const up = along(v, height * (patch.v1 - patch.v0));
    addQuad(this.quads, corner, across, up, voxels[cell], side, shaded ? cell : 0);
  }

  /** Whether a face like that in `cell` waits in `other`, which is `i` voxels along u and `j` along v from it. */
  private continues(cell: number, patch: Patch, other: number, i: number, j: number): boolean {
    if (waiting[other] === 0 || voxels[other] !== voxels[cell]) return false;
    return this.patches[waiting[other] - 1] === patch && (!this.shaded || liesInPlane(cell, other, i, j));
  }
}
