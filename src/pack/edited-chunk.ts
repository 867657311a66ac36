import type { Chunk } from '../voxels/chunk-store.js';
import { AIR } from '../voxels/materials.js';
import { type ChunkLayers, decodeChunk } from './chunk-codec.js';

// Apart from the file of edits, whose code a game fetches only when it has some.

/** What is stored of one chunk. */
export interface ChunkBlocks {
  baked?: Uint8Array;
  edit?: Uint8Array;
}

/** A chunk as it is now, and its voxels as they were baked: the same array while none differs. */
export function decodeEditedChunk(
  { baked, edit }: ChunkBlocks,
  materialCount: number,
  withLight = true,
): ChunkLayers & { baked?: Chunk } {
  const base = baked ? decodeChunk(baked, materialCount, withLight && !edit) : {};
  if (!edit) return { ...base, baked: base.voxels };
  const { voxels: changes, light } = decodeChunk(edit, materialCount + 1, withLight);
  const voxels = changes?.map((change, i) => (change === 0 ? (base.voxels?.[i] ?? AIR) : change - 1));
  return { voxels: voxels ?? base.voxels, light, baked: base.voxels };
}
