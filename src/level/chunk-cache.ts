import { FULL_SKY } from '../light/light-value.js';
import { inFile } from '../pack/bytes.js';
import type { ChunkLayers } from '../pack/chunk-codec.js';
import type { EncodedChunk } from '../pack/chunk-table.js';
import { type ChunkBlocks, decodeEditedChunk, encodeChunkEdit } from '../pack/edits-file.js';
import type { Box } from '../voxels/box.js';
import { CHUNK_VOLUME, type Chunk, ChunkStore, chunkKeyAt, indexInChunk } from '../voxels/chunk-store.js';
import { AIR } from '../voxels/materials.js';
import { type ChunkDirectory, isWithinReach } from './chunk-directory.js';
import { ChunkHolds } from './chunk-holds.js';
import type { LevelSource } from './source/level-source.js';
import { TimeSlicer } from './time-slicer.js';

/** A hold keeps the voxels and light in a box loaded until it is released. */
export interface Hold {
  ready: Promise<void>;
  release(): void;
}

/** Loads, edits and evicts a level's chunks of voxels and light. */
export class ChunkCache {
  readonly voxels = new ChunkStore(AIR);
  readonly light = new ChunkStore(FULL_SKY);
  private readonly holds = new ChunkHolds((key) => {
    if (!this.source.inMemory) this.evict(key);
  });
  /** Paces the work on whole chunks that the main thread has to do. */
  readonly slicer = new TimeSlicer();
  /** Each loaded chunk's voxels as they were baked. An edit replaces the array in `voxels`, and never writes to it. */
  private readonly loaded = new Map<number, Chunk | undefined>();
  private readonly loading = new Map<number, Promise<void>>();
  /** The chunks whose voxels or light may differ from the pack's. */
  private readonly edited: Set<number>;
  /** The chunks that have changed since their edits were last encoded. They stay loaded until they are. */
  private readonly dirty = new Set<number>();

  /** `onVoxels` is called with the key of each chunk that is loaded, edited or evicted. */
  constructor(
    private readonly source: LevelSource,
    readonly directory: ChunkDirectory,
    private readonly onVoxels: (key: number) => void,
  ) {
    this.edited = new Set(directory.edits.keys());
    for (const [key, layers] of source.inMemory ?? []) this.store(key, layers, layers.voxels);
  }

  get bytes(): number {
    return (this.voxels.chunks.size + this.light.chunks.size) * CHUNK_VOLUME * Uint16Array.BYTES_PER_ELEMENT;
  }

  /** Whether a chunk is loaded. A chunk that does not exist counts as loaded. */
  isLoaded(key: number): boolean {
    return this.loaded.has(key) || !this.directory.has(key);
  }

  /** Whether the source's blocks may be out of date in a box. For a level in memory they always may. */
  isEdited(box: Box): boolean {
    if (this.source.inMemory) return true;
    return this.edited.size > 0 && this.directory.keysIn(box).some((key) => this.edited.has(key));
  }

  /** The material id at whole coordinates, or undefined if it is not loaded. */
  peekVoxel(x: number, y: number, z: number): number | undefined {
    if (!isWithinReach(x, y, z)) return AIR;
    const key = chunkKeyAt(x, y, z);
    const chunk = this.voxels.chunks.get(key);
    if (chunk) return chunk[indexInChunk(x, y, z)];
    return this.directory.hasVoxels(key) && !this.loaded.has(key) ? undefined : AIR;
  }

  /** The light at whole coordinates, or undefined if it is not loaded. */
  peekLight(x: number, y: number, z: number): number | undefined {
    if (!isWithinReach(x, y, z)) return FULL_SKY;
    return this.isLoaded(chunkKeyAt(x, y, z)) ? this.light.get(x, y, z) : undefined;
  }

  hold(box: Box): Hold {
    const keys = this.directory.keysIn(box);
    const release = this.holds.add(box, keys);
    const ready = Promise.all(keys.filter((key) => !this.loaded.has(key)).map((key) => this.load(key))).then(() => {});
    // Many callers never await `ready`, and a failure must not become an unhandled rejection for them.
    ready.catch(() => {});
    return { ready, release };
  }

