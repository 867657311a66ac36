import type { BlockRef } from '../pack/block.js';
import { BlockFetcher } from '../pack/block-fetcher.js';
import { HttpSource } from '../pack/http-source.js';
import { RangeCache } from '../pack/range-cache.js';
import { type ByteRange, RangeStore } from '../pack/range-store.js';
import type { RetryOptions } from '../pack/retry.js';
import { serve } from '../workers/serve.js';

/** After a failed request, this worker leaves all requests to the page for this many milliseconds. */
const PAUSE = 10_000;

export interface FetchHost {
  read(range: ByteRange): Promise<Uint8Array>;
}

let fetcher: BlockFetcher;
let pausedUntil = 0;

const api = {
  /** `pageRanges` are those that the page has already asked for or found stored. */
  open(url: string, pageRetry: RetryOptions, storeName: string | undefined, pageRanges: ByteRange[]): void {
    const retry = { ...pageRetry, attempts: 1 };
    const { signal } = new AbortController();
    const http = new HttpSource(new URL(url), fetch, retry);
    http.hasRanges = true;
    const store = storeName === undefined ? undefined : new RangeStore(storeName);
    const cache = new RangeCache(http, store);
    cache.add(pageRanges, async ({ start, end }) => (await store?.get({ start, end })) ?? page.read({ start, end }));
    fetcher = new BlockFetcher(cache, { retry, signal });
    fetcher.onError = () => (pausedUntil = performance.now() + PAUSE);
  },

  startReadingAhead: (fileLength: number): void => fetcher.source.startReadingAhead?.(fileLength),

  async prefetch(refs: BlockRef[]): Promise<void> {
    await api.read(refs);
  },

  /** Returns undefined if any block fails. The page then fetches them itself, with retries and error reports. */
  async read(refs: BlockRef[]): Promise<Uint8Array[] | undefined> {
    if (performance.now() < pausedUntil) return undefined;
    return Promise.all(refs.map((ref) => fetcher.read(ref))).catch(() => undefined);
  },
};

export type FetchApi = typeof api;

const page = serve<FetchHost>(api);
