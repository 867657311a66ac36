import { badInput } from '../limits.js';

/** Browsers inflate all of a slice at once, and deflate expands a thousandfold at most. */
const SLICE_BYTES = 16_384;

function slicesOf(bytes: Uint8Array): ReadableStream<Uint8Array<ArrayBuffer>> {
  let offset = 0;
  return new ReadableStream({
    pull(controller) {
      controller.enqueue(new Uint8Array(bytes.subarray(offset, (offset += SLICE_BYTES))));
      if (offset >= bytes.length) controller.close();
    },
  });
}

/** Inflates gzip piece by piece until it ends or passes `limit` bytes, and gives the length reached. */
export async function inflatePieces(
  gzip: Uint8Array,
  limit: number,
  use?: (piece: Uint8Array, offset: number) => void,
): Promise<number> {
  const reader = slicesOf(gzip).pipeThrough(new DecompressionStream('gzip')).getReader();
  let length = 0;
  while (length <= limit) {
    const { value: piece } = await reader.read().catch(() => {
      throw badInput('is cut short or damaged: its gzip data does not unpack');
    });
    if (!piece) return length;
    use?.(piece, length);
    length += piece.length;
  }
  // The stream may have failed further on, in data that is not wanted.
  await reader.cancel().catch(() => undefined);
  return length;
}

/** All of the data, or else a start that is longer than `limit`. */
export async function inflateStart(gzip: Uint8Array, limit: number): Promise<Uint8Array> {
  const pieces: [Uint8Array, number][] = [];
  const data = new Uint8Array(await inflatePieces(gzip, limit, (piece, offset) => pieces.push([piece, offset])));
  for (const [piece, offset] of pieces) data.set(piece, offset);
  return data;
}

function isAllZero(bytes: Uint8Array): boolean {
  for (let index = 0; index < bytes.length; index++) if (bytes[index] !== 0) return false;
  return true;
}

/** For large data of a known length. Pages that are never written take no memory, and most of a huge schematic is air. */
export async function inflateAll(gzip: Uint8Array, length: number): Promise<Uint8Array> {
  const data = new Uint8Array(length);
  await inflatePieces(gzip, length, (piece, offset) => {
    if (!isAllZero(piece)) data.set(piece, offset);
  });
  return data;
}
