import { LRUCache } from 'lru-cache';
import type { ByteSource, ReadOptions } from './byte-source.js';
import { HEADER_BYTES } from './container.js';
import type { HttpSource } from './http-source.js';
import type { ByteRange, RangeStore } from './range-store.js';

const MEMORY_BYTES = 8 * 2 ** 20;
/** Reading ahead widens a request to multiples of this. */
const PAGE_BYTES = 32 * 1024;
/** A smaller file is not read ahead, because a few pages would be most of it. */
const MIN_READ_AHEAD_FILE = 16 * PAGE_BYTES;
/** A file that came whole is stored in pieces of this length, so that one block can be read back cheaply. */
const PIECE_BYTES = 256 * 1024;

type Reload = (range: ByteRange) => Promise<Uint8Array | undefined>;

interface CachedRange extends ByteRange {
  /** Finds the bytes outside this thread's memory. A range without this is forgotten when it leaves memory. */
  reload?: Reload;
}

/** Remembers which ranges of a remote pack have been asked for, and fetches only the gaps between them. */
export class RangeCache implements ByteSource {
  readonly isRemote = true;
  readonly name: string;
  private readonly ranges = new Set<CachedRange>();
  /** Holds ranges from when they are requested, so that two readers share one request. */
  private readonly memory = new LRUCache<CachedRange, Promise<Uint8Array>>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: (_, { start, end }) => Math.min(MEMORY_BYTES, end - start),
    dispose: (_, range) => range.reload ?? this.ranges.delete(range),
  });
  /** The length of the file once reading ahead has started, and 0 before. */
  private readAheadEnd = 0;

  constructor(
    readonly http: HttpSource,
    readonly store?: RangeStore,
  ) {
    this.name = http.name;
  }

  get size(): number | undefined {
    return this.http.size;
  }

  list(): ByteRange[] {
    return Array.from(this.ranges, ({ start, end }) => ({ start, end }));
  }

  /** Adds ranges whose bytes are somewhere else, such as on another thread. */
  add(ranges: ByteRange[], reload: Reload): void {
    for (const range of ranges) this.ranges.add({ ...range, reload });
  }

  /** Adds what earlier visits have stored, unless the host's pack now has another header. */
  async restore(signal: AbortSignal): Promise<void> {
    const { store, http } = this;
    const ranges = await store?.list();
    if (!store || !ranges?.length) return;
    const [stored, header] = await Promise.all([store.get(ranges[0]), http.peek(HEADER_BYTES, signal)]);
    // The header holds the checksum of the index, which holds those of all blocks.
    const isSame = header.length === HEADER_BYTES && header.every((byte, at) => byte === stored?.[at]);
    if (isSame) this.add(ranges, (range) => store.get(range));
    else await store.clear();
  }

  /** Call this once the file has proved to be a pack. */
  async markOpened(size: number): Promise<void> {
    const { whole, mayStore } = this.http;
    if (!this.store || !mayStore) return;
    await this.store.markOpened(size);
    for (let start = 0; whole && start < size; start += PIECE_BYTES)
      await this.store.put({ start, end: start + PIECE_BYTES }, whole.slice(start, start + PIECE_BYTES));
  }

  /** Each request costs about a millisecond of script, and the blocks beside a wanted one are mostly wanted next. */
  startReadingAhead(fileLength: number): void {
    if (fileLength >= MIN_READ_AHEAD_FILE) this.readAheadEnd = fileLength;
  }

  async read(offset: number, length: number, options: ReadOptions): Promise<Uint8Array> {
    if (this.http.whole) return this.http.read(offset, length, options);
    const end = offset + length;
    const ranges = this.cover(offset, end);
    const parts = await Promise.all(ranges.map((range) => this.load(range, options)));
    const bytes = new Uint8Array(length);
    for (const [index, range] of ranges.entries()) {
      const from = Math.max(offset, range.start);
      const part = parts[index].subarray(from - range.start, end - range.start);
      bytes.set(part, from - offset);
      if (from + part.length < Math.min(end, range.end)) return bytes.subarray(0, from + part.length - offset);
    }
    return bytes;
  }

  /** Lists in order the known ranges that hold these bytes, and adds a new range for each gap. */
  private cover(offset: number, end: number): CachedRange[] {
    const low = this.readAheadEnd ? offset - (offset % PAGE_BYTES) : offset;
    const high = Math.max(end, Math.min(this.readAheadEnd, PAGE_BYTES * Math.ceil(end / PAGE_BYTES)));
    const known = [...this.ranges].filter((range) => range.start < high && range.end > low);
    const cover: CachedRange[] = [];
    let covered = low;
    for (const range of [...known.sort((a, b) => a.start - b.start), { start: high, end: high }]) {
      if (range.start > covered) cover.push({ start: covered, end: range.start });
      if (range.end > covered) cover.push(range);
      covered = Math.max(covered, range.end);
    }
    const needed = cover.filter((range) => range.start < end && range.end > offset);
    for (const range of needed) this.ranges.add(range);
    return needed;
  }

  private load(range: CachedRange, options: ReadOptions): Promise<Uint8Array> {
    const held = options.fresh ? undefined : this.memory.get(range);
    if (held) return held;
    const bytes = this.fetch(range, options);
    this.memory.set(range, bytes, { noDisposeOnSet: true });
    bytes.catch(() => this.memory.delete(range));
    return bytes;
  }

  private async fetch(range: CachedRange, options: ReadOptions): Promise<Uint8Array> {
    const { store, http } = this;
    const held = range.reload && !options.fresh && (await range.reload(range));
    if (held) return held;
    const bytes = await http.read(range.start, range.end - range.start, options);
    if (store && http.mayStore && !http.whole) {
      range.reload = () => store.get(range);
      void store.put(range, bytes.slice());
    }
    return bytes;
  }
}
