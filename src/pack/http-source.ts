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

interface RangeRequest extends ReadOptions {
  offset: number;
  length: number;
  /** Whether to hang up after the wanted bytes, if the host sends the whole file. */
  isPeek?: boolean;
}

/** A file read in HTTP ranges, trying again where that can help. */
export class HttpSource implements ByteSource {
  readonly name: string;
  readonly isRemote = true;
  size?: number;
  readonly url: string;
  /** The address that answered last, after any redirect. Requests still go to `url`, since a redirect may expire. */
  finalUrl: string;
  /** Holds the whole file if the host has sent it. */
  whole?: Uint8Array;
  /** Whether the host's ranges can be read. It is undefined until that is known. */
  hasRanges?: boolean;
  /** False if the host has forbidden keeping a copy. */
  mayStore = true;

  constructor(
    url: URL,
    private readonly fetch: Fetch,
    private readonly retry: RetryOptions,
  ) {
    // A query often holds a token, which has no place in a message.
    this.name = url.protocol.startsWith('http') ? url.origin + url.pathname : 'The level';
    this.url = this.finalUrl = url.href;
  }

  async read(offset: number, length: number, options: ReadOptions): Promise<Uint8Array> {
    if (this.whole && !options.fresh) return this.whole.subarray(offset, offset + length);
    return this.withRetries({ ...options, offset, length });
  }

  /** Reads the whole file, through the browser's cache. */
  readAll(options: ReadOptions): Promise<Uint8Array> {
    this.hasRanges = false;
    return this.read(0, Infinity, options);
  }

  /** Reads the start of the file, without waiting for the rest if the host ignores ranges. */
  peek(length: number, signal: AbortSignal): Promise<Uint8Array> {
    return this.withRetries({ offset: 0, length, signal, isPeek: true });
  }

  private async withRetries(request: RangeRequest): Promise<Uint8Array> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.tryRangeOrFile(request, attempt);
      } catch (cause) {
        request.signal.throwIfAborted();
        const refusal = cause instanceof Refusal ? cause : undefined;
        if (refusal?.isFinal || attempt >= this.retry.attempts) {
          const why = cause instanceof Error ? cause.message : String(cause);
          throw new VoxleafError('network', `${this.name} could not be fetched: ${why}`, { cause });
        }
        await sleep(Math.max(backOff(this.retry, attempt), refusal?.retryAfter ?? 0), request.signal);
      }
    }
  }

  /**
   * A host that keeps the file gzipped counts ranges in the compressed bytes, which cannot be decoded. `fetch` reports
   * that just as it does a lost connection. So when a second attempt fails and no range has ever come, the whole
   * file is tried at once.
   */
  private async tryRangeOrFile(request: RangeRequest, attempt: number): Promise<Uint8Array> {
    if (this.hasRanges !== undefined) return this.send(request, this.hasRanges);
    try {
      return await this.send(request, true);
    } catch (error) {
      if (!(error instanceof TypeError) || attempt < Math.min(2, this.retry.attempts)) throw error;
      const bytes = await this.send(request, false);
      this.hasRanges = false;
      return bytes;
    }
  }

  private async send({ offset, length, signal, onBytes, isPeek }: RangeRequest, asRange: boolean): Promise<Uint8Array> {
    const watchdog = new Watchdog(this.retry.timeout, signal);
    try {
      // `fetch` is called as a plain function, because a browser refuses it as a method of another object.
      const { fetch } = this;
      const response = await fetch(this.url, {
        signal: watchdog.signal,
        // Ranges bypass the HTTP cache, and `RangeStore` keeps them instead.
        ...(asRange
          ? { headers: { Range: `bytes=${offset}-${offset + length - 1}` }, cache: 'no-store' }
          : { cache: 'no-cache' }),
      });
      const { headers, status } = response;
      if (!response.ok) {
        void response.body?.cancel().catch(() => {});
        // The range starts past the end: the file is shorter than it was.
        if (status === 416) return new Uint8Array();
        throw new Refusal(response);
      }
      if (response.redirected) this.finalUrl = response.url;
      this.mayStore = !/no-store/i.test(headers.get('cache-control') ?? '');
      const sent = Number(headers.get('content-length'));
      const body = await readBody(response, isPeek && status !== 206 ? length : Infinity, (loaded) => {
        watchdog.feed();
        onBytes?.(loaded, Math.max(loaded, sent || (asRange ? length : 0)));
      });
      if (status !== 206) {
        if (!isPeek) [this.whole, this.size] = [body, body.length];
        return body.subarray(offset, offset + length);
      }
      // Another origin's Content-Range may be hidden, so nothing relies on it: checksums find any wrong byte.
      const [first, last, size] = headers.get('content-range')?.match(/\d+/g)?.map(Number) ?? [];
      if (body.length !== (last + 1 - first || sent || Math.min(length, body.length)))
        throw new TypeError('a range came with the wrong length');
      [this.whole, this.size, this.hasRanges] = [undefined, size, true];
      return body;
    } finally {
      watchdog.stop();
    }
  }
}

/** Reads a reply's body, and hangs up once it has `enough` bytes. */
async function readBody(response: Response, enough: number, onBytes: (loaded: number) => void): Promise<Uint8Array> {
  const body = new ByteWriter();
  const reader = response.body?.getReader();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    body.raw(part.value);
    onBytes(body.length);
    if (body.length >= enough) await reader?.cancel();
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
