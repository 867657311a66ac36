import { LeafTree, type LeafTreeData } from '../../leaves/leaf-tree.js';
import type { Box } from '../../voxels/box.js';
import type { Chunk } from '../../voxels/chunk-store.js';
import { serve } from '../../workers/serve.js';
import { type ChunkSource, PvsRepair, type RepairSettings, type RowChanges } from './pvs-repair.js';

/** The worker has no connection of its own: all that it reads comes through the level. */
export interface RepairHost {
  readPvsPage(page: number): Promise<Uint8Array>;
  readChunks(keys: number[]): Promise<ChunkSource[]>;
}

let repair: PvsRepair;

const api = {
  open(name: string, tree: LeafTreeData, settings: RepairSettings, editedRows: RowChanges): void {
    const source = { name, tree: new LeafTree(tree), readPvsPage: (page: number) => host.readPvsPage(page) };
    repair = new PvsRepair(source, settings, editedRows, (keys) => host.readChunks(keys));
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
