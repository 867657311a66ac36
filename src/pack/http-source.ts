import { VoxleafError } from '../voxels/errors.js';
import type { ByteSource, ReadOptions } from './byte-source.js';
import { ByteWriter } from './bytes.js';
import { type RetryOptions, backOff, sleep } from './retry.js';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** The longest wait that a server may ask for. */
const MAX_RETRY_AFTER_MS = 10_000;

/** An HTTP reply with an error status. */
class Refusal extends Error {
  readonly isFinal: boolean;
  readonly retryAfter: number;

  constructor({ status, statusText, headers }: Response) {
    super(`the server answered ${status} ${statusText}`.trim());
    this.isFinal = status < 500 && status !== 408 && status !== 429;
    this.retryAfter = Math.min(MAX_RETRY_AFTER_MS, 1000 * Number(headers.get('retry-after')) || 0);
  }
}

/** A file read in HTTP ranges, trying again where that can help. */
export class HttpSource implements ByteSource {
  readonly name: string;
  readonly isRemote = true;
  size?: number;
  readonly url: string;
  private readonly fetch: Fetch;
  private readonly retry: RetryOptions;
  /** Holds the whole file if the server has ignored `Range`. */
  whole?: Uint8Array;

  constructor(url: URL, fetch: Fetch, retry: RetryOptions) {
    // A query often holds a token, which has no place in a message.
    this.name = url.protocol.startsWith('http') ? url.origin + url.pathname : 'The level';
    this.url = url.href;
    this.fetch = fetch;
    this.retry = retry;
  }

  async read(offset: number, length: number, options: ReadOptions): Promise<Uint8Array> {
    if (this.whole && !options.fresh) return this.whole.subarray(offset, offset + length);
    for (let failures = 1; ; failures++) {
      try {
        return await this.request(offset, length, options);
      } catch (cause) {
        options.signal.throwIfAborted();
        const refusal = cause instanceof Refusal ? cause : undefined;
        if (refusal?.isFinal || failures >= this.retry.attempts) {
          const why = cause instanceof Error ? cause.message : String(cause);
          throw new VoxleafError('network', `${this.name} could not be fetched: ${why}`, { cause });
        }
        await sleep(Math.max(backOff(this.retry, failures), refusal?.retryAfter ?? 0), options.signal);
      }
    }
  }

  private async request(offset: number, length: number, { signal, onBytes }: ReadOptions): Promise<Uint8Array> {
    const watchdog = new Watchdog(this.retry.timeout, signal);
    try {
      // `fetch` is called as a plain function, because a browser refuses it as a method of another object.
      const { fetch } = this;
      const response = await fetch(this.url, {
        headers: { Range: `bytes=${offset}-${offset + length - 1}` },
        // Through its cache, Chromium sends the ranges of one file one after another.
        cache: 'no-store',
        signal: watchdog.signal,
      });
      if (!response.ok) {
        void response.body?.cancel().catch(() => {});
        // The range starts past the end: the file is shorter than it was.
        if (response.status === 416) return new Uint8Array();
        throw new Refusal(response);
      }
      const total = Number(response.headers.get('content-length')) || length;
      const body = await readBody(response, (loaded) => {
        watchdog.feed();
        onBytes?.(loaded, Math.max(loaded, total));
      });
      this.whole = response.status === 206 ? undefined : body;
      // Another origin's Content-Range may be hidden, so nothing relies on it: checksums find any wrong byte.
      this.size = this.whole?.length ?? (Number(response.headers.get('content-range')?.split('/')[1]) || undefined);
      return this.whole?.subarray(offset, offset + length) ?? body;
    } finally {
      watchdog.stop();
    }
  }
}

async function readBody(response: Response, onBytes: (loaded: number) => void): Promise<Uint8Array> {
  const body = new ByteWriter();
  const reader = response.body?.getReader();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    body.raw(part.value);
    onBytes(body.length);
  }
  return body.finish();
}

/** Aborts a request that has gone quiet. A slow one that still delivers is left alone. */
class Watchdog {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly timeout: number;
  private readonly outer: AbortSignal;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly forward = (): void => this.controller.abort(this.outer.reason);

  constructor(timeout: number, outer: AbortSignal) {
    outer.throwIfAborted();
    this.timeout = timeout;
    this.outer = outer;
    outer.addEventListener('abort', this.forward);
    this.feed();
  }

  feed(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.controller.abort(new Error(`no reply for ${this.timeout} ms`)), this.timeout);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.outer.removeEventListener('abort', this.forward);
  }
}
