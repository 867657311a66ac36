import type { BlockRef } from './block.js';
import type { ByteReader, ByteWriter } from './bytes.js';
import { BlockTable, writeBlockTable } from './container.js';

export interface EncodedChunk {
  key: number;
  /** This is false if the block holds only light. */
  hasVoxels: boolean;
  block: Uint8Array;
}

export function writeChunkTable(writer: ByteWriter, chunks: readonly EncodedChunk[]): void {
  const blocks = chunks.map(({ block }) => block);
  writeBlockTable(writer, blocks);
  chunks.forEach(({ key }, slot) => writer.signed(key - (chunks[slot - 1]?.key ?? 0)));
  writer.raw(chunks.map(({ hasVoxels }) => Number(hasVoxels)));
}

/** Finds a chunk's block by its key. */
export class ChunkTable {
  /** The offset just past the last block. */
  readonly end: number;
  readonly blocks: BlockTable;
  private readonly slots = new Map<number, number>();
  private readonly voxelFlags: Uint8Array;

  constructor(reader: ByteReader, start: number) {
    this.blocks = new BlockTable(reader, start);
    this.end = this.blocks.end;
    for (let slot = 0, key = 0; slot < this.blocks.count; slot++) this.slots.set((key += reader.signed()), slot);
    this.voxelFlags = new Uint8Array(reader.raw(this.blocks.count));
  }

  keys(): Iterable<number> {
    return this.slots.keys();
  }

  hasVoxels(key: number): boolean {
    const slot = this.slots.get(key);
    return slot !== undefined && this.voxelFlags[slot] === 1;
  }

  ref(key: number): BlockRef | undefined {
    const slot = this.slots.get(key);
    return slot === undefined ? undefined : this.blocks.ref(slot);
  }
}
