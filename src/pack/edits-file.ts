import type { Box } from '../voxels/box.js';
import { CHUNK_VOLUME, type Chunk } from '../voxels/chunk-store.js';
import { AIR, type Material } from '../voxels/materials.js';
import { type BlockRef, matches, packBlock, unpackBlock } from './block.js';
import { ByteReader, ByteWriter, damaged } from './bytes.js';
import { type ChunkLayers, decodeChunk, encodeChunk } from './chunk-codec.js';
import { ChunkTable, type EncodedChunk, writeChunkTable } from './chunk-table.js';
import { endOf } from './coalesce.js';
import { type Format, readHeader, writeContainer } from './container.js';
import { isListOf, isNamed, isStoredBox } from './description.js';

export const EDITS_FORMAT: Format = { magic: 'VOXEDITS', version: 1, noun: 'a file of voxleaf edits' };

interface EditsDescription {
  /** The id of the pack that was edited. */
  level: string;
  /** The pack's materials. Only what is needed to find them in another version is stored. */
  materials: readonly Pick<Material, 'name' | 'shape' | 'state'>[];
  /** The box around the baked voxels and all that were built. */
  bounds: Box;
  /** The boxes in which the light had not settled. */
  unlit: Box[];
  /** The boxes in which something was built that the PVS did not yet take into account. */
  walls: Box[];
  /** The dirty leaves, whose PVS had been widened but not yet recomputed. */
  loose: number[];
  /** Whether those leaves are waiting for later edits, and so are not recomputed when the file is opened. */
  isPvsAtRest?: boolean;
  /** Present in a journal: the stamps of the saves that it may be replayed on, and whether it begins with a revert. */
  journal?: { follows: string[]; reverts: boolean };
}

/** Everything that differs between a level and its pack. */
export interface Edits extends EditsDescription {
  /** Each PVS that differs from the pack's, as `encodePvs` gives it, by leaf. */
  pvs: ReadonlyMap<number, Uint8Array>;
  /** The edited chunks, as `encodeChunkEdit` gives them. */
  chunks: readonly EncodedChunk[];
}

/** The stored blocks of one chunk: the pack's, and that of its edits. */
export interface ChunkBlocks {
  baked?: Uint8Array;
  edit?: Uint8Array;
}

export function writeEdits({ pvs, chunks, ...description }: Edits): Uint8Array<ArrayBuffer> {
  const root = new ByteWriter();
  root.json({
    ...description,
    materials: description.materials.map(({ name, shape, state }) => ({ name, shape, state })),
  });
  root.varint(pvs.size);
  for (const [leaf, encoded] of pvs) {
    root.varint(leaf);
    root.section(encoded);
  }
  writeChunkTable(root, chunks);
  const blocks = chunks.map(({ block }) => block);
  return writeContainer(EDITS_FORMAT, packBlock(root.finish()), blocks);
}

/** Writes a file with no light and no PVS, which is good only for importing. Each change is a material id + 1, or 0. */
export function writeVoxelChanges(
  description: Pick<EditsDescription, 'level' | 'materials' | 'bounds' | 'journal'>,
  changes: ReadonlyMap<number, Chunk>,
): Uint8Array {
  const chunks = Array.from(changes, ([key, voxels]) => ({
    key,
    hasVoxels: true,
    block: packBlock(encodeChunk({ voxels })),
  }));
  return writeEdits({ ...description, unlit: [], walls: [], loose: [], pvs: new Map(), chunks });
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
  const pvs = new Map<number, Uint8Array>();
  for (let left = reader.count(); left > 0; left--) pvs.set(reader.varint(), reader.section().slice());
  const table = new ChunkTable(reader, endOf(root));
  const chunks = [...table.keys()].map((key) => ({
    key,
    hasVoxels: table.hasVoxels(key),
    block: blockAt(table.ref(key)!),
  }));
  return { ...description, pvs, chunks };
}

function checkDescription(json: unknown): EditsDescription {
  const { level, materials, bounds, unlit, walls, loose, journal } = (json ?? {}) as Partial<EditsDescription>;
  const isSound =
    typeof level === 'string' &&
    isListOf(materials, isNamed) &&
    isStoredBox(bounds) &&
    isListOf(unlit, isStoredBox) &&
    isListOf(walls, isStoredBox) &&
    isListOf(loose, Number.isInteger) &&
    (!journal || Array.isArray(journal.follows));
  if (!isSound) throw damaged('its description is incomplete');
  return json as EditsDescription;
}

/** Encodes a chunk's whole light, and each voxel that differs from `baked` as its material id + 1. The others are 0. */
export function encodeChunkEdit(key: number, baked: Chunk | undefined, { voxels, light }: ChunkLayers): EncodedChunk {
  let changes: Chunk | undefined;
  if (voxels && voxels !== baked)
    for (let i = 0; i < CHUNK_VOLUME; i++)
      if (voxels[i] !== (baked ? baked[i] : AIR)) (changes ??= new Uint16Array(CHUNK_VOLUME))[i] = voxels[i] + 1;
  return { key, hasVoxels: changes !== undefined, block: packBlock(encodeChunk({ voxels: changes, light })) };
}

/** Decodes a chunk with its edits. `baked` is its unedited voxels, which is `voxels` itself if none differs. */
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
