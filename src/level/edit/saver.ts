import { encodeChunkEdit } from '../../pack/edits-file.js';
import { chunkBox } from '../../voxels/chunk-store.js';
import type { ChunkCache, Hold } from '../chunk-cache.js';
import { TimeSlicer } from '../time-slicer.js';
import { Chore } from './chore.js';
import type { SaveSlot } from './save-slot.js';

/** Edits that come within this time are saved together. */
const DELAY_MS = 50;

/** A save writes all edits, so a large file waits longer. */
const BYTES_PER_EXTRA_MS = 10_000;

/** Saves edits soon after they are made, and keeps their chunks loaded until it has. */
export class Saver {
  private readonly chunks: ChunkCache;
  private readonly slot: SaveSlot | undefined;
  private readonly writeFile: () => Uint8Array<ArrayBuffer>;
  private readonly onError: (error: unknown) => void;
  private readonly chore: Chore;
  private readonly slicer = new TimeSlicer();
  /** The chunks that have changed since they were encoded. */
  private readonly dirty = new Set<number>();
  private readonly holds = new Map<number, Hold>();
  private changes = 0;
  private savedChanges = 0;
  private wantedChanges = 0;
  private lastBytes = 0;
  private timer?: ReturnType<typeof setTimeout>;

  /** With no slot, edits are only encoded in memory. `writeFile` makes the file from what has been encoded. */
  constructor(
    chunks: ChunkCache,
    slot: SaveSlot | undefined,
    writeFile: Saver['writeFile'],
    onError: Saver['onError'],
  ) {
    this.chunks = chunks;
    this.slot = slot;
    this.writeFile = writeFile;
    this.onError = onError;
    const isDone = (): boolean => this.savedChanges >= this.wantedChanges;
    this.chore = new Chore(isDone, () => this.write(), onError);
  }

  /** Something has changed: a loaded chunk if there is a key, or else rows. */
  touch(key?: number): void {
    this.changes++;
    if (key === undefined) return;
    this.chunks.markEdited(key);
    this.dirty.add(key);
    if (!this.holds.has(key)) this.holds.set(key, this.chunks.hold(chunkBox(key)));
  }

  saveSoon(): void {
    if (this.changes === this.savedChanges) return;
    // A failure is reported by the chore.
    this.timer ??= setTimeout(() => this.save().catch(() => {}), DELAY_MS + this.lastBytes / BYTES_PER_EXTRA_MS);
  }

  /** Saves all that has changed so far. */
  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.wantedChanges = this.changes;
    return this.chore.finish();
  }

  /** All edits as they are at this instant. */
  snapshot(): Uint8Array<ArrayBuffer> {
    this.encodeAll();
    return this.writeFile();
  }

  private async write(): Promise<void> {
    await Promise.all([...this.dirty].map((key) => this.slicer.run(() => this.encode(key))));
    // Those that changed again meanwhile: a save is of one instant.
    this.encodeAll();
    const { changes } = this;
    try {
      if (this.slot) {
        const file = this.writeFile();
        this.lastBytes = file.length;
        await this.slot.write(file, this.onError);
      }
      this.savedChanges = changes;
    } finally {
      // Even after a failure nothing is lost by unloading: the encoded edits stay in memory for the next try.
      for (const [key, hold] of this.holds) {
        if (this.dirty.has(key)) continue;
        hold.release();
        this.holds.delete(key);
      }
    }
  }

  private encodeAll(): void {
    for (const key of this.dirty) this.encode(key);
  }

  /** Notes how a loaded chunk now differs from the pack, so that it can be evicted and come back. */
  private encode(key: number): void {
    if (!this.dirty.delete(key)) return;
    const { chunks } = this;
    const layers = { voxels: chunks.voxels.chunks.get(key), light: chunks.light.chunks.get(key) };
    chunks.directory.edits.set(key, encodeChunkEdit(key, chunks.bakedVoxels(key), layers));
  }
}
