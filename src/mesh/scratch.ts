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

/** A short array for a module's constants. Made from a length, it would lie in V8's heap, with no address to compile in. */
export const fixedInts = (length: number): Int32Array => new Int32Array(new ArrayBuffer(4 * length));
