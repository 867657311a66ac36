import { AXES_OF_ROLES, U, V, W } from './axis-roles.js';
import { BRICK_ROWS, BRICK_SIZE } from './bit-grid.js';
import type { Box } from './box.js';
import { DenseGrid } from './dense-grid.js';
import type { OpacityGrid } from './opacity-grid.js';

/**
 * The grid turned and mirrored so that one of the 24 classes of direction runs along +w, with slopes
 * from 0 to 1 in u and v. Oriented coordinates count from a corner of the grid's table.
 *
 * Boxes in hot code are six numbers, the low corner and then the high one.
 */
export class Orientation {
  readonly grid: DenseGrid;
  /** By role (`U`, `V`, `W`): the level's axis, and how to get there: level = base + sign × oriented. */
  readonly axes: Int32Array;
  readonly signs = new Int32Array(3);
  readonly bases = new Int32Array(3);
  /** By the level's axis. */
  readonly roles = new Int32Array(3);
  /** The grid's inner box and the open shell, one voxel thick, around it. */
  readonly domain = new Int32Array(6);
  /** Within a brick, the row at (v, w) is word `layout + ((v × rowStride + w × slabStride) ^ mirror)`. */
  readonly rowStride: number;
  private readonly slabStride: number;
  readonly mirror: number;
  private readonly layout: number;
  private readonly firstSlot: number;
  private readonly slotStrides = new Int32Array(3);

  /** Bit `role` of `flips` is set where that role runs against the level's axis. */
  constructor(source: OpacityGrid, axis: number, flips: number) {
    const grid = DenseGrid.of(source);
    const { origin, chunkCounts, inner } = grid;
    const strides = [1, chunkCounts[0], chunkCounts[0] * chunkCounts[1]];
    this.grid = grid;
    this.axes = Int32Array.from(AXES_OF_ROLES[axis]);
    let firstSlot = 0;
    this.axes.forEach((own, role) => {
      const flipped = (flips >> role) & 1;
      this.roles[own] = role;
      this.signs[role] = flipped ? -1 : 1;
      this.bases[role] = origin[own] + flipped * chunkCounts[own] * BRICK_SIZE;
      this.slotStrides[role] = this.signs[role] * strides[own];
      firstSlot += flipped * (chunkCounts[own] - 1) * strides[own];
    });
    this.firstSlot = firstSlot | 0;
    this.rowStride = axis === 1 ? 32 : 1;
    this.slabStride = axis === 1 ? 1 : 32;
    this.mirror = (flips & 2 ? 31 * this.rowStride : 0) | (flips & 4 ? 31 * this.slabStride : 0);
    this.layout = ((axis === 0 ? 2 : 0) + (flips & 1)) * BRICK_ROWS;
    this.fromBox(inner, this.domain);
    this.domain.forEach((edge, index) => (this.domain[index] = edge + (index < 3 ? -1 : 1)));
  }

  /** All 24, each followed at `index ^ 7` by its opposite. */
  static all(grid: OpacityGrid): Orientation[] {
    return Array.from({ length: 24 }, (_, index) => new Orientation(grid, index >> 3, index & 7));
  }

  /** Where the brick that holds the `word`th 32 voxels of row (v, w) starts in `grid.bits`. */
  private brickAt(word: number, v: number, w: number): number {
    const { slotStrides } = this;
    return this.grid.table[
      this.firstSlot + word * slotStrides[U] + (v >> 5) * slotStrides[V] + (w >> 5) * slotStrides[W]
    ];
  }

  /** Where those 32 voxels are in `grid.bits`. The next row in the same chunk is `rowStep` on. */
  indexOf(word: number, v: number, w: number): number {
    const row = ((v & 31) * this.rowStride + (w & 31) * this.slabStride) ^ this.mirror;
    return this.brickAt(word, v, w) + this.layout + row;
  }

  get rowStep(): number {
    return this.signs[V] * this.rowStride;
  }

  /** A bit for each open voxel. */
  openWord(word: number, v: number, w: number): number {
    return ~this.grid.bits[this.indexOf(word, v, w)];
  }

  /** A coordinate on the level's axis that plays `role`, oriented. */
  orient(role: number, value: number): number {
    return (value - this.bases[role]) * this.signs[role];
  }

  fromBox({ min, max }: Box, oriented: Int32Array): void {
    this.fromLevel(Int32Array.of(...min, ...max), oriented);
  }

  fromLevel(box: Int32Array, oriented: Int32Array, from = 0, to = 0): void {
    for (let role = 0; role < 3; role++) {
      const low = this.signs[role] > 0 ? 0 : 3;
      oriented[to + role + low] = this.orient(role, box[from + this.axes[role]]);
      oriented[to + role + 3 - low] = this.orient(role, box[from + this.axes[role] + 3]);
    }
  }

  toLevel(oriented: Int32Array, box: Int32Array, offset: number): void {
    for (let role = 0; role < 3; role++) {
      const sign = this.signs[role];
      const low = sign > 0 ? 0 : 3;
      box[offset + this.axes[role] + low] = this.bases[role] + sign * oriented[role];
      box[offset + this.axes[role] + 3 - low] = this.bases[role] + sign * oriented[role + 3];
    }
  }
}
