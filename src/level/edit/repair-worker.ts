import type { BlockRef } from '../../pack/block.js';
import { PackIndex } from '../../pack/pack-index.js';
import type { Box } from '../../voxels/box.js';
import type { Chunk } from '../../voxels/chunk-store.js';
import { serve } from '../../workers/serve.js';
import { type ChunkSource, PvsRepair, type RowChanges } from './pvs-repair.js';

/** The worker has no connection of its own: all that it reads comes through the level. */
export interface RepairHost {
  read(ref: BlockRef): Promise<Uint8Array>;
  readChunks(keys: number[]): Promise<ChunkSource[]>;
}

let repair: PvsRepair;

const api = {
  async open(name: string, root: Uint8Array, editedRows: RowChanges): Promise<void> {
    const reader = { name, index: await PackIndex.read(name, root), read: (ref: BlockRef) => host.read(ref) };
    repair = new PvsRepair(reader, editedRows, (keys) => host.readChunks(keys));
  },

  async dig(stale: number[], chunks: Map<number, Chunk>, opened: Box[]): ReturnType<PvsRepair['dig']> {
    await repair.refresh(stale);
    return repair.dig(chunks, opened);
  },

  async shade(stale: number[], walls: Box[]): ReturnType<PvsRepair['shade']> {
    await repair.refresh(stale);
    return repair.shade(walls);
  },

  async tighten(stale: number[], leaves: number[]): ReturnType<PvsRepair['tighten']> {
    await repair.refresh(stale);
    return repair.tighten(leaves);
  },
};

export type RepairApi = typeof api;

const host = serve<RepairHost>(api);
