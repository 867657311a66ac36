import { MAX_NBT_BYTES, badInput, checkLimit } from '../../limits.js';

/** A block starts with "LZ4Block", its method, its packed and unpacked lengths, and a checksum. */
const HEADER_BYTES = 21;
const STORED = 1;
const MIN_MATCH = 4;

const damaged = (): Error => badInput('is damaged: its LZ4 data does not unpack');

/** Unpacks the block stream of lz4-java, which servers can write since 1.20.5. It is not the LZ4 frame format. */
export function unpackLz4(bytes: Uint8Array): Uint8Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const blocks: { isStored: boolean; packed: Uint8Array; start: number; end: number }[] = [];
  let length = 0;
  for (let at = 0; at + HEADER_BYTES <= bytes.length;) {
    const isStored = bytes[at + 8] >> 4 === STORED;
    const [packedLength, start] = [view.getUint32(at + 9, true), length];
    checkLimit((length += view.getUint32(at + 13, true)), MAX_NBT_BYTES, 'decompressed bytes');
    at += HEADER_BYTES;
    blocks.push({ isStored, packed: bytes.subarray(at, (at += packedLength)), start, end: length });
  }
  const data = new Uint8Array(length);
  for (const { isStored, packed, start, end } of blocks)
    if (!isStored) unpackBlock(packed, data.subarray(start, end));
    else if (packed.length === end - start) data.set(packed, start);
    else throw damaged();
  return data;
}

/** A block is a series of literal runs, each but the last followed by a copy of earlier output. */
function unpackBlock(packed: Uint8Array, data: Uint8Array): void {
  let [from, to] = [0, 0];
  const extend = (length: number): number => {
    for (let more = length === 15; more && from < packed.length; more = packed[from++] === 255) length += packed[from];
    return length;
  };
  while (from < packed.length) {
    const token = packed[from++];
    const literals = extend(token >> 4);
    if (from + literals > packed.length || to + literals > data.length) throw damaged();
    for (const end = to + literals; to < end;) data[to++] = packed[from++];
    if (from === packed.length) break;
    const distance = packed[from++] | (packed[from++] << 8);
    const end = to + extend(token & 15) + MIN_MATCH;
    if (distance === 0 || distance > to || end > data.length) throw damaged();
    for (; to < end; to++) data[to] = data[to - distance];
  }
  if (to !== data.length) throw damaged();
}
