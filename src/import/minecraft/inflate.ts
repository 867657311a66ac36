import { inNode } from '../../workers/platform.js';
import { badInput } from '../limits.js';

/** A browser inflates each slice in one go, and deflate can expand it a thousandfold, so slices are short. */
const SLICE_BYTES = 16_384;

/** Node's `DecompressionStream` hands over 16 KiB at a time, which takes four times as long as pieces of this size. */
const NODE_PIECE_BYTES = 2 ** 19;

/** A gzip stream ends with its length in four bytes, of which this many can be zero. */
const MAX_FINAL_ZEROS = 3;

/**
 * Some files are padded with zeros, which Node ignores and browsers refuse. The stream's own last bytes may be zeros
 * too, so those go in one at a time, and a refusal of one of them means that the stream has ended.
 */
async function* inflateInBrowser(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream(bytes[0] === 0x1f ? 'gzip' : 'deflate');
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const body = bytes.subarray(0, bytes.findLastIndex(Boolean) + 1);
  let isWritingZeros = false;
  const write = async (): Promise<void> => {
    for (let at = 0; at < body.length; at += SLICE_BYTES)
      await writer.write(new Uint8Array(body.subarray(at, at + SLICE_BYTES)));
    isWritingZeros = true;
    for (const zero of bytes.subarray(body.length, body.length + MAX_FINAL_ZEROS))
      await writer.write(Uint8Array.of(zero));
    isWritingZeros = false;
    await writer.close();
  };
  // A failed write also fails the reader.
  write().catch(() => undefined);
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } catch (error) {
    if (!isWritingZeros) throw error;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

const inflateInNode = (bytes: Uint8Array): AsyncIterable<Uint8Array> =>
  process.getBuiltinModule('node:zlib').createUnzip({ chunkSize: NODE_PIECE_BYTES }).end(bytes);

/** Yields the data of a gzip or zlib file piece by piece. It is inflated only as far as the caller reads. */
export async function* inflate(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  try {
    yield* inNode ? inflateInNode(bytes) : inflateInBrowser(bytes);
  } catch {
    throw badInput('is cut short or damaged: its compressed data does not unpack');
  }
}
