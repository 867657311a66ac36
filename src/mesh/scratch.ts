import { grown } from '../voxels/grown.js';

/** A list of 32-bit numbers that keeps its storage from one piece to the next. */
export class Scratch {
  values = new Int32Array(4096);
  length = 0;

  /** Makes room for `extra` more, and returns the storage. */
  reserve(extra: number): Int32Array<ArrayBuffer> {
    if (this.length + extra > this.values.length) this.values = grown(this.values, this.length + extra);
    return this.values;
  }
}

/** A message copies the whole buffer of each array in it, so this is small. */
const SLAB_BYTES = 2 ** 15;

/** Hands out many arrays from each buffer, because making a buffer takes as long as meshing a small piece. */
export class Slabs {
  private buffer = new ArrayBuffer(0);
  private used = 0;

  /** Returns an array of zeros. */
  take<Words>(Type: new (buffer: ArrayBuffer, offset: number, length: number) => Words, length: number): Words {
    if (this.used + 4 * length > this.buffer.byteLength) {
      this.buffer = new ArrayBuffer(Math.max(SLAB_BYTES, 4 * length));
      this.used = 0;
    }
    this.used += 4 * length;
    return new Type(this.buffer, this.used - 4 * length, length);
  }
}

/** A short array for a module's constants. Made from a length, it would lie in V8's heap, with no address to compile in. */
export const fixedInts = (length: number): Int32Array => new Int32Array(new ArrayBuffer(4 * length));
