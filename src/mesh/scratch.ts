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
