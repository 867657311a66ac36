import type { LeafTree } from '../../leaves/leaf-tree.js';
import { type ChunkBlocks, decodeEditedChunk } from '../../pack/edited-chunk.js';
import { encodeRow } from '../../pack/row-codec.js';
import { PvsSweep } from '../../visibility/pvs.js';
import { uniteRows } from '../../visibility/rows.js';
import { type Box, growBox, intersectBox } from '../../voxels/box.js';
import { type Chunk, chunkKeysIn } from '../../voxels/chunk-store.js';
import { occluderTable } from '../../voxels/materials.js';
import { OpacityGrid } from '../../voxels/opacity-grid.js';
import { type BlockReader, RowStore } from '../row-store.js';

/** A chunk's voxels as they are, or the blocks to decode them from. */
export type ChunkSource = Chunk | ChunkBlocks;

/** Rows from `encodeRow`, by leaf. */
export type RowChanges = Map<number, Uint8Array>;

/** How long one round of tightening goes on, and so how long the next dig may have to wait for it. */
const TIGHTEN_MS = 8;

/**
 * Keeps the PVS right as voxels change. It has its own grid, with doors open, and fetches into it only the chunks
 * that its sweeps can reach.
 */
export class PvsRepair {
  private readonly tree: LeafTree;
  private readonly rows: RowStore;
  private readonly grid: OpacityGrid;
  private readonly sweep: PvsSweep;
  private readonly occluders: Uint8Array;
  private readonly readChunks: (keys: number[]) => Promise<ChunkSource[]>;
  private readonly knownChunks = new Set<number>();
  /** The leaves whose chunks are all known. */
  private readonly knownLeaves = new Set<number>();

  constructor(reader: BlockReader, editedRows: RowChanges, readChunks: PvsRepair['readChunks']) {
    const { tree, description } = reader.index;
    this.tree = tree;
    this.rows = new RowStore(reader);
    this.rows.replace(editedRows);
    this.grid = new OpacityGrid(tree.inner);
    this.sweep = new PvsSweep(this.grid, tree, description.quality);
    this.occluders = occluderTable(description.materials);
    this.readChunks = readChunks;
  }

  /** Fetches chunks again that were built in since they were last seen. */
  async refresh(keys: readonly number[]): Promise<void> {
    await this.fetchChunks(keys.filter((key) => this.knownChunks.has(key)));
  }

  /** Takes edited chunks, and adds every pair of leaves that a line through one of the opened boxes may join. */
  async dig(chunks: Map<number, Chunk>, opened: readonly Box[]): Promise<RowChanges> {
    for (const [key, voxels] of chunks) this.setChunk(key, voxels);
    const reach = await this.reachOf(opened);
    const grown = new Map<number, Int32Array>();
    const join = (leaves: Int32Array, seen: Int32Array): void => {
      for (const leaf of this.owners(leaves)) grown.set(leaf, uniteRows(grown.get(leaf) ?? this.row(leaf), seen));
    };
    for (const [ahead, behind] of this.pairsThrough(opened, reach)) {
      join(ahead, behind);
      join(behind, ahead);
    }
    return this.store([...grown].filter(([leaf, row]) => row.length > this.row(leaf).length));
  }

  /** The leaves to rebake for new walls: one end of every sightline that ran where they now stand. */
  async shade(walls: readonly Box[]): Promise<number[]> {
    const reach = await this.reachOf(walls);
    for (const wall of walls) this.grid.fill(wall, false);
    const ends = this.pairsThrough(walls, reach).flatMap((pair) => {
      const [ahead, behind] = pair.map((leaves) => this.owners(leaves));
      // The outside is never rebaked, so a line to it is looked at from its other end.
      const [near, far] = ahead.length < behind.length ? [ahead, behind] : [behind, ahead];
      return near.includes(this.tree.firstOutside) ? [...near, ...far] : near;
    });
    await this.refresh([...new Set(walls.flatMap(chunkKeysIn))]);
    return [...new Set(ends)];
  }

  /** Rebakes as many of the leaves as there is time for, from the first on. */
  async tighten(leaves: readonly number[]): Promise<{ done: number; rows: RowChanges }> {
    const rows: RowChanges = new Map();
    const end = performance.now() + TIGHTEN_MS;
    let done = 0;
    while (done < leaves.length && (done === 0 || performance.now() < end))
      for (const [leaf, row] of await this.rebake(leaves[done++])) rows.set(leaf, row);
    return { done, rows };
  }

  /** Sight is mutual, so the leaves that this one no longer sees lose it too. That is how the outside's row shrinks. */
  private async rebake(leaf: number): Promise<RowChanges> {
    await this.prepare(await this.rows.union([leaf]));
    const seen = new Set(this.sweep.row(leaf));
    const old = this.row(leaf);
    const lost = old.filter((other) => !seen.has(other));
    if (lost.length === 0) return new Map();
    const without = (owner: number): [number, Int32Array] => [owner, this.row(owner).filter((other) => other !== leaf)];
    return this.store([[leaf, old.filter((other) => seen.has(other))], ...this.owners(lost).map(without)]);
  }

  /** Between the boxes and beyond them, a line through one is an old sightline that starts in a leaf beside it. */
  private async reachOf(boxes: readonly Box[]): Promise<Set<number>> {
    const beside = new Set(boxes.flatMap((box) => this.tree.leavesIn(growBox(box, 1))));
    const reach = await this.rows.union([...beside]);
    await this.prepare(reach);
    return new Set(reach);
  }

  private pairsThrough(boxes: readonly Box[], reach: Set<number>): Int32Array[][] {
    const pairs = boxes.flatMap((box) => this.sweep.through(box));
    return pairs.map((pair) => pair.map((leaves) => leaves.filter((leaf) => reach.has(leaf))));
  }

  /** Fetches the rows of these leaves, and the voxels in and around them. */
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

  private row(leaf: number): Int32Array {
    return this.rows.peek(leaf)!;
  }

  /** The leaves that have a row of their own. */
  private owners(leaves: Int32Array): number[] {
    return Array.from(leaves).filter((leaf) => leaf <= this.tree.firstOutside);
  }

  private store(rows: [leaf: number, row: Int32Array][]): RowChanges {
    const changes = new Map(rows.map(([leaf, row]) => [leaf, encodeRow(leaf, row)]));
    this.rows.replace(changes);
    return changes;
  }
}
