import { BRICK_ROWS, BRICK_SIZE, FULL_ROWS, type GridNode } from './bit-grid.js';
import { reverseBits, transposeBits } from './bits.js';
import { type Box, type Vec3, boxContains, vec3 } from './box.js';
import { grown } from './grown.js';
import type { OpacityGrid } from './opacity-grid.js';

const BRICK_WORDS = 4 * BRICK_ROWS;
// All chunks that are wholly open share one brick, and all that are wholly opaque share another.
const OPEN_BRICK = 0;
const OPAQUE_BRICK = BRICK_WORDS;

/** Whether an index into `bits` belongs to a chunk with nothing opaque. */
export const isInOpenBrick = (index: number): boolean => index < OPAQUE_BRICK;

const copies = new WeakMap<OpacityGrid, DenseGrid>();

/**
 * A flat copy of an opacity grid for the partition and the PVS, which read every voxel many times and so trade
 * memory for speed. Each brick is stored four times, so that a sweep in any direction reads whole rows:
 * along +x and -x (word y + 32z), then along +z and -z (word y + 32x).
 */
export class DenseGrid {
  readonly inner: Box;
  /** The low corner of the table, which covers `inner` and one voxel around it. */
  readonly origin: Vec3;
  /** The table's size in chunks. */
  readonly chunkCounts: Vec3;
  /** For each chunk, x fastest, where its brick starts in `bits`. */
  readonly table: Int32Array;
  bits: Int32Array;
  private usedWords = 2 * BRICK_WORDS;
  private readonly freeBricks: number[] = [];
  private copied = new Set<GridNode>();
  private version = -1;

  private constructor(private readonly source: OpacityGrid) {
    const { inner } = source;
    this.inner = inner;
    this.origin = vec3((axis) => (inner.min[axis] - 1) & -BRICK_SIZE);
    this.chunkCounts = vec3((axis) => ((inner.max[axis] - this.origin[axis]) >> 5) + 1);
    this.table = new Int32Array(this.chunkCounts[0] * this.chunkCounts[1] * this.chunkCounts[2]);
    const mixed = source.bricks().filter(({ rows }) => rows !== FULL_ROWS).length;
    this.bits = new Int32Array((mixed + 2) * BRICK_WORDS).fill(-1, OPAQUE_BRICK, OPAQUE_BRICK + BRICK_WORDS);
  }

  /** Returns the grid's one copy, up to date. */
  static of(grid: OpacityGrid): DenseGrid {
    const copy = copies.get(grid) ?? new DenseGrid(grid);
    copies.set(grid, copy);
    copy.update();
    return copy;
  }

  /** Copies the bricks that changed since the last call. */
  update(): void {
    const { source, table } = this;
    if (this.version === source.version) return;
    this.version = source.version;
    const current = new Set(source.bricks());
    for (const brick of this.copied) {
      if (current.has(brick)) continue;
      const slot = this.slotAt(brick.x, brick.y, brick.z);
      if (table[slot] > OPAQUE_BRICK) this.freeBricks.push(table[slot]);
      table[slot] = OPEN_BRICK;
    }
    for (const brick of current)
      if (!this.copied.has(brick)) table[this.slotAt(brick.x, brick.y, brick.z)] = this.addBrick(brick.rows);
    this.copied = current;
  }

  isOpaque(x: number, y: number, z: number): boolean {
    if (!boxContains(this.inner, x, y, z)) return false;
    return ((this.bits[this.table[this.slotAt(x, y, z)] + (y & 31) + ((z & 31) << 5)] >>> (x & 31)) & 1) === 1;
  }

  private slotAt(x: number, y: number, z: number): number {
    const { origin, chunkCounts } = this;
    return ((x - origin[0]) >> 5) + chunkCounts[0] * (((y - origin[1]) >> 5) + chunkCounts[1] * ((z - origin[2]) >> 5));
  }

  /** Returns where the brick starts in `bits`. */
  private addBrick(rows: Int32Array): number {
    if (rows === FULL_ROWS) return OPAQUE_BRICK;
    const start = this.freeBricks.pop() ?? (this.usedWords += BRICK_WORDS) - BRICK_WORDS;
    if (start === this.bits.length) this.bits = grown(this.bits);
    const { bits } = this;
    const alongZ = start + 2 * BRICK_ROWS;
    bits.set(rows, start);
    bits.set(rows, alongZ);
    for (let y = 0; y < 32; y++) transposeBits(bits, alongZ + y, 32);
    for (let row = 0; row < BRICK_ROWS; row++) {
      bits[start + BRICK_ROWS + row] = reverseBits(bits[start + row]);
      bits[alongZ + BRICK_ROWS + row] = reverseBits(bits[alongZ + row]);
    }
    return start;
  }
}
