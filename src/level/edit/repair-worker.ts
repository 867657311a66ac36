import { transfer } from 'comlink';
import { LeafTree, type LeafTreeData } from '../../leaves/leaf-tree.js';
import { bakeLight } from '../../light/bake-light.js';
import type { Description } from '../../pack/description.js';
import { type ChunkBlocks, decodeEditedChunk } from '../../pack/edits-file.js';
import { encodePvs } from '../../pack/pvs-codec.js';
import { PvsSweep } from '../../visibility/pvs.js';
import { symmetricRows } from '../../visibility/rows.js';
import { AXES, type Box, growBox, intersectBox } from '../../voxels/box.js';
import { type Chunk, ChunkStore, chunkBox, chunkKeyAt, chunkKeysIn } from '../../voxels/chunk-store.js';
import { occluderTable } from '../../voxels/materials.js';
import { OpacityGrid } from '../../voxels/opacity-grid.js';
import { serve } from '../../workers/serve.js';
import { PvsStore } from '../pvs-store.js';
import { PvsUpdater } from './pvs-updater.js';

// This worker runs a `PvsUpdater` for a level that is streamed. It has its own opacity grid, in which doors are open,
// and asks the level for only the chunks and the PVS pages that a sweep can reach. A chunk that it has not loaded counts
// as open, and a beam that runs out of work sees all that lies ahead of it, so every limit here only makes a PVS larger.

export interface RepairHost {
  readPvsPage(page: number): Promise<Uint8Array>;
  /** Gives each chunk's voxels, or the blocks to decode them from. */
  readChunks(keys: number[]): Promise<(Chunk | ChunkBlocks)[]>;
}

/** The new PVS of each leaf that changed, as `encodePvs` gives it, from the largest PVS to the smallest. */
type PvsChanges = Map<number, Uint8Array>;

type Settings = Pick<Description, 'materials' | 'quality'>;

/** One round of recomputing takes this many milliseconds, which is about the longest that the next dig waits for it. */
const ROUND_MS = 8;

/** The main thread copies the chunks that it sends, so it is asked for only this many in one task. */
const CHUNKS_PER_REQUEST = 16;

/** Outdoors a box or a leaf can see the whole level, so only this many more chunks are loaded for it, nearest first. */
const CHUNKS_PER_SWEEP = 64;

/** This bounds the time of one sweep, however far its lines run. */
const WORK_PER_BEAM = 100_000;

/** Starting a sweep, or loading a chunk, takes about as long as this much of `PvsSweep.work`. */
const OVERHEAD = 20_000;

/** With more new walls than this, every leaf that can see one counts as dirty, which takes no sweep. */
const MAX_SWEPT_WALLS = 8;

/** From this many opened boxes on, a sample of `SAMPLES` decides whether it is cheaper to bake the whole PVS. */
const MANY_BOXES = 128;
const SAMPLES = 16;

let level: Settings & { tree: LeafTree; pvs: PvsStore; grid: OpacityGrid; occluders: Uint8Array; updater: PvsUpdater };
/** The PVS entries that the current job has changed. */
const changed = new Map<number, Int32Array>();
const loadedChunks = new Set<number>();
/** The leaves whose chunks are all loaded. */
const loadedLeaves = new Set<number>();

