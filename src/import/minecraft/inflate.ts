import { badInput } from '../limits.js';

/** Browsers inflate all of a slice at once, and deflate expands a thousandfold at most. */
const SLICE_BYTES = 16_384;

/** Room for the piece that crosses the wanted length. */
const SPARE_BYTES = 2 ** 20;

function slicesOf(bytes: Uint8Array): ReadableStream<Uint8Array<ArrayBuffer>> {
  let offset = 0;
  return new ReadableStream({
    pull(controller) {
      controller.enqueue(new Uint8Array(bytes.subarray(offset, (offset += SLICE_BYTES))));
      if (offset >= bytes.length) controller.close();
    },
  });
}

function isAllZero(bytes: Uint8Array): boolean {
  for (let index = 0; index < bytes.length; index++) if (bytes[index] !== 0) return false;
  return true;
}

/** Inflates gzip only as far as it is asked to, so that a decompression bomb is refused before it has cost anything. */
export class Inflater {
  private readonly reader: ReadableStreamDefaultReader<Uint8Array>;
  private buffer = new Uint8Array(0);
  private length = 0;

  constructor(bytes: Uint8Array) {
    this.reader = slicesOf(bytes).pipeThrough(new DecompressionStream('gzip')).getReader();
  }

  /** The data from its start: at least `wanted` bytes, or all that there is. */
  async upTo(wanted: number): Promise<Uint8Array> {
    while (this.length < wanted) {
      const { value: piece } = await this.reader.read().catch(() => {
        throw badInput('is cut short or damaged: its gzip data does not unpack');
      });
      if (!piece) break;
      if (this.length + piece.length > this.buffer.length)
        this.grow(Math.max(wanted + SPARE_BYTES, this.length + piece.length));
      // Pages that are never written take no memory, and most of a huge schematic is air.
      if (!isAllZero(piece)) this.buffer.set(piece, this.length);
      this.length += piece.length;
    }
    return this.buffer.subarray(0, this.length);
  }

  private grow(capacity: number): void {
    const buffer = new Uint8Array(capacity);
    buffer.set(this.buffer.subarray(0, this.length));
    this.buffer = buffer;
  }

  /** A stream that has failed rejects here again, with an error that `upTo` has already reported. */
  async close(): Promise<void> {
    await this.reader.cancel().catch(() => undefined);
  }
}
