import { type ByteSource, FileSource, memorySource } from '../pack/byte-source.js';
import { type Fetch, HttpSource } from '../pack/http-source.js';
import { PackReader, type Progress } from '../pack/pack-reader.js';
import { RangeCache } from '../pack/range-cache.js';
import { RangeStore } from '../pack/range-store.js';
import { DEFAULT_RETRY, type RetryOptions } from '../pack/retry.js';
import { VoxleafError } from '../voxels/errors.js';
import { inNode } from '../workers/platform.js';
import { Level } from './level.js';
import type { EditStore } from './save/edit-store.js';
import { SaveSlot } from './save/save-slot.js';
import { SharedFetcher } from './shared-fetcher.js';
import { PackSource } from './source/pack-source.js';

/** A pack's bytes, which are neither copied nor detached, or its address. Under Node a string may be a path. */
export type PackInput = Uint8Array | ArrayBuffer | URL | string;

export interface OpenOptions {
  /** Aborts the opening. It has no effect once the level is open. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Replaces the global `fetch`, for example to add headers. Every request is then made on this thread. */
  fetch?: Fetch;
  /** Whether a browser keeps what it fetches of the pack for the next visit. Defaults to true, unless `fetch` is given. */
  cache?: boolean;
  retry?: Partial<RetryOptions>;
  /**
   * Where edits are saved: a name in IndexedDB, the start of a file's path under Node, a store of your own, or
   * `false` for nowhere. Defaults to the pack's address in a browser, and to its path under Node.
   */
  edits?: string | EditStore | false;
}

/**
 * Opens a pack by reading its index. Voxels and the PVS are fetched when they are asked for.
 *
 * ```ts
 * const level = await openLevel('manor.voxleaf');
 * const leaves = await level.visibleFrom(level.leafAt(10, 2, 10));
 * ```
 */
export async function openLevel(input: PackInput, options: OpenOptions = {}): Promise<Level> {
  const { signal, onProgress } = options;
  signal?.throwIfAborted();
  const retry = { ...DEFAULT_RETRY, ...options.retry };
  const url = addressOf(input);
  const bytes = byteSourceOf(input, url, options, retry);
  const remote = bytes instanceof RangeCache ? bytes : undefined;
  const lifetime = new AbortController();
  const abort = (): void => lifetime.abort(signal?.reason);
  signal?.addEventListener('abort', abort);
  try {
    await remote?.restore(lifetime.signal);
    const reader = await PackReader.open(bytes, { retry, onProgress, signal: lifetime.signal });
    void remote?.markOpened(reader.index.byteLength);
    const usesWorker = remote && !inNode && !options.fetch && !remote.http.whole;
    const fetcher = usesWorker ? new SharedFetcher(reader, remote) : undefined;
    const source = new PackSource(reader, lifetime, remote?.http.finalUrl ?? url?.href, fetcher);
    const edits = options.edits ?? defaultEditsName(bytes, url, source.description.id);
    const slot = edits === false ? undefined : await SaveSlot.open(edits, source);
    lifetime.signal.throwIfAborted();
    const level = new Level(source, slot);
    await level.recover();
    if (lifetime.signal.aborted) await level.dispose();
    lifetime.signal.throwIfAborted();
    return level;
  } finally {
    signal?.removeEventListener('abort', abort);
  }
}

function addressOf(input: PackInput): URL | undefined {
  if (input instanceof URL) return input;
  if (typeof input !== 'string') return undefined;
  // One letter before the colon is a Windows drive.
  if (inNode && !/^[a-z][a-z\d+.-]+:/i.test(input)) return process.getBuiltinModule('node:url').pathToFileURL(input);
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  if (!URL.canParse(input, base)) throw new VoxleafError('input', `${JSON.stringify(input)} is not an address`);
  return new URL(input, base);
}

function byteSourceOf(input: PackInput, url: URL | undefined, options: OpenOptions, retry: RetryOptions): ByteSource {
  if (inNode && url?.protocol === 'file:') {
    const isPath = typeof input === 'string' && !input.startsWith('file:');
    return new FileSource(isPath ? input : process.getBuiltinModule('node:url').fileURLToPath(url.href));
  }
  if (url) {
    const http = new HttpSource(url, options.fetch ?? fetch, retry);
    const isStored = !inNode && url.protocol.startsWith('http') && (options.cache ?? !options.fetch);
    return new RangeCache(http, isStored ? new RangeStore(http.name) : undefined);
  }
  if (ArrayBuffer.isView(input)) return memorySource(new Uint8Array(input.buffer, input.byteOffset, input.byteLength));
  if (input instanceof ArrayBuffer) return memorySource(new Uint8Array(input));
  throw new VoxleafError('input', 'A level is opened from the bytes of a pack, its address or its path');
}

function defaultEditsName(source: ByteSource, url: URL | undefined, id: string): string | false {
  if (inNode) return source instanceof FileSource && source.name;
  // The query is left out, so that edits are still found after a cache-busting tag or a token has changed.
  return url?.protocol.startsWith('http') ? url.origin + url.pathname : id;
}
