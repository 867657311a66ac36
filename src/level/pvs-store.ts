import { byteCache } from '../pack/byte-cache.js';
import { inFile } from '../pack/bytes.js';
import { LEAVES_PER_PAGE, PvsPage, decodePvs } from '../pack/pvs-codec.js';
import type { LevelSource } from './source/level-source.js';

const DECODED_BYTES = 2 * 2 ** 20;

export type PvsSource = Pick<LevelSource, 'name' | 'tree' | 'readPvsPage'>;

/**
 * The PVS of each leaf: the source's, fetched a page at a time, or the one that replaced it after an edit. All leaves
 * outside the level share the PVS of the first of them.
 */
export class PvsStore {
  /** Grows whenever a PVS arrives or changes. */
  version = 0;
  /** Each PVS that differs from the source's, as `encodePvs` gives it, by leaf. */
  readonly edited = new Map<number, Uint8Array>();
  private readonly pages;
  private readonly decoded = byteCache<Int32Array>(DECODED_BYTES);
  /** Stands in for every PVS of a source that has none. */
  private readonly everyLeaf?: Int32Array;

  /** Once the fetched pages take more than `pageBytes`, the least recently used ones are dropped. */
  constructor(
    private readonly source: PvsSource,
    pageBytes = Number.MAX_SAFE_INTEGER,
  ) {
    this.pages = byteCache<PvsPage>(pageBytes);
    if (!source.readPvsPage) this.everyLeaf = new Int32Array(source.tree.count).map((_, leaf) => leaf);
  }

  /** A leaf's PVS, ascending, or undefined if it is not loaded. */
  peek(leaf: number): Int32Array | undefined {
    const { count, firstOutside } = this.source.tree;
    const owner = Math.min(leaf, firstOutside);
    let pvs = this.decoded.get(owner);
    if (pvs) return pvs;
    const edited = this.edited.get(owner);
    pvs = edited ? decodePvs(owner, edited, count) : this.pages.get(this.pageOf(owner))?.pvsOf(owner);
    if (pvs) this.decoded.set(owner, pvs);
    return pvs ?? this.everyLeaf;
  }

  /** Fetches the PVS of each of these leaves, for `peek`. */
  async load(leaves: Iterable<number>): Promise<void> {
    const pages = new Set(Array.from(leaves, (leaf) => this.pageOf(leaf)));
    await Promise.all([...pages].map((page) => this.withPage(page, () => {})));
  }

  /** A leaf's PVS, fetched if need be. */
  get(leaf: number): Promise<Int32Array> {
    return this.withPage(this.pageOf(leaf), () => this.peek(leaf)!);
  }

  /** The leaves that any of these may see, ascending. */
  async union(leaves: readonly number[]): Promise<number[]> {
    const visible = new Set<number>();
    for (const pvs of await Promise.all(leaves.map((leaf) => this.get(leaf))))
      for (const leaf of pvs) visible.add(leaf);
    return [...visible].sort((a, b) => a - b);
  }

  replace(changes: ReadonlyMap<number, Uint8Array>): void {
    for (const [leaf, encoded] of changes) {
      this.edited.set(leaf, encoded);
      this.decoded.delete(leaf);
    }
    if (changes.size > 0) this.version++;
  }

  private pageOf(leaf: number): number {
    return Math.floor(Math.min(leaf, this.source.tree.firstOutside) / LEAVES_PER_PAGE);
  }

  /** Calls `use` as soon as a page is loaded, before any other page can push it out of the cache. */
  private async withPage<Result>(page: number, use: () => Result): Promise<Result> {
    const { source, pages } = this;
    const block = source.readPvsPage && !pages.get(page) && (await source.readPvsPage(page));
    if (block && !pages.has(page)) {
      const parsed = inFile(source.name, () => new PvsPage(block, page, source.tree.count));
      pages.set(page, parsed);
      this.version++;
    }
    return use();
  }
}
