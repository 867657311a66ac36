import { VoxleafError } from '../voxels/errors.js';
import { type BlockRef, MAX_BLOCK_BYTES, checksum } from './block.js';
import { ByteReader, ByteWriter, damaged } from './bytes.js';

/** A stored format: a header, a root block, and the blocks that the root lists. */
export interface Format {
  /** Eight ASCII characters. */
  magic: string;
  version: number;
  /** Error messages call a file of this format by these words. */
  noun: string;
}

export const HEADER_BYTES = 20;

export function writeContainer(
  format: Format,
  root: Uint8Array,
  blocks: readonly Uint8Array[] = [],
): Uint8Array<ArrayBuffer> {
  const header = new ByteWriter();
  header.raw(new TextEncoder().encode(format.magic));
  for (const field of [format.version, root.length, checksum(root)]) header.uint32(field);
  const parts = [header.finish(), root, ...blocks];
  const file = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    file.set(part, offset);
    offset += part.length;
  }
  return file;
}

/** Checks the start of a file, and says where its root is. */
export function readHeader(format: Format, start: Uint8Array): BlockRef {
  const refuse = (why: string): VoxleafError => new VoxleafError('pack', why);
  const text = new TextDecoder().decode(start.subarray(0, HEADER_BYTES));
  if (start.length === 0) throw refuse('is empty');
  if (text.trimStart().startsWith('<')) throw refuse(`is an HTML or XML page, not ${format.noun}: check the address`);
  if (!format.magic.startsWith(text.slice(0, 8))) throw refuse(`is not ${format.noun}`);
  const reader = new ByteReader(start);
  reader.raw(8);
  const version = reader.uint32();
  if (version !== format.version) {
    throw refuse(`is ${format.noun} of format ${version}, and this voxleaf reads format ${format.version}`);
  }
  const root = { offset: HEADER_BYTES, length: reader.uint32(), checksum: reader.uint32() };
  if (root.length === 0 || root.length > MAX_BLOCK_BYTES) throw damaged('its header is wrong');
  return root;
}

/** Lists blocks that lie end to end. Lengths and checksums are kept apart, since only the lengths compress. */
export function writeBlockTable(writer: ByteWriter, blocks: readonly Uint8Array[]): void {
  writer.varint(blocks.length);
  for (const block of blocks) writer.varint(block.length);
  for (const block of blocks) writer.uint32(checksum(block));
}

export class BlockTable {
  readonly count: number;
  /** The offset just past the last block. */
  readonly end: number;
  private readonly offsets: Float64Array;
  private readonly checksums: Uint32Array;

  constructor(reader: ByteReader, start: number) {
    this.count = reader.count();
    this.offsets = new Float64Array(this.count + 1).fill(start);
    for (let i = 0; i < this.count; i++) this.offsets[i + 1] = this.offsets[i] + reader.varint();
    this.checksums = new Uint32Array(this.count).map(() => reader.uint32());
    this.end = this.offsets[this.count];
  }

  ref(index: number): BlockRef {
    const offset = this.offsets[index];
    return { offset, length: this.offsets[index + 1] - offset, checksum: this.checksums[index] };
  }
}
