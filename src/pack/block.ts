import { VoxleafError } from '../voxels/errors.js';
import { ByteReader, ByteWriter, damaged } from './bytes.js';

/** One block may hold at most this many bytes once it is inflated. */
export const MAX_BLOCK_BYTES = 2 ** 28;

/** Deflate cannot shrink data by more than this factor (RFC 1951: 258 bytes from two bits). */
const MAX_DEFLATE_RATIO = 1032;

/** Under Node, a smaller block is inflated at once, since setting up a stream takes ten times as long. */
const SMALL_BLOCK_BYTES = 32 * 1024;

/** Where a block lies in its file, and the checksum that its bytes must have. */
export interface BlockRef {
  offset: number;
  length: number;
  checksum: number;
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});

/** CRC-32, as in gzip and PNG. */
export function checksum(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export const matches = (block: Uint8Array, ref: BlockRef): boolean =>
  block.length === ref.length && checksum(block) === ref.checksum;

/** Wraps a payload as a block. If `deflated` is given, the block stores that form instead. */
export function packBlock(payload: Uint8Array, deflated?: Uint8Array): Uint8Array {
  if (payload.length > MAX_BLOCK_BYTES) throw new VoxleafError('limit', 'One block of a pack holds at most 256 MiB');
  const writer = new ByteWriter();
  writer.varint(2 * payload.length + (deflated ? 1 : 0));
  writer.raw(deflated ?? payload);
  return writer.finish();
}

/** The payload of a block that has been through `inflateBlock`, or was never deflated. */
export function unpackBlock(block: Uint8Array): Uint8Array {
  const reader = new ByteReader(block);
  const head = reader.varint();
  if (head & 1) throw damaged('a block does not inflate');
  return reader.raw(head >>> 1);
}

/**
 * Returns a block with its payload inflated. One that cannot be inflated is returned unchanged, and `unpackBlock`
 * refuses it.
 */
export async function inflateBlock(block: Uint8Array): Promise<Uint8Array> {
  if ((block[0] & 1) === 0) return block;
  try {
    const reader = new ByteReader(block);
    const length = reader.varint() >>> 1;
    if (length > Math.min(MAX_BLOCK_BYTES, MAX_DEFLATE_RATIO * block.length)) return block;
    let end = reader.position;
    const plain = new Uint8Array(end + length);
    plain.set(block.subarray(0, end));
    plain[0] ^= 1;
    const deflated = reader.raw(reader.remaining);
    // A stream that holds more than it claims makes `set` throw, which ends it.
    const write = (part: Uint8Array): void => plain.set(part, (end += part.length) - part.length);
    const zlib = length < SMALL_BLOCK_BYTES && globalThis.process?.getBuiltinModule?.('node:zlib');
    if (zlib) write(zlib.inflateRawSync(deflated, { maxOutputLength: SMALL_BLOCK_BYTES }));
    else
      await streamOf(deflated)
        .pipeThrough(new DecompressionStream('deflate-raw'))
        .pipeTo(new WritableStream({ write }));
    return end === plain.length ? plain : block;
  } catch {
    return block;
  }
}

const streamOf = (bytes: Uint8Array): ReadableStream =>
  new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
