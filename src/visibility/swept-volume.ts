import { U, V, W } from '../voxels/axis-roles.js';
import { rangeBits } from '../voxels/bits.js';
import { grown } from '../voxels/grown.js';
import { ENDLESS, Rays } from './rays.js';

// A segment is a beam's four numbers, and then these.
const START = 4;
const END = 5;
/** The greatest `END` in the segment's subtree. */
const DEEPEST = 6;
/** Where the segment's subtree ends in the list. */
const SKIP = 7;
/** Where the segment's voxels are in `words`, or -1 if every voxel that it meets counts. */
const VOXELS = 8;
const SEGMENT_NUMBERS = 9;

/**
 * The space that an eye sweep passed through. It is stored as the sweep ran: a tree of beam segments for each
 * orientation, in preorder, in which a child is narrower than its parent and starts where the parent ends. An open
 * view of any length is thus a few segments, and a test of a box descends only into the beams that point at it.
 */
export class SweptVolume {
  /** The voxel from which oriented coordinates are measured. */
  readonly base = new Int32Array(3);
  /** Whether the sweep ran at all. If it did not, every box counts as touched. */
  isSwept = false;
  /** Whether the near plane cuts a wall or lies beyond one, so that the view sees through it. */
  insideWall = false;
  /** Where the next segment goes. */
  length = 0;
  private segments = new Float64Array(64 * SEGMENT_NUMBERS);
  /** For each segment that is one slab among obstacles: its first u and v, its number of rows, and the rows. */
  private words = new Int32Array(256);
  private wordCount = 0;
  private readonly trees: { rays: Rays; start: number }[] = [];
  private treeCount = 0;
  private readonly box = new Float64Array(6);

  begin(insideWall: boolean): void {
    this.length = this.wordCount = this.treeCount = 0;
    this.isSwept = false;
    this.insideWall = insideWall;
  }

  /** Starts the tree of one orientation, and returns its rays for the caller to fill in. */
  addTree(): Rays {
    const tree = (this.trees[this.treeCount++] ??= { rays: new Rays(), start: 0 });
    tree.start = this.length;
    return tree.rays;
  }

  /** Adds a segment in which a beam passes from slab `start` to slab `end`. */
  add(beam: Float64Array, start: number, end: number): void {
    if (this.length + SEGMENT_NUMBERS > this.segments.length) {
      const longer = new Float64Array(2 * this.segments.length);
      longer.set(this.segments);
      this.segments = longer;
    }
    const { segments, length } = this;
    for (let index = 0; index < 4; index++) segments[length + index] = beam[index];
    segments[length + START] = start;
    segments[length + END] = end;
    segments[length + VOXELS] = -1;
    this.length += SEGMENT_NUMBERS;
  }

  /** Makes the last segment go on for ever. */
  leaveOpen(): void {
    this.segments[this.length - SEGMENT_NUMBERS + END] = ENDLESS;
  }

  /** Restricts the last segment, which is one slab long, to these rows of voxels from (u, v) on. */
  setVoxels(u: number, v: number, rows: Int32Array, count: number): void {
    const at = this.wordCount;
    this.wordCount += 3 + count;
    if (this.wordCount > this.words.length) this.words = grown(this.words, this.wordCount);
    const { words } = this;
    this.segments[this.length - SEGMENT_NUMBERS + VOXELS] = at;
    words[at] = u;
    words[at + 1] = v;
    words[at + 2] = count;
    for (let row = 0; row < count; row++) words[at + 3 + row] = rows[row];
  }

  /** Makes the segments from `first` up to `end` a chain, and the subtrees that were added after them its children. */
  closeChain(first: number, end: number): void {
    if (first === end) return;
    const { segments, length } = this;
    let deepest = segments[end - SEGMENT_NUMBERS + END];
    for (let child = end; child < length; child = segments[child + SKIP] | 0)
      if (segments[child + DEEPEST] > deepest) deepest = segments[child + DEEPEST];
    for (let at = first; at < end; at += SEGMENT_NUMBERS) {
      segments[at + DEEPEST] = deepest;
      segments[at + SKIP] = length;
    }
  }

