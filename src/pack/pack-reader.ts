import { VoxleafError } from '../voxels/errors.js';
import { type BlockRef, checksum, matches } from './block.js';
import { ByteCache } from './byte-cache.js';
import type { ByteSource } from './byte-source.js';
import { inFile } from './bytes.js';
import { coalesce, endOf } from './coalesce.js';
import { HEADER_BYTES, readHeader } from './container.js';
import { PACK_FORMAT, PackIndex } from './pack-index.js';
import { readAhead } from './read-ahead.js';
import { type RetryOptions, backOff, sleep } from './retry.js';

/** Enough for the root of most packs, which then open with one request. */
const FIRST_READ_BYTES = 16 * 1024;

/** As many as browsers send to one HTTP/1.1 host. Blocks that wait their turn share ranges. */
const MAX_REQUESTS = 6;

const CACHE_BYTES = 4 * 2 ** 20;

/** In bytes. `total` can grow as more is learnt. */
export interface Progress {
  loaded: number;
  total: number;
}

export interface ReaderOptions {
  retry: RetryOptions;
  /** Ends every request, for good. */
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

interface Wanted extends BlockRef {
  resolve(block: Uint8Array): void;
  reject(error: unknown): void;
}

/** Fetches a pack's blocks. Each is held against the checksum in the index, so it is right or it is an error. */
export class PackReader {
  readonly index: PackIndex;
  /** The block that `index` was made from. */
  readonly root: Uint8Array;
  readonly name: string;
  /** Told of each request that has failed for good, as are those who asked for its blocks. */
  onError?: (error: unknown) => void;
  /** Set once frames are running. Until then someone is waiting for every byte, so none is fetched on a guess. */
  readsAhead?: boolean;
  private readonly source: ByteSource;
  private readonly options: ReaderOptions;
  private readonly paged: Pick<ByteSource, 'read'>;
  // All by the block's offset.
  private readonly cache = new ByteCache<Uint8Array>(CACHE_BYTES);
  private readonly pending = new Map<number, Promise<Uint8Array>>();
  private readonly failures = new Map<number, { error: unknown; until: number }>();
  private readonly queue = new Set<Wanted>();
  private requests = 0;

  static async open(source: ByteSource, options: ReaderOptions): Promise<PackReader> {
    for (let failures = 1; ; failures++) {
      const root = await readRoot(source, options);
      if (root) return new PackReader(source, root, options);
      if (!source.isRemote || failures >= options.retry.attempts) throw failedChecksum(source, HEADER_BYTES);
      await sleep(backOff(options.retry, failures), options.signal);
    }
  }

  private constructor(source: ByteSource, root: Uint8Array, options: ReaderOptions) {
    this.source = source;
    this.name = source.name;
    this.root = root;
    this.options = options;
    this.index = inFile(source.name, () => new PackIndex(root));
    if (source.size !== undefined && source.size < this.index.byteLength) throw cutShort(source);
    this.paged = readAhead(source, this.index.byteLength);
  }

  /** The block as stored. Blocks that are asked for together, and lie together, come in one request. */
  read(ref: BlockRef): Promise<Uint8Array> {
    const cached = this.cache.get(ref.offset);
    if (cached) return Promise.resolve(cached);
    // A caller that asks again on every frame must not become a flood of requests.
    const failure = this.failures.get(ref.offset);
    if (failure && performance.now() < failure.until) return Promise.reject(failure.error);
    let block = this.pending.get(ref.offset);
    if (!block) {
      if (this.queue.size === 0) queueMicrotask(() => this.dispatch());
      block = new Promise((resolve, reject) => this.queue.add({ ...ref, resolve, reject }));
      this.pending.set(ref.offset, block);
    }
    return block;
  }

  private dispatch(): void {
    for (const first of this.queue) {
      if (this.requests === MAX_REQUESTS) return;
      const blocks = coalesce(first, this.queue);
      for (const block of blocks) this.queue.delete(block);
      void this.deliver(blocks);
    }
  }

  private async deliver(blocks: Wanted[]): Promise<void> {
    const { source, options } = this;
    let left = blocks;
    this.requests++;
    try {
      for (let failures = 0; ;) {
        left = await this.fetchRange(left, failures > 0);
        if (left.length === 0) break;
        if (failures++ === 0) await this.checkUnchanged();
        if (!source.isRemote || failures >= options.retry.attempts) throw failedChecksum(source, left[0].offset);
        await sleep(backOff(options.retry, failures), options.signal);
      }
    } catch (error) {
      const until = performance.now() + backOff(options.retry, options.retry.attempts);
      for (const block of left) {
        this.failures.set(block.offset, { error, until });
        this.pending.delete(block.offset);
        block.reject(error);
      }
      this.onError?.(error);
    }
    this.requests--;
    this.dispatch();
  }

  /** Hands out the blocks that arrive whole, and returns the others. */
  private async fetchRange(blocks: Wanted[], fresh: boolean): Promise<Wanted[]> {
    const { signal } = this.options;
    signal.throwIfAborted();
    const start = blocks[0].offset;
    const source = this.readsAhead ? this.paged : this.source;
    const bytes = await source.read(start, endOf(blocks.at(-1)!) - start, { signal, fresh });
    return blocks.filter((wanted) => {
      // A copy, since a view would keep the whole range alive, and take it along to a worker.
      const block = new Uint8Array(bytes.subarray(wanted.offset - start, endOf(wanted) - start));
      if (!matches(block, wanted)) return true;
      this.cache.set(wanted.offset, block);
      this.pending.delete(wanted.offset);
      this.failures.delete(wanted.offset);
      wanted.resolve(block);
      return false;
    });
  }

  private async checkUnchanged(): Promise<void> {
    const header = await this.source.read(0, HEADER_BYTES, { signal: this.options.signal, fresh: true });
    if (inFile(this.name, () => readHeader(PACK_FORMAT, header)).checksum === checksum(this.root)) return;
    throw new VoxleafError('pack', `${this.name} was replaced while it was open: open it again`);
  }
}

/** The root, or undefined if it fails its checksum. */
async function readRoot(source: ByteSource, { signal, onProgress }: ReaderOptions): Promise<Uint8Array | undefined> {
  let done = 0;
  let total = 0;
  const read = (offset: number, length: number): Promise<Uint8Array> =>
    source.read(offset, length, {
      signal,
      fresh: offset === 0,
      onBytes: (loaded, size) => onProgress?.({ loaded: done + loaded, total: (total = done + size) }),
    });
  const start = await read(0, FIRST_READ_BYTES);
  const ref = inFile(source.name, () => readHeader(PACK_FORMAT, start));
  if (source.size !== undefined && source.size < endOf(ref)) throw cutShort(source);
  const root = new Uint8Array(ref.length);
  root.set(start.subarray(ref.offset, endOf(ref)));
  done = start.length;
  const missing = endOf(ref) - done;
  if (missing > 0) root.set((await read(done, missing)).subarray(0, missing), done - ref.offset);
  signal.throwIfAborted();
  if (total === 0) onProgress?.({ loaded: endOf(ref), total: endOf(ref) });
  return matches(root, ref) ? root : undefined;
}

const cutShort = ({ name, size }: ByteSource): VoxleafError =>
  new VoxleafError('pack', `${name} is truncated: it ends after ${size} bytes`);

const failedChecksum = ({ name }: ByteSource, offset: number): VoxleafError =>
  new VoxleafError('pack', `${name} is damaged: the block at byte ${offset} fails its checksum`);