const api = {
  open(name: string, data: LeafTreeData, settings: Settings, edited: PvsChanges): void {
    const tree = new LeafTree(data);
    const pvs = new PvsStore({ name, tree, readPvsPage: (page) => host.readPvsPage(page) });
    const grid = new OpacityGrid(tree.inner);
    const table = {
      get: (leaf: number) => changed.get(leaf) ?? pvs.peek(leaf),
      set: (leaf: number, leaves: Int32Array) => changed.set(leaf, leaves),
    };
    const updater = new PvsUpdater(grid, tree, settings.quality, table, WORK_PER_BEAM);
    pvs.replace(edited);
    level = { ...settings, tree, pvs, grid, updater, occluders: occluderTable(settings.materials) };
  },

  /** Fetches chunks again that have changed since the worker loaded them. */
  refresh: (keys: number[]): Promise<void> => fetchChunks(keys.filter((key) => loadedChunks.has(key))),

  /**
   * Takes edited chunks, and joins every pair of leaves that a line through an opened box may join. If it bakes the
   * whole PVS instead, the result is tight.
   */
  async widen(chunks: Map<number, Chunk>, opened: Box[]): Promise<{ changes: PvsChanges; isTight: boolean }> {
    for (const [key, voxels] of chunks) setChunk(key, voxels);
    const reach = await reachOf(opened);
    await loadVoxels(reach, opened);
    const isTight = opened.length >= MANY_BOXES && isBakeCheaper(opened, reach);
    if (isTight) await bakePvs();
    else level.updater.widen(level.updater.pairsThrough(opened, new Set(reach)));
    return { changes: takeChanges(), isTight };
  },

  /** Returns the leaves that new walls make dirty, from the largest PVS to the smallest. */
  async findDirty(walls: Box[]): Promise<{ dirty: number[]; work: number }> {
    const { grid, updater } = level;
    const before = workDone();
    let dirty = await reachOf(walls);
    if (walls.length <= MAX_SWEPT_WALLS) {
      await loadVoxels(dirty, walls);
      // The lines to find are those that ran where the walls now stand.
      for (const wall of walls) grid.fill(wall, false);
      dirty = updater.endsOf(updater.pairsThrough(walls, new Set(dirty)));
      await api.refresh([...new Set(walls.flatMap(chunkKeysIn))]);
    }
    const sizes = new Map(dirty.map((leaf) => [leaf, level.pvs.peek(leaf)!.length]));
    return { dirty: dirty.sort((a, b) => sizes.get(b)! - sizes.get(a)!), work: workDone() - before };
  },

  /** Recomputes leaves, from the last on, until the round's time or the budget is spent. */
  async recompute(leaves: number[], budget: number): Promise<{ done: number[]; changes: PvsChanges; work: number }> {
    const [end, before] = [performance.now() + ROUND_MS, workDone()];
    const done: number[] = [];
    const work = (): number => workDone() - before + OVERHEAD * done.length;
    for (const leaf of leaves.reverse()) {
      await loadVoxels(await loadVisibleFrom([leaf]), [level.tree.box(leaf)]);
      level.updater.recompute(leaf);
      done.push(leaf);
      if (performance.now() > end || work() > budget) break;
    }
    return { done, changes: takeChanges(), work: work() };
  },

  /** Bakes light from the voxels of some chunks, and returns the part of it that lies in the columns. */
  async bakeLight(keys: number[], columns: Box[]): Promise<Map<number, Chunk>> {
    const voxels = new ChunkStore();
    await fetchChunks(keys, (key, chunk) => chunk && voxels.chunks.set(key, chunk));
    const columnOf = ({ min }: Box): number => chunkKeyAt(min[0], 0, min[2]);
    const wanted = new Set(columns.map(columnOf));
    const light = [...bakeLight(voxels, level.materials).chunks].filter(([key]) => wanted.has(columnOf(chunkBox(key))));
    return transfer(
      new Map(light),
      light.map(([, chunk]) => chunk.buffer),
    );
  },
};

const workDone = (): number => level.updater.sweep.work + OVERHEAD * loadedChunks.size;

function isBakeCheaper(opened: Box[], reach: number[]): boolean {
  const { grid, tree, quality } = level;
  const meanWork = <Item>(sweep: PvsSweep, items: Item[], run: (item: Item) => void): number => {
    const before = sweep.work;
    for (let sample = 0; sample < SAMPLES; sample++) run(items[Math.floor(((sample + 0.5) * items.length) / SAMPLES)]);
    return OVERHEAD + (sweep.work - before) / SAMPLES;
  };
  const [boxes, leaves] = [level.updater.sweep, new PvsSweep(grid, tree, quality)];
  const widening = opened.length * meanWork(boxes, opened, (box) => boxes.through(box));
  return tree.count * meanWork(leaves, reach, (leaf) => leaves.forward(leaf)) < widening;
}

