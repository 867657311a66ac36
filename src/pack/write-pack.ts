import type { Chunk, ChunkStore } from '../voxels/chunk-store.js';
import { encodeChunk } from './chunk-codec.js';
import type { EncodedChunk } from './chunk-table.js';
import { compressBlock } from './compress.js';
import { writeContainer } from './container.js';
import { PACK_FORMAT, PREFETCH_TABLES, type PackParts, encodeIndex } from './pack-index.js';
import { encodePvsPages } from './pvs-codec.js';

/** Encodes the chunks in the pack's order. This needs no leaves or PVS, so it can run while those are being made. */
export function encodeChunks(voxels: ChunkStore, light: ChunkStore, toBlock = compressBlock): EncodedChunk[] {
  const keys = [...new Set([...voxels.chunks.keys(), ...light.chunks.keys()])];
  return keys
    .map((key) => ({ key, order: zOrder(key) }))
    .sort((a, b) => a.order - b.order)
    .flatMap(({ key }) => {
      const layers = { voxels: usedChunk(voxels, key), light: usedChunk(light, key) };
      if (!layers.voxels && !layers.light) return [];
      return { key, hasVoxels: layers.voxels !== undefined, block: toBlock(encodeChunk(layers)) };
    });
}

/** The bytes of a `.voxleaf` file. They depend on the parts alone, not on the platform or the order of any map. */
export function writePack(parts: PackParts): Uint8Array<ArrayBuffer> {
  const pvsPages = encodePvsPages(parts.rows).map(compressBlock);
  const attachments = new Map(
    [...(parts.attachments ?? [])]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, file]) => [name, compressBlock(file)]),
  );
  const prefetchPages = PREFETCH_TABLES.map((table) =>
    encodePvsPages(parts.prefetch?.[table] ?? []).map(compressBlock),
  );
  const root = compressBlock(encodeIndex(parts, pvsPages, attachments, prefetchPages));
  return writeContainer(PACK_FORMAT, root, [
    ...pvsPages,
    ...parts.chunks.map(({ block }) => block),
    ...attachments.values(),
    ...prefetchPages.flat(),
    ...(parts.coarse ?? []).flat().map(({ block }) => block),
  ]);
}

/** Returns a chunk, or undefined if it holds only the store's background value. */
function usedChunk({ chunks, background }: ChunkStore, key: number): Chunk | undefined {
  const chunk = chunks.get(key);
  if (chunk) for (let i = 0; i < chunk.length; i++) if (chunk[i] !== background) return chunk;
  return undefined;
}

/** Interleaves the bits of a key's three coordinates, so that nearby chunks can be fetched in one range. */
function zOrder(key: number): number {
  let order = 0;
  for (let bit = 0; bit < 30; bit++) order |= ((key >> (10 * (bit % 3) + Math.floor(bit / 3))) & 1) << bit;
  return order;
}
