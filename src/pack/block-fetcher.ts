import { VoxleafError } from '../voxels/errors.js';
import { type BlockRef, inflateBlock, matches } from './block.js';
import { byteCache } from './byte-cache.js';
import type { ByteSource } from './byte-source.js';
import { coalesce, endOf } from './coalesce.js';
import { type RetryOptions, backOff, sleep } from './retry.js';

/**
 * Browsers send at most this many requests to one HTTP/1.1 host. Blocks that must wait are merged into larger ranges.
 */
const MAX_REQUESTS = 6;

const CACHE_BYTES = 4 * 2 ** 20;

export interface FetcherOptions {
  retry: RetryOptions;
  /** Aborting this ends every request, and no new one starts. */
  signal: AbortSignal;
}

interface Wanted extends BlockRef {
  ref: BlockRef;
  resolve(block: Uint8Array): void;
  reject(error: unknown): void;
}

/** Fetches and caches a file's blocks. Every block's checksum is verified, so wrong bytes are never returned. */
export class BlockFetcher {
  /** Called for each request that has failed for good. The promises for its blocks reject as well. */
  onError?: (error: unknown) => void;
  /** If set, this is asked for blocks first. It returns them verified, or undefined to have them fetched here. */
  proxy?: (refs: BlockRef[]) => Promise<Uint8Array[] | undefined>;
  // The next three maps are keyed by a block's offset.
  private readonly cache = byteCache<Uint8Array>(CACHE_BYTES);
  private readonly pending = new Map<number, Promise<Uint8Array>>();
  private readonly failures = new Map<number, { error: unknown; until: number }>();
  private readonly queue = new Set<Wanted>();
  private requests = 0;

  constructor(
    readonly source: ByteSource,
    readonly options: FetcherOptions,
  ) {}

  /** Throws if wrong bytes have come because the file was replaced. */
  protected checkUnchanged?(): Promise<void>;

  /** Returns a block, inflated. Blocks that are asked for together and lie close together share one request. */
  read(ref: BlockRef): Promise<Uint8Array> {
    const cached = this.cache.get(ref.offset);
    if (cached) return Promise.resolve(cached);
    // A caller that asks again on every frame must not become a flood of requests.
    const failure = this.failures.get(ref.offset);
    if (failure && performance.now() < failure.until) return Promise.reject(failure.error);
    let block = this.pending.get(ref.offset);
    if (!block) {
      if (this.queue.size === 0) queueMicrotask(() => this.dispatch());
      block = new Promise((resolve, reject) => this.queue.add({ ...ref, ref, resolve, reject }));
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
      const given = this.proxy && (await this.proxy(blocks.map(({ ref }) => ref)));
      given?.forEach((block, at) => this.handOut(blocks[at], block));
      for (let failures = 0; !given;) {
        left = await this.fetchRange(left, failures > 0);
        if (left.length === 0) break;
        if (failures++ === 0) await this.checkUnchanged?.();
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

  /** Fetches one range. Resolves the blocks that pass their checksums, and returns the others. */
  private async fetchRange(blocks: Wanted[], fresh: boolean): Promise<Wanted[]> {
    const { signal } = this.options;
    signal.throwIfAborted();
    const { offset } = blocks[0];
    const bytes = await this.source.read(offset, endOf(blocks.at(-1)!) - offset, { signal, fresh });
    return blocks.filter((wanted) => {
      // The block is copied, because a view would keep the whole range alive and carry it along to a worker.
      const block = new Uint8Array(bytes.subarray(wanted.offset - offset, endOf(wanted) - offset));
      if (!matches(block, wanted)) return true;
      void inflateBlock(block).then((plain) => this.handOut(wanted, plain));
      return false;
    });
  }

  private handOut(wanted: Wanted, block: Uint8Array): void {
    this.cache.set(wanted.offset, block);
    this.pending.delete(wanted.offset);
    this.failures.delete(wanted.offset);
    wanted.resolve(block);
  }
}

export const failedChecksum = ({ name }: ByteSource, offset: number): VoxleafError =>
  new VoxleafError('pack', `${name} is damaged: the block at byte ${offset} fails its checksum`);
