import { ByteCache } from '../pack/byte-cache.js';
import { inFile } from '../pack/bytes.js';
import type { PackReader } from '../pack/pack-reader.js';
import { ROWS_PER_PAGE, RowPage, decodeRow } from '../pack/row-codec.js';

const DECODED_BYTES = 4 * 2 ** 20;

/** What both the main thread and the repair worker have of a pack. */
export type BlockReader = Pick<PackReader, 'name' | 'index' | 'read'>;

/** PVS rows: fetched by the page, with edits laid over them. A row that has arrived stays, as runs. */
export class RowStore {
  /** Grows when any row arrives or changes. */
  version = 0;
  /** The rows that differ from the pack's, from `encodeRow`. The first outside leaf's stands for them all. */
  readonly edited = new Map<number, Uint8Array>();
  private readonly reader: BlockReader;
  private readonly pages = new Map<number, RowPage>();
  private readonly decoded = new ByteCache<Int32Array>(DECODED_BYTES);

  constructor(reader: BlockReader) {
    this.reader = reader;
  }

  peek(leaf: number): Int32Array | undefined {
    const { count, firstOutside } = this.reader.index.tree;
    const owner = Math.min(leaf, firstOutside);
    let row = this.decoded.get(owner);
    if (row) return row;
    const edited = this.edited.get(owner);
    row = edited ? decodeRow(owner, edited, count) : this.pages.get(this.pageOf(owner))?.row(owner);
    if (row) this.decoded.set(owner, row);
    return row;
  }

  /** Afterwards `peek` has these leaves' rows. */
  async load(leaves: Iterable<number>): Promise<void> {
    const missing = new Set<number>();
    for (const leaf of leaves) if (!this.pages.has(this.pageOf(leaf))) missing.add(this.pageOf(leaf));
    await Promise.all([...missing].map((page) => this.loadPage(page)));
  }

  /** The leaves that any of these can see, ascending. */
  async union(leaves: readonly number[]): Promise<number[]> {
    await this.load(leaves);
    const seen = new Set<number>();
    for (const leaf of leaves) for (const other of this.peek(leaf)!) seen.add(other);
    return [...seen].sort((a, b) => a - b);
  }

  replace(rows: ReadonlyMap<number, Uint8Array>): void {
    for (const [leaf, row] of rows) {
      this.edited.set(leaf, row);
      this.decoded.delete(leaf);
    }
    if (rows.size > 0) this.version++;
  }

  private pageOf(leaf: number): number {
    return Math.floor(Math.min(leaf, this.reader.index.tree.firstOutside) / ROWS_PER_PAGE);
  }

  private async loadPage(page: number): Promise<void> {
    const { name, index } = this.reader;
    const block = await this.reader.read(index.rowPage(page));
    if (this.pages.has(page)) return;
    const rows = inFile(name, () => new RowPage(block, page, index.tree.count));
    this.pages.set(page, rows);
    this.version++;
  }
}
