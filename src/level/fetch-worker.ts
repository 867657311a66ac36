import type { BlockRef } from '../pack/block.js';
import { BlockFetcher } from '../pack/block-fetcher.js';
import { HttpSource } from '../pack/http-source.js';
import type { RetryOptions } from '../pack/retry.js';
import { serve } from '../workers/serve.js';

/** After a failed request, this worker leaves all requests to the page for this many milliseconds. */
const PAUSE = 10_000;

let fetcher: BlockFetcher;
let pausedUntil = 0;

const api = {
  open(url: string, pageRetry: RetryOptions): void {
    const retry = { ...pageRetry, attempts: 1 };
    const { signal } = new AbortController();
    fetcher = new BlockFetcher(new HttpSource(new URL(url), fetch, retry), { retry, signal });
    fetcher.onError = () => (pausedUntil = performance.now() + PAUSE);
  },

  startReadingAhead: (fileLength: number): void => fetcher.startReadingAhead(fileLength),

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

serve(api);
