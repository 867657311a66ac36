import { LeafTree, type LeafTreeData } from '../../leaves/leaf-tree.js';
import type { Description } from '../../pack/description.js';
import { type ChunkBlocks, decodeEditedChunk } from '../../pack/edits-file.js';
import { encodePvs } from '../../pack/pvs-codec.js';
import { type Box, growBox, intersectBox } from '../../voxels/box.js';
import { type Chunk, chunkKeysIn } from '../../voxels/chunk-store.js';
import { occluderTable } from '../../voxels/materials.js';
import { OpacityGrid } from '../../voxels/opacity-grid.js';
import { serve } from '../../workers/serve.js';
import { PvsStore } from '../pvs-store.js';
import { PvsUpdater } from './pvs-updater.js';

// This worker runs a `PvsUpdater` for a level that is streamed. It has its own opacity grid, in which doors are open,
// and asks the level for only the chunks and the PVS pages that a sweep can reach.

export interface RepairHost {
  readPvsPage(page: number): Promise<Uint8Array>;
  /** Gives each chunk's voxels, or the blocks to decode them from. */
  readChunks(keys: number[]): Promise<(Chunk | ChunkBlocks)[]>;
}

/** The new PVS of each leaf that changed, as `encodePvs` gives it. */
type PvsChanges = Map<number, Uint8Array>;

/** One round of recomputing takes this many milliseconds, which is the longest that the next dig waits for it. */
const ROUND_MS = 8;

/** The main thread copies the chunks that it sends, so it is asked for only this many in one task. */
const CHUNKS_PER_REQUEST = 16;

let level: { tree: LeafTree; pvs: PvsStore; grid: OpacityGrid; occluders: Uint8Array; updater: PvsUpdater };
/** The PVS entries that the current job has changed. */
const changed = new Map<number, Int32Array>();
const loadedChunks = new Set<number>();
/** The leaves whose chunks are all loaded. */
const loadedLeaves = new Set<number>();

const api = {
  open(
    name: string,
    data: LeafTreeData,
    settings: Pick<Description, 'materials' | 'quality'>,
    edited: PvsChanges,
  ): void {
    const tree = new LeafTree(data);
    const pvs = new PvsStore({ name, tree, readPvsPage: (page) => host.readPvsPage(page) });
    const grid = new OpacityGrid(tree.inner);
    const updater = new PvsUpdater(grid, tree, settings.quality, {
      get: (leaf) => changed.get(leaf) ?? pvs.peek(leaf),
      set: (leaf, leaves) => changed.set(leaf, leaves),
    });
    pvs.replace(edited);
    level = { tree, pvs, grid, updater, occluders: occluderTable(settings.materials) };
  },

  /** Fetches chunks again that have changed since the worker loaded them. */
  refresh: (keys: number[]): Promise<void> => fetchChunks(keys.filter((key) => loadedChunks.has(key))),

  /** Takes edited chunks, and joins every pair of leaves that a line through an opened box may join. */
  async widen(chunks: Map<number, Chunk>, opened: Box[]): Promise<PvsChanges> {
    for (const [key, voxels] of chunks) setChunk(key, voxels);
    level.updater.widen(level.updater.pairsThrough(opened, await loadReach(opened)));
    return takeChanges();
  },

  /** Returns the leaves that new walls make dirty. */
  async findDirty(walls: Box[]): Promise<number[]> {
    const { grid, updater } = level;
    const reach = await loadReach(walls);
    // The lines to find are those that ran where the walls now stand.
    for (const wall of walls) grid.fill(wall, false);
    const dirty = updater.endsOf(updater.pairsThrough(walls, reach));
    await api.refresh([...new Set(walls.flatMap(chunkKeysIn))]);
    return dirty;
  },

  /** Recomputes as many of the leaves as one round has time for, from the first on. */
  async recompute(leaves: number[]): Promise<{ done: number; changes: PvsChanges }> {
    const end = performance.now() + ROUND_MS;
    let done = 0;
    for (; done < leaves.length && (done === 0 || performance.now() < end); done++) {
      await loadVisibleFrom([leaves[done]]);
      level.updater.recompute(leaves[done]);
    }
    return { done, changes: takeChanges() };
  },
};

/** Loads and returns the leaves that a line through the boxes can reach, which are those seen from beside a box. */
async function loadReach(boxes: Box[]): Promise<Set<number>> {
  const beside = new Set(boxes.flatMap((box) => level.tree.leavesIn(growBox(box, 1))));
  return new Set(await loadVisibleFrom([...beside]));
}

/** Returns the leaves that any of these can see, after fetching their PVS and the voxels in and around them. */
async function loadVisibleFrom(sources: number[]): Promise<number[]> {
  const { tree, pvs } = level;
  const leaves = await pvs.union(sources);
  // A line that has left `inner` does not come back, so the outside leaves need no voxels.
  const missing = leaves.filter((leaf) => leaf < tree.firstOutside && !loadedLeaves.has(leaf));
  const keys = new Set(missing.flatMap((leaf) => chunkKeysIn(intersectBox(growBox(tree.box(leaf), 1), tree.inner))));
  await Promise.all([pvs.load(leaves), fetchChunks([...keys].filter((key) => !loadedChunks.has(key)))]);
  for (const leaf of missing) loadedLeaves.add(leaf);
  return leaves;
}

async function fetchChunks(keys: number[]): Promise<void> {
  const requests = Array.from({ length: Math.ceil(keys.length / CHUNKS_PER_REQUEST) }, async (_, request) => {
    const batch = keys.slice(request * CHUNKS_PER_REQUEST, (request + 1) * CHUNKS_PER_REQUEST);
    for (const [at, chunk] of (await host.readChunks(batch)).entries())
      setChunk(
        batch[at],
        chunk instanceof Uint16Array ? chunk : decodeEditedChunk(chunk, level.occluders.length, false).voxels,
      );
  });
  await Promise.all(requests);
}

function setChunk(key: number, voxels: Chunk | undefined): void {
  level.grid.setChunk(key, voxels, level.occluders);
  loadedChunks.add(key);
}

function takeChanges(): PvsChanges {
  const changes = new Map([...changed].map(([leaf, leaves]) => [leaf, encodePvs(leaf, leaves)]));
  changed.clear();
  level.pvs.replace(changes);
  return changes;
}

export type RepairApi = typeof api;

const host = serve<RepairHost>(api);
