import { rangeBits } from '../voxels/bits.js';
import { grown } from '../voxels/grown.js';
import type { Orientation } from '../voxels/orientation.js';

// Bits wrap round every 128 × 64 × 128 voxels. Two voxels that share a bit can only make a box seem visible.
const WORDS = 4;
const ROWS = 64;
const LAYERS = 128;

/** The voxels that an eye sweep passed. They are logged as boxes, and turned into bits only if someone asks. */
export class SweptVoxels {
  private boxes = new Int32Array(6 * 256);
  private length = 0;
  private readonly bounds = new Int32Array(6);
  private bits = new Int32Array(0);
  private drawnLength = -1;

  clear(): void {
    this.length = 0;
    this.drawnLength = -1;
  }

  add(orientation: Orientation, box: Int32Array): void {
    if (this.length === this.boxes.length) this.boxes = grown(this.boxes);
    orientation.toLevel(box, this.boxes, this.length);
    this.length += 6;
  }

  /** A quick test of whether a box, which may be fractional, is within a voxel of the box around them all. */
  isNear(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
    if (this.drawnLength !== this.length) this.draw();
    const { bounds } = this;
    return (
      x0 <= bounds[3] && x1 >= bounds[0] && z0 <= bounds[5] && z1 >= bounds[2] && y0 <= bounds[4] && y1 >= bounds[1]
    );
  }

  /** Whether a voxel of a whole-numbered box was passed. Changes the box. */
  touches(box: Int32Array): boolean {
    if (this.drawnLength !== this.length) this.draw();
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = Math.max(box[axis], this.bounds[axis]);
      box[axis + 3] = Math.min(box[axis + 3], this.bounds[axis + 3]);
    }
    return box[0] < box[3] && this.visit(box, 0, false);
  }

  private draw(): void {
    const { boxes, bounds } = this;
    if (this.bits.length === 0) this.bits = new Int32Array(WORDS * ROWS * LAYERS);
    this.bits.fill(0);
    bounds.fill(2 ** 30, 0, 3).fill(-(2 ** 30), 3, 6);
    for (let at = 0; at < this.length; at += 6) {
      this.visit(boxes, at, true);
      for (let axis = 0; axis < 3; axis++) {
        bounds[axis] = Math.min(bounds[axis], boxes[at + axis] - 1);
        bounds[axis + 3] = Math.max(bounds[axis + 3], boxes[at + axis + 3] + 1);
      }
    }
    this.drawnLength = this.length;
  }

  /** Sets the bits of a box, or looks for one that is set. */
  private visit(boxes: Int32Array, at: number, set: boolean): boolean {
    const { bits } = this;
    const endY = Math.min(boxes[at + 4], boxes[at + 1] + ROWS);
    const endZ = Math.min(boxes[at + 5], boxes[at + 2] + LAYERS);
    for (let word = boxes[at] >> 5; word << 5 < boxes[at + 3]; word++) {
      const columns = rangeBits(boxes[at], boxes[at + 3], word);
      for (let z = boxes[at + 2]; z < endZ; z++)
        for (let y = boxes[at + 1]; y < endY; y++) {
          const index = (y & (ROWS - 1)) + ROWS * ((z & (LAYERS - 1)) + LAYERS * (word & (WORDS - 1)));
          if (set) bits[index] |= columns;
          else if ((bits[index] & columns) !== 0) return true;
        }
    }
    return false;
  }
}
