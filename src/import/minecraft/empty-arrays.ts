const MAX_SLAB_BYTES = 2 ** 28;
const PAGE_BYTES = 2 ** 14;

/**
 * Allocates arrays for ranges of some data, and fills them later. A page that is never written takes no physical memory,
 * so until then they cost nothing. Short arrays share a buffer, since each on its own would touch a page.
 */
export class EmptyArrays {
  private readonly arrays: { offset: number; array: Uint8Array }[] = [];
  private slab = new ArrayBuffer(0);
  private used = 0;

  /** Ranges must be added in ascending order. */
  add(offset: number, length: number): Uint8Array {
    if (this.used + length > this.slab.byteLength) {
      this.slab = new ArrayBuffer(Math.max(length, Math.min(offset, MAX_SLAB_BYTES)));
      this.used = 0;
    }
    const array = new Uint8Array(this.slab, this.used, length);
    this.used += length;
    this.arrays.push({ offset, array });
    return array;
  }

  /** Copies the data into the arrays, and stops reading after the last of them. */
  async fill(pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<void> {
    let next = 0;
    let start = 0;
    for await (const piece of pieces) {
      const end = start + piece.length;
      for (; next < this.arrays.length && this.arrays[next].offset < end; next++) {
        const { offset, array } = this.arrays[next];
        const from = Math.max(offset, start);
        copySparsely(piece.subarray(from - start, offset + array.length - start), array, from - offset);
        if (offset + array.length > end) break;
      }
      if (next === this.arrays.length) return;
      start = end;
    }
  }
}

/** Skips the pages that are all zero, since most of a huge schematic is air. */
function copySparsely(source: Uint8Array, target: Uint8Array, offset: number): void {
  for (let at = 0; at < source.length; at += PAGE_BYTES) {
    const page = source.subarray(at, at + PAGE_BYTES);
    if (!isAllZero(page)) target.set(page, offset + at);
  }
}

function isAllZero(bytes: Uint8Array): boolean {
  for (let index = 0; index < bytes.length; index++) if (bytes[index] !== 0) return false;
  return true;
}
