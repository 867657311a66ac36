import type { LeafTree } from '../leaves/leaf-tree.js';
import { decodeLeafTree, encodeLeafTree } from '../leaves/tree-codec.js';
import { type BlockRef, checksum, inflateBlock, unpackBlock } from './block.js';
import { ByteReader, ByteWriter, damaged, inFile } from './bytes.js';
import { ChunkTable, type EncodedChunk, writeChunkTable } from './chunk-table.js';
import { BlockTable, type Format, HEADER_BYTES, writeBlockTable } from './container.js';
import { type Description, checkDescription } from './description.js';
import { LEAVES_PER_PAGE } from './pvs-codec.js';

export const PACK_FORMAT: Format = { magic: 'VOXLEAF\0', version: 1, noun: 'a voxleaf pack' };

/** The tables that streaming reads, in the order in which they are stored. Each has a set of leaves for each leaf. */
export const PREFETCH_TABLES = ['neighbours', 'closedPvs'] as const;

/** A chunk at this level of detail is as wide as the widest level. */
const MAX_LODS = 7;

export type PrefetchTable = (typeof PREFETCH_TABLES)[number];

/** `neighbours` has the leaves that a body can step into, and `closedPvs` the PVS. Doors are closed in both. */
export type PrefetchSets = Record<PrefetchTable, readonly Int32Array[]>;

export interface PackParts extends Omit<Description, 'id' | 'inner' | 'attachments'> {
  /** The chunks, as `encodeChunks` gives them. */
  chunks: readonly EncodedChunk[];
  tree: LeafTree;
  /** Each leaf's PVS, ascending. */
  rows: readonly Int32Array[];
  /** Without these, streaming loads the PVS of every nearby leaf. A table may be empty. */
  prefetch?: PrefetchSets;
  /** The chunks of coarse voxels at each level of detail from 1 up. They have no part in the pack's id. */
  coarse?: readonly (readonly EncodedChunk[])[];
  /** Files that travel in the pack, by name. */
  attachments?: ReadonlyMap<string, Uint8Array>;
}

/** Returns the payload of a pack's root block. */
export function encodeIndex(
  { quality, bounds, voxelCount, materials, content, tree, chunks, coarse = [] }: PackParts,
  pvsPages: readonly Uint8Array[],
  attachments: ReadonlyMap<string, Uint8Array>,
  prefetchPages: readonly Uint8Array[][],
): Uint8Array {
  const geometry = new ByteWriter();
  const numbers = encodeLeafTree(tree);
  geometry.varint(numbers.length);
  for (const number of numbers) geometry.varint(number);
  writeBlockTable(geometry, pvsPages);
  writeChunkTable(geometry, chunks);

  const geometryBytes = geometry.finish();
  const id = [geometryBytes, new TextEncoder().encode(JSON.stringify([tree.inner, materials]))]
    .map((bytes) => checksum(bytes).toString(16).padStart(8, '0'))
    .join('');
  const description = { id, quality, bounds, voxelCount, inner: tree.inner, materials, content };
  const root = new ByteWriter();
  root.json({ ...description, attachments: [...attachments.keys()] } satisfies Description);
  root.raw(geometryBytes);
  writeBlockTable(root, [...attachments.values()]);
  for (const pages of prefetchPages) writeBlockTable(root, pages);
  for (const lod of coarse) writeChunkTable(root, lod);
  return root.finish();
}

/** The part of a pack that is read on opening it: its description, its leaves, and where every block lies. */
export class PackIndex {
  readonly description: Description;
  readonly tree: LeafTree;
  /** The chunks that hold voxels or light. All others are air under the open sky. */
  readonly chunks: ChunkTable;
  /** The chunks of coarse voxels at each level of detail from 1 up. Most packs have none. */
  readonly coarse: ChunkTable[] = [];
  /** The length of the whole pack. */
  readonly byteLength: number;
  /** The pages of those prefetch tables that the pack has. */
  readonly prefetchPages = new Map<PrefetchTable, BlockTable>();
  private readonly pvsPages: BlockTable;
  private readonly attachments: BlockTable;

  /** Parses the root block as it is stored, deflated or not. */
  static async read(name: string, root: Uint8Array): Promise<PackIndex> {
    const plain = await inflateBlock(root);
    return inFile(name, () => new PackIndex(new ByteReader(unpackBlock(plain)), HEADER_BYTES + root.length));
  }

  private constructor(reader: ByteReader, rootEnd: number) {
    this.description = checkDescription(reader.json());
    const numbers = new Int32Array(reader.count()).map(() => reader.varint());
    this.tree = decodeLeafTree(this.description.inner, numbers);
    this.pvsPages = new BlockTable(reader, rootEnd);
    this.chunks = new ChunkTable(reader, this.pvsPages.end);
    this.attachments = new BlockTable(reader, this.chunks.end);
    this.byteLength = this.attachments.end;
    for (const name of reader.isAtEnd ? [] : PREFETCH_TABLES) {
      const table = new BlockTable(reader, this.byteLength);
      if (table.count > 0) this.prefetchPages.set(name, table);
      this.byteLength = table.end;
    }
    while (!reader.isAtEnd) {
      if (this.coarse.length === MAX_LODS) throw damaged('it has too many levels of detail');
      const table = new ChunkTable(reader, this.byteLength);
      this.coarse.push(table);
      this.byteLength = table.end;
    }
    const isComplete =
      [this.pvsPages, ...this.prefetchPages.values()].every(
        ({ count }) => count === Math.ceil(this.tree.count / LEAVES_PER_PAGE),
      ) && this.attachments.count === this.description.attachments.length;
    if (!isComplete) throw damaged('its index does not list every block');
  }

  pvsPage(page: number): BlockRef {
    return this.pvsPages.ref(page);
  }

  /** The blocks that hold neither chunks nor the PVS. */
  otherBlocks(): BlockRef[] {
    const tables = [this.attachments, ...this.prefetchPages.values(), ...this.coarse.map(({ blocks }) => blocks)];
    return tables.flatMap((table) => Array.from({ length: table.count }, (_, index) => table.ref(index)));
  }

  attachment(name: string): BlockRef {
    return this.attachments.ref(this.description.attachments.indexOf(name));
  }
}
