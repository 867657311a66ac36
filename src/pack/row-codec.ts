import { unpackBlock } from './block.js';
import { ByteReader, ByteWriter, damaged } from './bytes.js';

/** Neighbouring leaves have neighbouring indices, so a page of rows serves one part of a level. */
export const ROWS_PER_PAGE = 128;

/**
 * A row as runs of consecutive leaves: a gap, then a length. The first gap counts from the row's own leaf, so that
 * rooms with like surroundings have like bytes.
 */
export function encodeRow(leaf: number, row: Int32Array): Uint8Array {
  const writer = new ByteWriter();
  writeRow(writer, leaf, row);
  return writer.finish();
}

function writeRow(writer: ByteWriter, leaf: number, row: Int32Array): void {
  writer.varint(row.length);
  for (let start = 0, end = 0; start < row.length; start = end) {
    do end++;
    while (end < row.length && row[end] === row[end - 1] + 1);
    if (start === 0) writer.signed(row[0] - leaf);
    else writer.varint(row[start] - row[start - 1] - 2);
    writer.varint(end - start - 1);
  }
}

export function decodeRow(leaf: number, bytes: Uint8Array, leafCount: number): Int32Array {
  const reader = new ByteReader(bytes);
  const row = new Int32Array(Math.min(leafCount, reader.varint()));
  reader.position = 0;
  walkRow(reader, leaf, leafCount, row);
  return row;
}

/** Checks one row and steps over it, filling `row` if there is one. */
function walkRow(reader: ByteReader, leaf: number, leafCount: number, row?: Int32Array): void {
  const total = reader.varint();
  for (let count = 0, end = 0; count < total;) {
    const start = count === 0 ? leaf + reader.signed() : end + 1 + reader.varint();
    const length = reader.varint() + 1;
    end = start + length;
    if (start < 0 || end > leafCount || count + length > total) throw damaged('a row names a leaf that does not exist');
    if (row) for (let i = 0; i < length; i++) row[count + i] = start + i;
    count += length;
  }
}

/** The payload of each page's block. */
export function encodeRowPages(rows: readonly Int32Array[]): Uint8Array[] {
  const pages: Uint8Array[] = [];
  for (let first = 0; first < rows.length; first += ROWS_PER_PAGE) {
    const writer = new ByteWriter();
    rows.slice(first, first + ROWS_PER_PAGE).forEach((row, i) => writeRow(writer, first + i, row));
    pages.push(writer.finish());
  }
  return pages;
}

/** A checked page whose rows stay in runs until one is asked for. */
export class RowPage {
  private readonly bytes: Uint8Array;
  private readonly starts = new Uint32Array(ROWS_PER_PAGE);
  private readonly leafCount: number;

  constructor(block: Uint8Array, page: number, leafCount: number) {
    this.bytes = unpackBlock(block);
    this.leafCount = leafCount;
    const reader = new ByteReader(this.bytes);
    const first = page * ROWS_PER_PAGE;
    for (let leaf = first; leaf < Math.min(leafCount, first + ROWS_PER_PAGE); leaf++) {
      this.starts[leaf - first] = reader.position;
      walkRow(reader, leaf, leafCount);
    }
  }

  get byteLength(): number {
    return this.bytes.byteLength + this.starts.byteLength;
  }

  row(leaf: number): Int32Array {
    return decodeRow(leaf, this.bytes.subarray(this.starts[leaf % ROWS_PER_PAGE]), this.leafCount);
  }
}