async function bakePvs(): Promise<void> {
  const { grid, tree, quality, pvs } = level;
  const leaves = [...Array(tree.count).keys()];
  await Promise.all([pvs.load(leaves), fetchChunks(chunkKeysIn(tree.inner).filter((key) => !loadedChunks.has(key)))]);
  const sweep = new PvsSweep(grid, tree, quality);
  const rows = symmetricRows(
    leaves.map((leaf) => sweep.forward(leaf)),
    tree,
  );
  for (const leaf of leaves.slice(0, tree.firstOutside + 1)) {
    const old = pvs.peek(leaf)!;
    if (old.length !== rows[leaf].length || old.some((other, at) => other !== rows[leaf][at]))
      changed.set(leaf, rows[leaf]);
  }
}

/** Returns the leaves that a line through the boxes can reach, which are those seen from beside a box. */
const reachOf = (boxes: Box[]): Promise<number[]> =>
  loadVisibleFrom([...new Set(boxes.flatMap((box) => level.tree.leavesIn(growBox(box, 1))))]);

/** Returns the leaves that any of these can see, after fetching the PVS of each. */
async function loadVisibleFrom(sources: number[]): Promise<number[]> {
  const leaves = await level.pvs.union(sources);
  await level.pvs.load(leaves);
  return leaves;
}

/** Fetches voxels in and around the leaves, for sweeps from the boxes. */
async function loadVoxels(leaves: number[], sources: Box[]): Promise<void> {
  const { tree } = level;
  const missing = new Set<number>();
  for (const leaf of leaves) {
    // A line that has left `inner` does not come back, so the outside leaves need no voxels.
    if (leaf >= tree.firstOutside || loadedLeaves.has(leaf)) continue;
    const keys = chunkKeysIn(intersectBox(growBox(tree.box(leaf), 1), tree.inner)).filter(
      (key) => !loadedChunks.has(key),
    );
    for (const key of keys) missing.add(key);
    if (keys.length === 0) loadedLeaves.add(leaf);
  }
  const limit = CHUNKS_PER_SWEEP * sources.length;
  await fetchChunks(missing.size > limit ? nearestFirst([...missing], sources).slice(0, limit) : [...missing]);
}

function nearestFirst(keys: number[], sources: Box[]): number[] {
  const distance = ({ min, max }: Box, to: Box): number =>
    Math.hypot(...AXES.map((axis) => min[axis] + max[axis] - to.min[axis] - to.max[axis]));
  return keys
    .map((key) => [key, Math.min(...sources.map((source) => distance(source, chunkBox(key))))])
    .sort((a, b) => a[1] - b[1])
    .map(([key]) => key);
}

async function fetchChunks(
  keys: number[],
  take: (key: number, voxels: Chunk | undefined) => void = setChunk,
): Promise<void> {
  const requests = Array.from({ length: Math.ceil(keys.length / CHUNKS_PER_REQUEST) }, async (_, request) => {
    const batch = keys.slice(request * CHUNKS_PER_REQUEST, (request + 1) * CHUNKS_PER_REQUEST);
    for (const [at, chunk] of (await host.readChunks(batch)).entries())
      take(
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
  const largestFirst = [...changed].sort((a, b) => b[1].length - a[1].length);
  const changes = new Map(largestFirst.map(([leaf, leaves]) => [leaf, encodePvs(leaf, leaves)]));
  changed.clear();
  level.pvs.replace(changes);
  return changes;
}

export type RepairApi = typeof api;

const host = serve<RepairHost>(api);
