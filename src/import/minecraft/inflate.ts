import { inNode } from '../../workers/platform.js';
import { badInput } from '../limits.js';

/** Browsers inflate all of a slice at once, and deflate expands a thousandfold at most. */
const SLICE_BYTES = 16_384;

/** Node's `DecompressionStream` hands over 16 KiB at a time, which takes four times as long as pieces of this size. */
const NODE_PIECE_BYTES = 2 ** 19;

function slicesOf(bytes: Uint8Array): ReadableStream<Uint8Array<ArrayBuffer>> {
  let offset = 0;
  return new ReadableStream({
    pull(controller) {
      controller.enqueue(new Uint8Array(bytes.subarray(offset, (offset += SLICE_BYTES))));
      if (offset >= bytes.length) controller.close();
    },
  });
}

async function* inflateInBrowser(gzip: Uint8Array): AsyncGenerator<Uint8Array> {
  const reader = slicesOf(gzip).pipeThrough(new DecompressionStream('gzip')).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // The stream may have failed further on, in data that is not wanted.
    await reader.cancel().catch(() => undefined);
  }
}

const inflateInNode = (gzip: Uint8Array): AsyncIterable<Uint8Array> =>
  process.getBuiltinModule('node:zlib').createGunzip({ chunkSize: NODE_PIECE_BYTES }).end(gzip);

/** The data of a gzip file, piece by piece. It is inflated only as far as it is asked for. */
export async function* inflate(gzip: Uint8Array): AsyncGenerator<Uint8Array> {
  try {
    yield* inNode ? inflateInNode(gzip) : inflateInBrowser(gzip);
  } catch {
    throw badInput('is cut short or damaged: its gzip data does not unpack');
  }
}
