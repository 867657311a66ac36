import { bakeLight } from '../light/bake-light.js';
import type { EncodedChunk } from '../pack/chunk-table.js';
import { deflateBlock } from '../pack/compress.js';
import type { LevelContent } from '../pack/content.js';
import { encodeChunks } from '../pack/write-pack.js';
import type { Box } from '../voxels/box.js';
import { type Chunk, ChunkStore } from '../voxels/chunk-store.js';
import type { Material } from '../voxels/materials.js';
import { bakeCoarse } from './coarse/bake-coarse.js';
import { type PlacedDesign, litContent } from './prepare-source.js';

/** This is plain data, so that it can be posted to a worker. */
export interface LightJob {
  chunks: Map<number, Chunk>;
  materials: Material[];
  bounds: Box;
  design: PlacedDesign;
}

export interface LitLevel {
  chunks: EncodedChunk[];
  coarse: EncodedChunk[][];
  content: LevelContent;
}

/** Does the half of a bake that needs no leaves: the light, and everything that depends on it. */
export function lightLevel({ chunks, materials, bounds, design }: LightJob): LitLevel {
  const voxels = new ChunkStore(0, chunks);
  const light = bakeLight(voxels, materials);
  const coarse = bakeCoarse({ voxels, light }, materials, bounds);
  return {
    // Open ground is fetched hundreds of chunks at a time, so there even small blocks are worth inflating.
    chunks: encodeChunks(voxels, light, coarse.length > 0 ? deflateBlock : undefined),
    coarse,
    content: litContent({ voxels, materials }, bounds, light, design),
  };
}
