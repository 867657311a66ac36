import { AXES_OF_ROLES, U, V, W } from '../voxels/axis-roles.js';
import { BRICK_ROWS, type BitGrid } from '../voxels/bit-grid.js';
import { reverseBits } from '../voxels/bits.js';

const OPEN_ROWS = new Int32Array(BRICK_ROWS);
const CACHE_SLOTS = 512;
/** What a step of a sweep costs besides its rows. */
const READ_WORK = 12;

/**
 * Reads a grid that is turned and mirrored so that one of the 24 classes of direction runs along +w, with slopes from
 * 0 to 1 in u and v. Voxel `i` along a role is voxel `bases[role] + (i ^ flips[role])` along the world's `axes[role]`.
 */
export class SlabReader {
  readonly axes = new Int32Array(3);
  /** -1 where the role runs against the world's axis, and otherwise 0. */
  readonly flips = new Int32Array(3);
  readonly bases = new Int32Array(3);
  /** The rows that `read` returned last, with a set bit for each opaque voxel. */
  readonly rows = new Int32Array(32);
  /** Grows with the time that the sweep has spent, in rows read, and is the same on every machine. */
  work = 0;
  private readonly before = new Int32Array(32);
  private rowStride = 1;
  private slabStride = 32;
  /** The bricks that were read recently, which saves searching the octree, and the position of each. */
  private readonly cached: Int32Array[] = Array.from({ length: CACHE_SLOTS }, () => OPEN_ROWS);
  private readonly tags = new Int32Array(4 * CACHE_SLOTS);
  private turn = 0;

  constructor(readonly grid: BitGrid) {}

  /** Bits 3 and 4 of `orientation` choose the axis of w, and bit `role` mirrors that role. */
  orient(orientation: number, base: Int32Array): void {
    for (let role = 0; role < 3; role++) {
      this.axes[role] = AXES_OF_ROLES[orientation >> 3][role];
      this.flips[role] = -((orientation >> role) & 1);
      this.bases[role] = base[this.axes[role]];
    }
    this.rowStride = this.axes[W] === 1 ? 32 : 1;
    this.slabStride = 33 - this.rowStride;
    this.turn = (this.turn + 1) | 0;
  }

  /** Lets go of the cached bricks, so that those which the grid drops can be collected. */
  release(): void {
    this.cached.fill(OPEN_ROWS);
  }

  /** Reads up to 30 × 32 voxels of a slab into `rows`, and returns the union of the rows. */
  read(u: number, v: number, slab: number, width: number, height: number): number {
    const { rows, flips, bases, rowStride } = this;
    const mirrored = flips[U] !== 0;
    const first = mirrored ? bases[U] - u - width : bases[U] + u;
    const shift = first & 31;
    const w = bases[W] + (slab ^ flips[W]);
    const step = (flips[V] | 1) * rowStride;
    const columns = ~(-1 << width);
    let union = 0;
    this.work += height + READ_WORK;
    for (let row = 0; row < height;) {
      const level = bases[V] + ((v + row) ^ flips[V]);
      const low = this.brick(first >> 5, level >> 5, w >> 5);
      const high = shift + width > 32 ? this.brick((first >> 5) + 1, level >> 5, w >> 5) : low;
      const end = Math.min(height, row + 32 - ((v + row) & 31));
      for (let at = (level & 31) * rowStride + (w & 31) * this.slabStride; row < end; row++, at += step) {
        const word = ((low[at] >>> shift) | ((high[at] << 1) << (31 - shift))) & columns;
        rows[row] = mirrored && word !== 0 ? reverseBits(word) >>> (32 - width) : word;
        union |= word;
      }
    }
    return union;
  }

  /** Whether no ray can enter a slab at this voxel, because it or the voxel before it is opaque. */
  isClosed(u: number, v: number, slab: number): boolean {
    this.work += 2;
    return this.isOpaque(u, v, slab) || this.isOpaque(u, v, slab - 1);
  }

  /** Whether `isClosed` holds for a whole rectangle of any size. */
  isBlocked(u0: number, v0: number, u1: number, v1: number, slab: number): boolean {
    const { rows, before } = this;
    if (!this.isClosed(u0, v0, slab) || !this.isClosed(u1 - 1, v1 - 1, slab)) return false;
    for (let v = v0; v < v1; v += 32)
      for (let u = u0; u < u1; u += 30) {
        const width = Math.min(30, u1 - u);
        const height = Math.min(32, v1 - v);
        this.read(u, v, slab - 1, width, height);
        for (let row = 0; row < height; row++) before[row] = rows[row];
        this.read(u, v, slab, width, height);
        for (let row = 0; row < height; row++) if ((rows[row] | before[row]) !== ~(-1 << width)) return false;
      }
    return true;
  }

  private isOpaque(u: number, v: number, slab: number): boolean {
    const { flips, bases } = this;
    const column = bases[U] + (u ^ flips[U]);
    const level = bases[V] + (v ^ flips[V]);
    const w = bases[W] + (slab ^ flips[W]);
    const rows = this.brick(column >> 5, level >> 5, w >> 5);
    return ((rows[(level & 31) * this.rowStride + (w & 31) * this.slabStride] >>> column) & 1) === 1;
  }

  /** Returns the rows along u of the brick at these brick coordinates, which are not mirrored. */
  private brick(u: number, v: number, w: number): Int32Array {
    const { tags } = this;
    const slot = (u & 7) | ((v & 7) << 3) | ((w & 7) << 6);
    const at = 4 * slot;
    const hit = tags[at] === u && tags[at + 1] === v && tags[at + 2] === w && tags[at + 3] === this.turn;
    return hit ? this.cached[slot] : this.fetch(slot, u, v, w);
  }

  private fetch(slot: number, u: number, v: number, w: number): Int32Array {
    const { grid, tags } = this;
    const along = this.axes[W];
    tags[4 * slot] = u;
    tags[4 * slot + 1] = v;
    tags[4 * slot + 2] = w;
    tags[4 * slot + 3] = this.turn;
    const brick = grid.brickAt(
      32 * (along === 0 ? w : u),
      32 * (along === 1 ? w : v),
      32 * (along === 0 ? u : along === 1 ? v : w),
    );
    return (this.cached[slot] = !brick ? OPEN_ROWS : along === 0 ? grid.rowsAlongZ(brick) : brick.rows);
  }
}
