import { CHUNK_VOLUME } from '../voxels/chunk-store.js';
import { SHAPE_UNITS } from '../voxels/materials.js';
import { type Patch, flushDepth } from './patches.js';
import { MAX_CELLS, type PieceGrid, along, uAxis, vAxis } from './piece-grid.js';
import * as Quad from './quads.js';
import { type CornerShader, PLAIN_SHADE, shadesDifferBy } from './shade.js';

/** Which way faces may be joined. */
export const ALONG_U = 1;
export const ALONG_V = 2;

/**
 * Joins the faces that details have on one side into quads, greedily. Faces join where one plane of shades fits them all, so that an even
 * fall of light merges too, and however a quad is cut into triangles, it looks as its faces would.
 */
export class FaceMerger {
  readonly quads = new Quad.Scratch();
  /** The point of each face's voxel. In the order of the cells, with at most one face to a cell. */
  private readonly points = new Int32Array(CHUNK_VOLUME);
  private readonly cells = new Int32Array(CHUNK_VOLUME);
  private readonly materials = new Uint16Array(CHUNK_VOLUME);
  private readonly shades = new Int32Array(4 * CHUNK_VOLUME);
  private readonly patches: Patch[] = [];
  /** 1 + the face in each cell that no quad has taken yet. All zero between runs, and always so in the apron. */
  private readonly waiting = new Uint16Array(MAX_CELLS);
  private readonly grid: PieceGrid;
  private readonly shader: CornerShader;
  private side = 0;
  private shaded = false;

  constructor(grid: PieceGrid, shader: CornerShader) {
    this.grid = grid;
    this.shader = shader;
  }

  /** `shader` must be turned to this side. */
  turn(side: number, shaded: boolean): void {
    this.side = side;
    this.shaded = shaded;
  }

  /** Sets a face that a detail has in its own voxel. */
  addPatch(face: number, point: number, patch: Patch): void {
    const { grid, side } = this;
    const cell = grid.cellAt(point);
    this.points[face] = point;
    this.patches[face] = patch;
    this.cells[face] = cell;
    this.materials[face] = grid.voxels[cell];
    this.waiting[cell] = face + 1;
    const front = patch.depth === flushDepth(side) ? cell + grid.step(side) : cell;
    if (this.shaded) this.shader.shade(front, this.shades, 4 * face);
  }

  /** Turns the first `count` faces into quads. Flush faces may join in `flushWays`, others in `innerWays`. */
  merge(count: number, innerWays: number, flushWays: number): void {
    for (let face = 0; face < count; face++) {
      if (this.waiting[this.cells[face]] === 0) continue;
      const patch = this.patches[face];
      const ways = patch.depth === flushDepth(this.side) ? flushWays : innerWays;
      const spansU = patch.u1 - patch.u0 === SHAPE_UNITS ? ALONG_U : 0;
      const spansV = patch.v1 - patch.v0 === SHAPE_UNITS ? ALONG_V : 0;
      this.grow(face, patch, ways & (spansU | spansV));
    }
  }

  private grow(face: number, patch: Patch, ways: number): void {
    const { waiting, shades, shaded, side } = this;
    const axis = side >> 1;
    const [u, v] = [uAxis(axis), vAxis(axis)];
    const [uStep, vStep] = [this.grid.stride[u], this.grid.stride[v]];
    const cell = this.cells[face];
    const shade = shaded ? shades[4 * face] : PLAIN_SHADE;
    const uSlope = shaded ? shades[4 * face + 1] - shade : 0;
    const vSlope = shaded ? shades[4 * face + 2] - shade : 0;
    const twist = shaded ? (shades[4 * face + 3] - shade - uSlope - vSlope) | 0 : 0;

    let width = 1;
    let height = 1;
    waiting[cell] = 0;
    if (twist === 0 && ways & ALONG_U)
      while (this.continues(face, cell + width * uStep, width * uSlope)) waiting[cell + width++ * uStep] = 0;
    if (twist === 0 && ways & ALONG_V)
      for (let row = cell + vStep; ; row += vStep, height++) {
        let run = 0;
        while (run < width && this.continues(face, row + run * uStep, run * uSlope + height * vSlope)) run++;
        if (run < width) break;
        while (run > 0) waiting[row + --run * uStep] = 0;
      }

    const quads = this.quads.reserve(Quad.QUAD_FIELDS);
    const at = this.quads.length;
    this.quads.length += Quad.QUAD_FIELDS;
    const corner = this.points[face] + along(axis, patch.depth) + along(u, patch.u0) + along(v, patch.v0);
    const material = this.materials[face];
    Quad.setFaces(quads, at, corner, width * (patch.u1 - patch.u0), height * (patch.v1 - patch.v0), material, side);
    Quad.setShades(quads, at, shade, uSlope, vSlope, twist);
  }

  /** Whether a face waits in `cell` that is like `face`, but for `change` in each of its shades. */
  private continues(face: number, cell: number, change: number): boolean {
    const other = this.waiting[cell] - 1;
    if (other < 0 || this.materials[other] !== this.materials[face]) return false;
    if (this.patches[other] !== this.patches[face]) return false;
    return !this.shaded || shadesDifferBy(this.shades, 4 * face, 4 * other, change);
  }
}
