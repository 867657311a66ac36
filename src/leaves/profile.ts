import { countBits, rangeBits } from '../voxels/bits.js';
import type { Box } from '../voxels/box.js';
import { isInOpenBrick } from '../voxels/dense-grid.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { U, V, W } from '../voxels/axis-roles.js';
import { Orientation } from '../voxels/orientation.js';

/** How much of a box is open, slab by slab along one axis. */
export class Profile {
  /** The number of slabs. */
  length = 0;
  /** The open voxels of each slab. */
  readonly open: Int32Array;
  /** At `i`, the open voxels of slab `i` whose neighbour in slab `i - 1` is open too, up to `i = length`. */
  readonly through: Int32Array;
  private readonly orientation: Orientation;
  private readonly box = new Int32Array(6);

  constructor(grid: OpacityGrid, axis: number) {
    this.orientation = new Orientation(grid, axis, 0);
    this.open = new Int32Array(grid.inner.max[axis] - grid.inner.min[axis] + 2);
    this.through = new Int32Array(this.open.length);
  }

  /** The box must lie within the grid's inner box. */
  measure(levelBox: Box): this {
    const { box } = this;
    this.orientation.fromBox(levelBox, box);
    this.length = box[W + 3] - box[W];
    const area = (box[U + 3] - box[U]) * (box[V + 3] - box[V]);
    this.open.fill(area, 0, this.length + 1);
    this.through.fill(area, 0, this.length + 1);
    for (let word = box[U] >> 5; word << 5 < box[U + 3]; word++)
      for (let v = box[V]; v < box[V + 3]; v = (v | 31) + 1)
        this.subtractColumn(word, v, Math.min(box[V + 3], (v | 31) + 1) - v);
    return this;
  }

  get volume(): number {
    let volume = 0;
    for (let slab = 0; slab < this.length; slab++) volume += this.open[slab];
    return volume;
  }

  /** From the first slab with an open voxel to the last. */
  get openLength(): number {
    let first = 0;
    let end = this.length;
    while (first < end && this.open[first] === 0) first++;
    while (first < end && this.open[end - 1] === 0) end--;
    return end - first;
  }

  /** The walls that the open voxels have on their two sides along this axis. */
  get faces(): number {
    let faces = 0;
    for (let slab = 0; slab < this.length; slab++)
      faces += 2 * this.open[slab] - this.through[slab] - this.through[slab + 1];
    return faces;
  }

  /** Takes off the opaque voxels in `rows` rows of one word, all within one column of chunks. */
  private subtractColumn(word: number, v: number, rows: number): void {
    const { orientation, box, open, through } = this;
    const { bits } = orientation.grid;
    const { rowStep } = orientation;
    const columns = rangeBits(box[U], box[U + 3], word);
    let before = orientation.indexOf(word, v, box[W] - 1);
    for (let slab = 0; slab <= this.length; slab++) {
      const w = box[W] + slab;
      const here = orientation.indexOf(word, v, w);
      if (!isInOpenBrick(here) || !isInOpenBrick(before)) {
        let opaque = 0;
        let blocked = 0;
        for (let offset = 0; offset < rows * rowStep; offset += rowStep) {
          const row = bits[here + offset] & columns;
          opaque += countBits(row);
          blocked += countBits(row | (bits[before + offset] & columns));
        }
        open[slab] -= opaque;
        through[slab] -= blocked;
      }
      if (isInOpenBrick(here)) slab += 31 - (w & 31);
      before = here;
    }
  }
}
