import { lowestBit } from '../voxels/bits.js';
import { SHAPE_UNITS } from '../voxels/materials.js';
import { MAX_CELLS, MAX_ROWS, type PieceGrid, along, uAxis, vAxis } from './piece-grid.js';
import * as Quad from './quads.js';
import { type CornerShader, PLAIN_SHADE, shadesDifferBy } from './shade.js';

/**
 * Joins the faces of occluders into quads, by the same rule as `FaceMerger`. They are most of any mesh, and all have
 * one shape, so they are never listed: a face is a bit in a row along x.
 */
export class OccluderMerger {
  /** For each row, the open voxels whose face no quad has taken yet. All zero between runs. */
  private readonly waiting = new Int32Array(MAX_ROWS);
  /** The first point of each row that has a face. */
  private readonly rowPoints = new Int32Array(MAX_ROWS);
  /** Four for each cell that has a face. */
  private readonly shades = new Int32Array(4 * MAX_CELLS);
  private side = 0;
  private shaded = false;
  /** From an open cell to the occluder behind it. */
  private back = 0;

  constructor(
    private readonly grid: PieceGrid,
    private readonly shader: CornerShader,
    private readonly quads: Quad.Scratch,
  ) {}

  /** `shader` must be turned to this side. */
  merge(side: number, shaded: boolean): void {
    const { grid, waiting, rowPoints } = this;
    const count = grid.findFronts(side, waiting, rowPoints);
    this.side = side;
    this.shaded = shaded;
    this.back = -grid.step(side);
    if (shaded) for (let index = 0; index < count; index++) this.shadeRow(grid.rowAt(rowPoints[index]));
    // The face lies at the back of the voxel that owns it.
    const wall = side & 1 ? 0 : along(side >> 1, SHAPE_UNITS);
    for (let index = 0; index < count; index++) {
      const row = grid.rowAt(rowPoints[index]);
      while (waiting[row] !== 0) this.grow(row, rowPoints[index] + wall);
    }
  }

  private shadeRow(row: number): void {
    for (let bits = this.waiting[row]; bits !== 0; bits &= bits - 1) {
      const cell = row * this.grid.stride[1] + lowestBit(bits) + 1;
      this.shader.shade(cell, this.shades, 4 * cell);
    }
  }

  /** Makes a quad that starts at the first waiting face of a row. */
  private grow(row: number, rowPoint: number): void {
    const { waiting, shades, shaded, side } = this;
    const { stride, size, voxels } = this.grid;
    const axis = side >> 1;
    const bit = waiting[row] & -waiting[row];
    const x = lowestBit(bit) + 1;
    const cell = row * stride[1] + x;
    const material = voxels[cell + this.back];
    const shade = shaded ? shades[4 * cell] : PLAIN_SHADE;
    const uSlope = shaded ? shades[4 * cell + 1] - shade : 0;
    const vSlope = shaded ? shades[4 * cell + 2] - shade : 0;
    const twist = shaded ? (shades[4 * cell + 3] - shade - uSlope - vSlope) | 0 : 0;

    let width = 1;
    let height = 1;
    waiting[row] ^= bit;
    if (twist === 0) {
      const uStep = stride[uAxis(axis)];
      // What the quad takes along u: some bits of one row, or for a face across x, one bit of several rows.
      let bits = bit;
      let rows = 1;
      if (axis === 0)
        for (; waiting[row + rows] & bit && this.continues(cell, cell + rows * uStep, material, rows * uSlope); width++)
          waiting[row + rows++] ^= bit;
      else
        for (let next = bit << 1; waiting[row] & next; next <<= 1, width++) {
          if (!this.continues(cell, cell + width, material, width * uSlope)) break;
          waiting[row] ^= next;
          bits |= next;
        }

      const vStep = stride[vAxis(axis)];
      const vRows = axis === 2 ? 1 : size[1] + 2;
      for (let next = row + vRows; ; next += vRows, height++) {
        let missing = ~waiting[next] & bits;
        for (let index = 1; index < rows; index++) missing |= ~waiting[next + index] & bits;
        if (missing !== 0) break;
        const start = cell + height * vStep;
        let run = 0;
        while (run < width && this.continues(cell, start + run * uStep, material, run * uSlope + height * vSlope))
          run++;
        if (run < width) break;
        for (let index = 0; index < rows; index++) waiting[next + index] ^= bits;
      }
    }

    const quads = this.quads.reserve(Quad.QUAD_FIELDS);
    const at = this.quads.length;
    this.quads.length += Quad.QUAD_FIELDS;
    Quad.setFaces(quads, at, rowPoint + SHAPE_UNITS * x, SHAPE_UNITS * width, SHAPE_UNITS * height, material, side);
    Quad.setShades(quads, at, shade, uSlope, vSlope, twist);
  }

  /** Whether the face in `other` is like that in `cell`, but for `change` in each of its shades. */
  private continues(cell: number, other: number, material: number, change: number): boolean {
    if (this.grid.voxels[other + this.back] !== material) return false;
    return !this.shaded || shadesDifferBy(this.shades, 4 * cell, 4 * other, change);
  }
}