  /** Runs `use` with the boxes loaded. */
  async with<Result>(boxes: readonly Box[], use: () => Result | Promise<Result>): Promise<Result> {
    const holds = boxes.map((box) => this.hold(box));
    try {
      await Promise.all(holds.map(({ ready }) => ready));
      return await use();
    } finally {
      for (const hold of holds) hold.release();
    }
  }

  /** Replaces the voxels of a loaded chunk with an edited copy. */
  replaceVoxels(key: number, voxels: Chunk): void {
    this.markEdited(key);
    this.directory.add(key, true);
    this.voxels.chunks.set(key, voxels);
    this.onVoxels(key);
  }

  /** Replaces the light of a loaded chunk. Without any, it lies under the open sky. */
  replaceLight(key: number, light: Chunk | undefined): void {
    this.markEdited(key);
    if (light) this.light.chunks.set(key, light);
    else this.light.chunks.delete(key);
  }

  /**
   * Marks a chunk as changed. One that was only air under the open sky begins to exist, so it can be held and saved.
   */
  markEdited(key: number): void {
    this.edited.add(key);
    this.dirty.add(key);
    if (this.directory.has(key)) return;
    this.directory.add(key, false);
    this.loaded.set(key, undefined);
    this.holds.adopt(key);
  }

  /** The chunks whose voxels may differ from the source's. */
  editedKeys(): number[] {
    return [...this.edited].filter((key) => this.dirty.has(key) || this.directory.edits.get(key)?.hasVoxels);
  }

  /** Returns the edits of every edited chunk, as they are at this instant. */
  encodeEdits(): EncodedChunk[] {
    for (const key of this.dirty) this.encode(key);
    return [...this.directory.edits.values()];
  }

  /** Encodes the dirty chunks between frames, which lets them unload and leaves little for `encodeEdits` to do. */
  async encodeInSlices(): Promise<void> {
    await Promise.all([...this.dirty].map((key) => this.slicer.run(() => this.encode(key))));
  }

  /** The voxels of a loaded chunk before any edit. */
  bakedVoxels(key: number): Chunk | undefined {
    return this.loaded.get(key);
  }

  async readBlocks(key: number): Promise<ChunkBlocks> {
    const baked = await this.source.readChunk(key);
    return { baked, edit: this.directory.edits.get(key)?.block };
  }

  clear(): void {
    for (const key of this.loaded.keys()) this.evict(key);
  }

  private encode(key: number): void {
    if (!this.dirty.delete(key)) return;
    const layers = { voxels: this.voxels.chunks.get(key), light: this.light.chunks.get(key) };
    this.directory.edits.set(key, encodeChunkEdit(key, this.bakedVoxels(key), layers));
    this.holds.touch(key);
  }

  private load(key: number): Promise<void> {
    let loading = this.loading.get(key);
    if (!loading) this.loading.set(key, (loading = this.fetchAndDecode(key)));
    return loading;
  }

  private async fetchAndDecode(key: number): Promise<void> {
    let blocks: ChunkBlocks;
    try {
      blocks = await this.readBlocks(key);
    } catch (error) {
      this.loading.delete(key);
      throw error;
    }
    await this.slicer.run(() => {
      // This must happen together with the test below, or a new hold could wait for a load that has been given up.
      this.loading.delete(key);
      if (this.holds.isHeld(key)) this.decode(key, blocks);
    });
  }

  private decode(key: number, blocks: ChunkBlocks): void {
    const { name, description } = this.source;
    const decoded = inFile(name, () => decodeEditedChunk(blocks, description.materials.length));
    this.store(key, decoded, decoded.baked);
    this.onVoxels(key);
  }

  private store(key: number, { voxels, light }: ChunkLayers, baked: Chunk | undefined): void {
    if (voxels) this.voxels.chunks.set(key, voxels);
    if (light) this.light.chunks.set(key, light);
    this.loaded.set(key, baked);
  }

  private evict(key: number): void {
    if (this.dirty.has(key) || !this.loaded.delete(key)) return;
    this.voxels.chunks.delete(key);
    this.light.chunks.delete(key);
    this.onVoxels(key);
  }
}