  /** Whether a ray passed through a box that is grown by `margin`. The box may be fractional or infinite. */
  touches(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number, margin: number): boolean {
    return this.firstTouch(x0, y0, z0, x1, y1, z1, margin, 0) >= 0;
  }

  /**
   * Returns the first segment, from `from` on, in which a ray passed through such a box, or -1. No earlier segment
   * touches any part of the box, so the search for a part can start there.
   */
  firstTouch(
    x0: number,
    y0: number,
    z0: number,
    x1: number,
    y1: number,
    z1: number,
    margin: number,
    from: number,
  ): number {
    if (!this.isSwept) return 0;
    const { base, box, trees, treeCount } = this;
    box[0] = Math.max(x0 - base[0] - margin, -ENDLESS);
    box[1] = Math.max(y0 - base[1] - margin, -ENDLESS);
    box[2] = Math.max(z0 - base[2] - margin, -ENDLESS);
    box[3] = Math.min(x1 - base[0] + margin, ENDLESS);
    box[4] = Math.min(y1 - base[1] + margin, ENDLESS);
    box[5] = Math.min(z1 - base[2] + margin, ENDLESS);
    for (let index = 0; index < treeCount; index++) {
      const { rays } = trees[index];
      const start = Math.max(trees[index].start, from);
      const end = index + 1 < treeCount ? trees[index + 1].start : this.length;
      if (start >= end) continue;
      rays.setBox(this.box);
      const at = this.searchTree(rays, start, end);
      if (at >= 0) return at;
    }
    return -1;
  }

  private searchTree(rays: Rays, start: number, end: number): number {
    const { segments } = this;
    const { box, eye, drift, spread } = rays;
    const near = spread === 1 && box[W] <= 0 ? 0 : box[W];
    const far = box[W + 3];
    if (far < near) return -1;
    // The rectangle around the rays that meet the box. Where it divides zero by zero, NaN fails the tests below.
    const lowU = spread === 1 ? box[U] / far : box[U] - drift[U] * far;
    const lowV = spread === 1 ? box[V] / far : box[V] - drift[V] * far;
    const highU = spread === 1 ? box[U + 3] / near : box[U + 3] - drift[U] * near;
    const highV = spread === 1 ? box[V + 3] / near : box[V + 3] - drift[V] * near;
    const nearSlab = near + eye[W];
    const farSlab = far + eye[W];
    for (let at = start; at < end;) {
      if (
        segments[at + DEEPEST] < nearSlab ||
        segments[at] > highU ||
        segments[at + 1] > highV ||
        segments[at + 2] < lowU ||
        segments[at + 3] < lowV ||
        segments[at + START] > farSlab
      ) {
        at = segments[at + SKIP] | 0;
        continue;
      }
      if (segments[at + END] >= nearSlab && segments[at + END] > segments[at + START]) {
        rays.enter = Math.max(segments[at + START] - eye[W], near);
        rays.exit = segments[at + END] - eye[W];
        if (rays.clipToBox(segments, at) && this.hasVoxelInBox(rays, segments[at + VOXELS] | 0)) return at;
      }
      at += SEGMENT_NUMBERS;
    }
    return -1;
  }

  private hasVoxelInBox({ box, eye }: Rays, at: number): boolean {
    if (at < 0) return true;
    const { words } = this;
    const firstU = Math.max(box[U] + eye[U] - words[at], 0) | 0;
    const endU = Math.min(box[U + 3] + eye[U] - words[at] + 1, 32) | 0;
    const firstV = Math.max(box[V] + eye[V] - words[at + 1], 0) | 0;
    const endV = Math.min(box[V + 3] + eye[V] - words[at + 1] + 1, words[at + 2]) | 0;
    const columns = rangeBits(firstU, endU, 0);
    for (let row = firstV; row < endV; row++) if ((words[at + 3 + row] & columns) !== 0) return true;
    return false;
  }
}
