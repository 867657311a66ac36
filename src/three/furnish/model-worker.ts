import { transfer } from 'comlink';
import { serve } from '../../workers/serve.js';
import { fetchModel } from './fetch-model.js';
import { derive, flatten } from './model-geometry.js';
import { type PostedGeometry, type PostedModel, postedGeometry, reviveGeometry } from './model-post.js';
import { arraysOf } from './model.js';
import { parseGltf } from './parse-gltf.js';

export interface ModelHost {
  read(url: string): Promise<Uint8Array>;
}

const buffersOf = (geometries: PostedGeometry[]): ArrayBufferLike[] =>
  geometries.flatMap(arraysOf).map(({ buffer }) => buffer);

const downloads = new Map<string, AbortController>();

const api = {
  /** Fetches a file for the page, whose main thread would spend milliseconds on it. Only the page retries. */
  async download(href: string): Promise<{ bytes: Uint8Array; href: string }> {
    const download = new AbortController();
    downloads.set(href, download);
    const { bytes, url } = await fetchModel(new URL(href), {}, download.signal, 1).finally(() =>
      downloads.delete(href),
    );
    return transfer({ bytes, href: url.href }, [bytes.buffer]);
  },

  cancel(href: string): void {
    downloads.get(href)?.abort();
  },

  /** Leaves a model to the page if it is animated, since a scene cannot be posted, or if there is an error to report. */
  async load(bytes: Uint8Array, folder: string): Promise<PostedModel | undefined> {
    const { scene, animations, imageErrors } = await parseGltf(bytes, folder, (url) => host.read(url));
    if (animations.length > 0 || imageErrors.length > 0) return undefined;
    const model = flatten(scene);
    const parts = model.parts.map((part) => ({ ...part, geometry: postedGeometry(part.geometry) }));
    return transfer({ ...model, parts }, buffersOf(parts.map(({ geometry }) => geometry)));
  },

  async derive(geometries: PostedGeometry[], ratio: number | undefined): Promise<PostedGeometry[]> {
    const derived = (await derive(geometries.map(reviveGeometry), ratio)).map(postedGeometry);
    return transfer(derived, buffersOf(derived));
  },
};

export type ModelApi = typeof api;

const host = serve<ModelHost>(api);
