import type { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { FileSource } from '../../pack/byte-source.js';
import { type Fetch, HttpSource } from '../../pack/http-source.js';
import { DEFAULT_RETRY } from '../../pack/retry.js';
import { inNode } from '../../workers/platform.js';

export interface ModelOptions {
  /** What the paths of models are relative to. Default: the pack's address, or else the page's. */
  baseUrl?: string | URL;
  /** Your own loader, set up for Draco or KTX2. Its manager's URL modifier is respected. It runs on the main thread. */
  gltfLoader?: GLTFLoader;
  /** Fetches models, and the buffers and images that they name. */
  fetch?: Fetch;
}

/** Reads a whole file, through the browser's cache or, under Node, from the disk. `url` is where a redirect has led. */
export async function fetchModel(
  url: URL,
  options: ModelOptions,
  signal: AbortSignal,
  attempts = DEFAULT_RETRY.attempts,
): Promise<{ bytes: Uint8Array; url: URL }> {
  const { gltfLoader, fetch: request = fetch } = options;
  const address = new URL(gltfLoader?.manager.resolveURL(url.href) ?? url, url);
  if (inNode && address.protocol === 'file:' && !options.fetch)
    return {
      url,
      bytes: await new FileSource(process.getBuiltinModule('node:url').fileURLToPath(address.href)).read(0, Infinity),
    };
  const wholeFile: Fetch = (href, init) =>
    request(href, {
      signal: init.signal,
      headers: gltfLoader?.requestHeader,
      credentials: gltfLoader?.withCredentials ? 'include' : 'same-origin',
    });
  const source = new HttpSource(address, wholeFile, { ...DEFAULT_RETRY, attempts });
  const bytes = await source.readAll({ signal });
  return { bytes, url: source.finalUrl === address.href ? url : new URL(source.finalUrl) };
}
