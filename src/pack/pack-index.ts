import { type LeafTree, decodeLeafTree, encodeLeafTree } from '../leaves/leaf-tree.js';
import { type BlockRef, checksum, unpackBlock } from './block.js';
import { ByteReader, ByteWriter, damaged } from './bytes.js';
import { BlockTable, type Format, HEADER_BYTES, writeBlockTable } from './container.js';
import { type Description, checkDescription } from './description.js';
import { ROWS_PER_PAGE } from './row-codec.js';

export const PACK_FORMAT: Format = { magic: 'VOXLEAF\0', version: 1, noun: 'a voxleaf pack' };

export interface EncodedChunk {
  key: number;
  hasVoxels: boolean;
  block: Uint8Array;
}

export interface PackParts extends Omit<Description, 'id' | 'inner' | 'attachments'> {
  /** From `encodeChunks`. */
  chunks: readonly EncodedChunk[];
  tree: LeafTree;
  /** Each leaf's PVS, ascending. */
  rows: readonly Int32Array[];
  /** Files that travel in the pack, by name. */
  attachments?: ReadonlyMap<string, Uint8Array>;
}

/** The payload of a pack's root. */
export function encodeIndex(
  { quality, bounds, voxelCount, materials, content, tree, chunks }: PackParts,
  rowPages: readonly Uint8Array[],
  attachments: ReadonlyMap<string, Uint8Array>,
): Uint8Array {
  const geometry = new ByteWriter();
  const numbers = encodeLeafTree(tree);
  geometry.varint(numbers.length);
  for (const number of numbers) geometry.varint(number);
  writeBlockTable(geometry, rowPages);
  writeBlockTable(
    geometry,
    chunks.map(({ block }) => block),
  );
  chunks.forEach(({ key }, i) => geometry.signed(key - (chunks[i - 1]?.key ?? 0)));
  for (const { hasVoxels } of chunks) geometry.varint(Number(hasVoxels));

  const geometryBytes = geometry.finish();
  const id = [geometryBytes, new TextEncoder().encode(JSON.stringify([tree.inner, materials]))]
    .map((bytes) => checksum(bytes).toString(16).padStart(8, '0'))
    .join('');
  const description = { id, quality, bounds, voxelCount, inner: tree.inner, materials, content };
  const root = new ByteWriter();
  root.json({ ...description, attachments: [...attachments.keys()] } satisfies Description);
  root.raw(geometryBytes);
  writeBlockTable(root, [...attachments.values()]);
  return root.finish();
}

/** All of a pack that is read on opening it: what it holds, its leaves, and where every block is. */
export class PackIndex {
  readonly description: Description;
  readonly tree: LeafTree;
  /** The length of the whole pack. */
  readonly byteLength: number;
  private readonly rowPages: BlockTable;
  private readonly chunks: BlockTable;
  private readonly attachments: BlockTable;
  private readonly chunkSlots = new Map<number, number>();
  private readonly voxelFlags: Uint8Array;

  constructor(root: Uint8Array) {
    const reader = new ByteReader(unpackBlock(root));
    this.description = checkDescription(reader.json());
    const numbers = new Int32Array(reader.count()).map(() => reader.varint());
    this.tree = decodeLeafTree(this.description.inner, numbers);
    this.rowPages = new BlockTable(reader, HEADER_BYTES + root.length);
    this.chunks = new BlockTable(reader, this.rowPages.end);
    for (let slot = 0, key = 0; slot < this.chunks.count; slot++) this.chunkSlots.set((key += reader.signed()), slot);
    this.voxelFlags = reader.raw(this.chunks.count).slice();
    this.attachments = new BlockTable(reader, this.chunks.end);
    this.byteLength = this.attachments.end;
    const isComplete =
      this.rowPages.count === Math.ceil(this.tree.count / ROWS_PER_PAGE) &&
      this.attachments.count === this.description.attachments.length;
    if (!isComplete) throw damaged('its index does not list every block');
  }

  /** The chunks that hold voxels or light. All others are air under the open sky. */
  chunkKeys(): Iterable<number> {
    return this.chunkSlots.keys();
  }

  hasChunk(key: number): boolean {
    return this.chunkSlots.has(key);
  }

  hasVoxels(key: number): boolean {
    const slot = this.chunkSlots.get(key);
    return slot !== undefined && this.voxelFlags[slot] === 1;
  }

  chunk(key: number): BlockRef | undefined {
    const slot = this.chunkSlots.get(key);
    return slot === undefined ? undefined : this.chunks.ref(slot);
  }

  rowPage(page: number): BlockRef {
    return this.rowPages.ref(page);
  }

  attachment(name: string): BlockRef | undefined {
    const slot = this.description.attachments.indexOf(name);
    return slot < 0 ? undefined : this.attachments.ref(slot);
  }
}
