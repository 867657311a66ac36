import { unpackBlock } from './block.js';
import { ByteReader, ByteWriter, damaged } from './bytes.js';

/** Neighbouring leaves have neighbouring indices, so one page serves one part of a level. */
export const LEAVES_PER_PAGE = 128;

/**
 * Encodes a PVS as runs of consecutive leaves, each a gap and then a length. The first gap counts from the leaf whose
 * PVS it is, so that rooms with similar surroundings have similar bytes, which compress well.
 */
export function encodePvs(leaf: number, pvs: Int32Array): Uint8Array {
  const writer = new ByteWriter();
  writePvs(writer, leaf, pvs);
  return writer.finish();
}

function writePvs(writer: ByteWriter, leaf: number, pvs: Int32Array): void {
  writer.varint(pvs.length);
  for (let start = 0, end = 0; start < pvs.length; start = end) {
    do end++;
    while (end < pvs.length && pvs[end] === pvs[end - 1] + 1);
    if (start === 0) writer.signed(pvs[0] - leaf);
    else writer.varint(pvs[start] - pvs[start - 1] - 2);
    writer.varint(end - start - 1);
  }
}

export function decodePvs(leaf: number, bytes: Uint8Array, leafCount: number): Int32Array {
  const reader = new ByteReader(bytes);
  const pvs = new Int32Array(Math.min(leafCount, reader.varint()));
  reader.position = 0;
  readPvs(reader, leaf, leafCount, pvs);
  return pvs;
}

/** Checks one encoded PVS and steps over it. If `pvs` is given, this fills it. */
function readPvs(reader: ByteReader, leaf: number, leafCount: number, pvs?: Int32Array): void {
  const total = reader.varint();
  for (let count = 0, end = 0; count < total;) {
    const start = count === 0 ? leaf + reader.signed() : end + 1 + reader.varint();
    const length = reader.varint() + 1;
    end = start + length;
    if (start < 0 || end > leafCount || count + length > total) throw damaged('a PVS names a leaf that does not exist');
    if (pvs) for (let i = 0; i < length; i++) pvs[count + i] = start + i;
    count += length;
  }
}

/** Returns the payload of each page's block. */
export function encodePvsPages(sets: readonly Int32Array[]): Uint8Array[] {
  const pages: Uint8Array[] = [];
  for (let first = 0; first < sets.length; first += LEAVES_PER_PAGE) {
    const writer = new ByteWriter();
    sets.slice(first, first + LEAVES_PER_PAGE).forEach((pvs, i) => writePvs(writer, first + i, pvs));
    pages.push(writer.finish());
  }
  return pages;
}

/** A checked page, in which each leaf's PVS stays encoded until it is asked for. */
export class PvsPage {
  private readonly bytes: Uint8Array;
  private readonly starts = new Uint32Array(LEAVES_PER_PAGE);
  private readonly leafCount: number;

  constructor(block: Uint8Array, page: number, leafCount: number) {
    this.bytes = unpackBlock(block);
    this.leafCount = leafCount;
    const reader = new ByteReader(this.bytes);
    const first = page * LEAVES_PER_PAGE;
    for (let leaf = first; leaf < Math.min(leafCount, first + LEAVES_PER_PAGE); leaf++) {
      this.starts[leaf - first] = reader.position;
      readPvs(reader, leaf, leafCount);
    }
  }

  get byteLength(): number {
    return this.bytes.byteLength + this.starts.byteLength;
  }

  pvsOf(leaf: number): Int32Array {
    return decodePvs(leaf, this.bytes.subarray(this.starts[leaf % LEAVES_PER_PAGE]), this.leafCount);
  }
}
