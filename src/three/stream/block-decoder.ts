import { FULL_SKY } from '../../light/light-value.js';
import type { BlockRef } from '../../pack/block.js';
import { inFile } from '../../pack/bytes.js';
import { type ChunkLayers, decodeChunk } from '../../pack/chunk-codec.js';
import { ChunkStore } from '../../voxels/chunk-store.js';
import { AIR } from '../../voxels/materials.js';

/** The blocks of chunks by key, or else where each is to be fetched from. */
export type Blocks = Map<number, Uint8Array | BlockRef>;

/** At most 8 MiB. Neighbouring loads share most of their chunks. */
const KEPT_CHUNKS = 64;

/** Decodes a pack's chunks on a mesh worker, and keeps those that it used last. */
export class BlockDecoder {
  private readonly kept = new Map<number, ChunkLayers>();

  constructor(
    private readonly packName: string,
    private readonly materialCount: number,
    private readonly fetch: (refs: BlockRef[]) => Promise<Uint8Array[] | undefined>,
  ) {}

  /** Undefined if a block could not be fetched. */
  async decode(blocks: Blocks): Promise<{ voxels: ChunkStore; light: ChunkStore } | undefined> {
    // Taken before the wait, during which other jobs may push them out.
    const wanted = Array.from(blocks, ([key, block]) => ({ key, block, chunk: this.kept.get(key) }));
    const lacking = wanted.filter(({ block, chunk }) => !chunk && !(block instanceof Uint8Array));
    const fetched = lacking.length > 0 ? await this.fetch(lacking.map(({ block }) => block as BlockRef)) : [];
    if (!fetched) return undefined;
    lacking.forEach((one, at) => (one.block = fetched[at]));

    const all = { voxels: new ChunkStore(AIR), light: new ChunkStore(FULL_SKY) };
    for (const { key, block, chunk = this.chunk(key, block as Uint8Array) } of wanted) {
      if (chunk.voxels) all.voxels.chunks.set(key, chunk.voxels);
      if (chunk.light) all.light.chunks.set(key, chunk.light);
      this.kept.delete(key);
      this.kept.set(key, chunk);
    }
    for (const key of this.kept.keys()) if (this.kept.size > KEPT_CHUNKS) this.kept.delete(key);
    return all;
  }

  private chunk(key: number, block: Uint8Array): ChunkLayers {
    return this.kept.get(key) ?? inFile(this.packName, () => decodeChunk(block, this.materialCount));
  }
}
