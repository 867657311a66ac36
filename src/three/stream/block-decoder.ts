import { FULL_SKY } from '../../light/light-value.js';
import { type ChunkLayers, decodeChunk } from '../../pack/chunk-codec.js';
import type { Box } from '../../voxels/box.js';
import { ChunkStore } from '../../voxels/chunk-store.js';
import { AIR, type Material, occluderTable } from '../../voxels/materials.js';
import { occluderRows } from '../../voxels/opacity-grid.js';

/** The `occluderRows` of chunks, by key. A chunk with no voxels is absent. */
export type Opacity = Map<number, Int32Array>;

/** At most 16 MiB. Neighbouring loads share most of their chunks. */
const KEPT_CHUNKS = 128;

type Decoded = ChunkLayers & { rows?: Int32Array };

/** Decodes a pack's chunks on a mesh worker, and keeps those that it used last. */
export class BlockDecoder {
  private readonly occluders: Uint8Array;
  private readonly kept = new Map<number, Decoded>();

  constructor(
    materials: readonly Material[],
    private readonly inner: Box,
  ) {
    this.occluders = occluderTable(materials);
  }

  decode(blocks: Map<number, Uint8Array>): { voxels: ChunkStore; light: ChunkStore; opacity: Opacity } {
    const all = { voxels: new ChunkStore(AIR), light: new ChunkStore(FULL_SKY), opacity: new Map() as Opacity };
    for (const [key, block] of blocks) {
      const { voxels, light, rows } = this.chunk(key, block);
      if (voxels) all.voxels.chunks.set(key, voxels);
      if (light) all.light.chunks.set(key, light);
      if (rows) all.opacity.set(key, rows);
    }
    for (const key of this.kept.keys()) if (this.kept.size > KEPT_CHUNKS) this.kept.delete(key);
    return all;
  }

  private chunk(key: number, block: Uint8Array): Decoded {
    let chunk = this.kept.get(key);
    if (!chunk) {
      chunk = decodeChunk(block, this.occluders.length);
      chunk.rows = chunk.voxels && occluderRows(key, chunk.voxels, this.occluders, this.inner);
    }
    this.kept.delete(key);
    this.kept.set(key, chunk);
    return chunk;
  }
}
