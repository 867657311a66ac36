import { transfer } from 'comlink';
import type { Material } from 'three';
import { DEFAULT_RETRY } from '../../pack/retry.js';
import { serve } from '../../workers/serve.js';
import { fetchModel } from './fetch-model.js';
import { derive, parse } from './model-jobs.js';
import { type PostedGeometry, postedGeometry, reviveGeometry } from './model-post.js';

const { signal } = new AbortController();

const buffersOf = ({ attributes, index }: PostedGeometry): ArrayBufferLike[] =>
  [...Object.values(attributes), ...(index ? [index] : [])].map(({ array }) => array.buffer);

const api = {
  /** An address is tried only once: the page deals with whatever goes wrong. */
  async load(file: Uint8Array | string, folder: string): Promise<{ geometry: PostedGeometry; material: Material }[]> {
    const retry = { ...DEFAULT_RETRY, attempts: 1 };
    const bytes = typeof file === 'string' ? await fetchModel(new URL(file), {}, retry, signal) : file;
    const parts = (await parse(bytes, folder)).map((part) => ({ ...part, geometry: postedGeometry(part.geometry) }));
    return transfer(
      parts,
      parts.flatMap(({ geometry }) => buffersOf(geometry)),
    );
  },

  async derive(geometries: PostedGeometry[], ratio: number | undefined): Promise<PostedGeometry[]> {
    const derived = (await derive(geometries.map(reviveGeometry), ratio)).map(postedGeometry);
    return transfer(derived, derived.flatMap(buffersOf));
  },
};

export type ModelApi = typeof api;

serve(api);
