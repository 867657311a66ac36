import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { Description } from '../../pack/description.js';
import { type ChunkBlocks, decodeEditedChunk } from '../../pack/edits-file.js';
import { encodePvs } from '../../pack/pvs-codec.js';
import { type Box, growBox, intersectBox } from '../../voxels/box.js';
import { type Chunk, chunkKeysIn } from '../../voxels/chunk-store.js';
import { occluderTable } from '../../voxels/materials.js';
import { OpacityGrid } from '../../voxels/opacity-grid.js';
import { type PvsSource, PvsStore } from '../pvs-store.js';
import { PvsUpdater } from './pvs-updater.js';

/** A chunk's voxels as they are, or the blocks to decode them from. */
export type ChunkSource = Chunk | ChunkBlocks;

/** The new PVS of each leaf that changed, as `encodePvs` gives it. */
export type RowChanges = Map<number, Uint8Array>;

export type RepairSettings = Pick<Description, 'materials' | 'quality'>;

/** How long one round of tightening goes on, and so how long the next dig may have to wait for it. */
const TIGHTEN_MS = 8;

/**
 * Runs a `PvsUpdater` for a level that is streamed. It has its own opacity grid, in which doors are open, and fetches
 * only the chunks and the PVS entries that a sweep can reach.
 */
export class PvsRepair {
  private readonly tree: LeafTree;
  private readonly rows: PvsStore;
  private readonly grid: OpacityGrid;
  private readonly updater: PvsUpdater;
  /** The PVS entries that the current job has changed. */
  private readonly changed = new Map<number, Int32Array>();
  private readonly occluders: Uint8Array;
  private readonly readChunks: (keys: number[]) => Promise<ChunkSource[]>;
  private readonly knownChunks = new Set<number>();
  /** The leaves whose chunks are all known. */
  private readonly knownLeaves = new Set<number>();

  constructor(
    source: PvsSource,
    { materials, quality }: RepairSettings,
    editedRows: RowChanges,
    readChunks: PvsRepair['readChunks'],
  ) {
    const { tree } = source;
    this.tree = tree;
    this.rows = new PvsStore(source);
    this.rows.replace(editedRows);
    this.grid = new OpacityGrid(tree.inner);
    this.updater = new PvsUpdater(this.grid, tree, quality, {
      get: (leaf) => this.changed.get(leaf) ?? this.rows.peek(leaf),
      set: (leaf, pvs) => this.changed.set(leaf, pvs),
    });
    this.occluders = occluderTable(materials);
    this.readChunks = readChunks;
  }

  /** Fetches chunks again that were built in since they were last seen. */
  async refresh(keys: readonly number[]): Promise<void> {
    await this.fetchChunks(keys.filter((key) => this.knownChunks.has(key)));
  }

  /** Takes edited chunks, and adds every pair of leaves that a line through one of the opened boxes may join. */
  async dig(chunks: Map<number, Chunk>, opened: readonly Box[]): Promise<RowChanges> {
    for (const [key, voxels] of chunks) this.setChunk(key, voxels);
    this.updater.widen(this.updater.pairsThrough(opened, await this.reachOf(opened)));
    return this.takeChanges();
  }

  /** Returns the leaves that new walls make dirty. */
  async shade(walls: readonly Box[]): Promise<number[]> {
    const reach = await this.reachOf(walls);
    // The lines to find are those that ran where the walls now stand.
    for (const wall of walls) this.grid.fill(wall, false);
    const dirty = this.updater.endsOf(this.updater.pairsThrough(walls, reach));
    await this.refresh([...new Set(walls.flatMap(chunkKeysIn))]);
    return dirty;
  }

  /** Recomputes as many of the leaves as there is time for, from the first on. */
  async tighten(leaves: readonly number[]): Promise<{ done: number; rows: RowChanges }> {
    const end = performance.now() + TIGHTEN_MS;
    let done = 0;
    for (; done < leaves.length && (done === 0 || performance.now() < end); done++) {
      await this.prepare(await this.rows.union([leaves[done]]));
      this.updater.recompute(leaves[done]);
    }
    return { done, rows: this.takeChanges() };
  }

  /** Fetches and returns the leaves that a line through the boxes can reach: those seen from a leaf beside a box. */
  private async reachOf(boxes: readonly Box[]): Promise<Set<number>> {
    const beside = new Set(boxes.flatMap((box) => this.tree.leavesIn(growBox(box, 1))));
    const reach = await this.rows.union([...beside]);
    await this.prepare(reach);
    return new Set(reach);
  }

  /** Fetches the PVS of these leaves, and the voxels in and around them. */
  private async prepare(leaves: readonly number[]): Promise<void> {
    const { tree } = this;
    // A line that has left `inner` does not come back, so the outside leaves need no voxels.
    const unknown = leaves.filter((leaf) => leaf < tree.firstOutside && !this.knownLeaves.has(leaf));
    const keys = new Set(unknown.flatMap((leaf) => chunkKeysIn(intersectBox(growBox(tree.box(leaf), 1), tree.inner))));
    await Promise.all([
      this.rows.load(leaves),
      this.fetchChunks([...keys].filter((key) => !this.knownChunks.has(key))),
    ]);
    for (const leaf of unknown) this.knownLeaves.add(leaf);
  }

  private async fetchChunks(keys: number[]): Promise<void> {
    // In batches, each a short task for the main thread, which copies what it sends.
    const batches = Array.from({ length: Math.ceil(keys.length / 16) }, (_, i) => keys.slice(16 * i, 16 * i + 16));
    const fetchBatch = async (batch: number[]): Promise<void> => {
      for (const [i, source] of (await this.readChunks(batch)).entries()) {
        const isDecoded = source instanceof Uint16Array;
        this.setChunk(batch[i], isDecoded ? source : decodeEditedChunk(source, this.occluders.length, false).voxels);
      }
    };
    await Promise.all(batches.map(fetchBatch));
  }

  private setChunk(key: number, voxels: Chunk | undefined): void {
    this.grid.setChunk(key, voxels, this.occluders);
    this.knownChunks.add(key);
  }

  private takeChanges(): RowChanges {
    const changes = new Map([...this.changed].map(([leaf, pvs]) => [leaf, encodePvs(leaf, pvs)]));
    this.changed.clear();
    this.rows.replace(changes);
    return changes;
  }
}
