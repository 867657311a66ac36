import { LRUCache } from 'lru-cache';
import { FULL_SKY } from '../light/light-value.js';
import type { BlockRef } from '../pack/block.js';
import { inFile } from '../pack/bytes.js';
import { type ChunkLayers, decodeChunk } from '../pack/chunk-codec.js';
import { ChunkStore } from '../voxels/chunk-store.js';
import { AIR } from '../voxels/materials.js';

/** Maps the key of a chunk to its block, or to the place where the block can be fetched. */
export type Blocks = Map<number, Uint8Array | BlockRef>;

/** Neighbouring cells share most of their chunks. This many take at most 8 MiB. */
const CACHED_CHUNKS = 64;

/** Every chunk key is less than this. */
const KEY_COUNT = 2 ** 30;

/** Decodes a pack's chunks on a mesh worker, and caches those that it used last. */
export class BlockDecoder {
  private readonly cache = new LRUCache<number, ChunkLayers>({ max: CACHED_CHUNKS });

  constructor(
    private readonly packName: string,
    private readonly materialCount: number,
    private readonly fetch: (refs: BlockRef[]) => Promise<Uint8Array[] | undefined>,
  ) {}

  /** Returns undefined if a block could not be fetched. */
  async decode(blocks: Blocks, lod = 0): Promise<{ voxels: ChunkStore; light: ChunkStore } | undefined> {
    const cacheKey = (key: number): number => key + lod * KEY_COUNT;
    // Cached chunks are taken before the fetch, during which other jobs may evict them.
    const wanted = Array.from(blocks, ([key, block]) => ({ key, block, chunk: this.cache.get(cacheKey(key)) }));
    const lacking = wanted.filter(({ block, chunk }) => !chunk && !(block instanceof Uint8Array));
    const fetched = lacking.length > 0 ? await this.fetch(lacking.map(({ block }) => block as BlockRef)) : [];
    if (!fetched) return undefined;
    lacking.forEach((one, at) => (one.block = fetched[at]));

    const all = { voxels: new ChunkStore(AIR), light: new ChunkStore(FULL_SKY) };
    for (const { key, block, chunk = this.chunk(cacheKey(key), block as Uint8Array) } of wanted) {
      if (chunk.voxels) all.voxels.chunks.set(key, chunk.voxels);
      if (chunk.light) all.light.chunks.set(key, chunk.light);
      this.cache.set(cacheKey(key), chunk);
    }
    return all;
  }

  private chunk(key: number, block: Uint8Array): ChunkLayers {
    return this.cache.get(key) ?? inFile(this.packName, () => decodeChunk(block, this.materialCount));
  }
}
