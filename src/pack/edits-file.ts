import type { Box } from '../voxels/box.js';
import { CHUNK_VOLUME, type Chunk } from '../voxels/chunk-store.js';
import { AIR, type Material } from '../voxels/materials.js';
import { type BlockRef, matches, packBlock, unpackBlock } from './block.js';
import { ByteReader, ByteWriter, damaged } from './bytes.js';
import { type ChunkLayers, encodeChunk } from './chunk-codec.js';
import { ChunkTable, type EncodedChunk, writeChunkTable } from './chunk-table.js';
import { endOf } from './coalesce.js';
import { type Format, readHeader, writeContainer } from './container.js';
import { isListOf, isNamed, isStoredBox } from './description.js';

export const EDITS_FORMAT: Format = { magic: 'VOXEDITS', version: 1, noun: 'a file of voxleaf edits' };

interface EditsDescription {
  /** The id of the pack that was edited. */
  level: string;
  /** Enough to find the same materials in another version of it. */
  materials: Pick<Material, 'name' | 'shape'>[];
  /** Around the baked voxels and all that were built. */
  bounds: Box;
  /** Where the light had not settled. */
  unlit: Box[];
  /** Where something had been built that the rows did not yet take into account. */
  walls: Box[];
  /** The leaves whose rows were safe but not yet tight. */
  loose: number[];
}

/** All that differs between a level and its pack. */
export interface Edits extends EditsDescription {
  /** Rows from `encodeRow`, by leaf. */
  rows: ReadonlyMap<number, Uint8Array>;
  /** Blocks from `encodeChunkEdit`. */
  chunks: readonly EncodedChunk[];
}

export function writeEdits({ rows, chunks, ...description }: Edits): Uint8Array<ArrayBuffer> {
  const root = new ByteWriter();
  root.json(description);
  root.varint(rows.size);
  for (const [leaf, row] of rows) {
    root.varint(leaf);
    root.section(row);
  }
  writeChunkTable(root, chunks);
  const blocks = chunks.map(({ block }) => block);
  return writeContainer(EDITS_FORMAT, packBlock(root.finish()), blocks);
}

export function readEdits(file: Uint8Array): Edits {
  const blockAt = (ref: BlockRef): Uint8Array => {
    const block = new Uint8Array(file.subarray(ref.offset, endOf(ref)));
    if (!matches(block, ref)) throw damaged(`the block at byte ${ref.offset} fails its checksum`);
    return block;
  };
  const root = readHeader(EDITS_FORMAT, file);
  const reader = new ByteReader(unpackBlock(blockAt(root)));
  const description = checkDescription(reader.json());
  const rows = new Map<number, Uint8Array>();
  for (let left = reader.count(); left > 0; left--) rows.set(reader.varint(), reader.section().slice());
  const table = new ChunkTable(reader, endOf(root));
  const chunks = [...table.keys()].map((key) => ({
    key,
    hasVoxels: table.hasVoxels(key),
    block: blockAt(table.ref(key)!),
  }));
  return { ...description, rows, chunks };
}

function checkDescription(json: unknown): EditsDescription {
  const { level, materials, bounds, unlit, walls, loose } = (json ?? {}) as Partial<EditsDescription>;
  const isSound =
    typeof level === 'string' &&
    isListOf(materials, isNamed) &&
    isStoredBox(bounds) &&
    isListOf(unlit, isStoredBox) &&
    isListOf(walls, isStoredBox) &&
    isListOf(loose, Number.isInteger);
  if (!isSound) throw damaged('its description is incomplete');
  return json as EditsDescription;
}

/** A chunk's whole light, and those of its voxels that differ from `baked`, as material + 1. The others are 0. */
export function encodeChunkEdit(key: number, baked: Chunk | undefined, { voxels, light }: ChunkLayers): EncodedChunk {
  let changes: Chunk | undefined;
  if (voxels && voxels !== baked)
    for (let i = 0; i < CHUNK_VOLUME; i++)
      if (voxels[i] !== (baked ? baked[i] : AIR)) (changes ??= new Uint16Array(CHUNK_VOLUME))[i] = voxels[i] + 1;
  return { key, hasVoxels: changes !== undefined, block: packBlock(encodeChunk({ voxels: changes, light })) };
}
