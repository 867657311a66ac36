import type { Box, Vec3 } from '../voxels/box.js';
import { ChunkStore } from '../voxels/chunk-store.js';
import { nextTask } from '../workers/platform.js';
import { type Brush, type VoxelList, boxBrush, listBrush, materialId, sphereBrush } from './edit/brushes.js';
import type { Saves } from './edit/find-saves.js';
import { LazyEditor } from './edit/lazy-editor.js';
import type { ImportOptions } from './edit/replay.js';
import type { StrandedEdits } from './edit/save-slot.js';
import { LevelQueries } from './level-queries.js';
import { LevelState } from './level-state.js';
import type { LevelSource } from './source/level-source.js';

/**
 * An open pack, from `openLevel`. Methods that return a promise fetch what they need. Those that answer at once see
 * only what is loaded. docs/level-api.md and docs/editing.md have the details.
 */
export class Level extends LevelQueries {
  readonly strandedEdits: readonly StrandedEdits[];
  private readonly editing: LazyEditor;
  private readonly lifetime = new AbortController();
  private readonly reported = new WeakSet<Error>();
  private disposal?: Promise<void>;

  constructor(source: LevelSource, saves?: Saves) {
    const slot = saves?.slot;
    super(new LevelState(source, slot?.saved));
    this.strandedEdits = slot?.stranded ?? [];
    this.editing = new LazyEditor(this.state, saves, {
      signal: this.lifetime.signal,
      onChange: (box, voxels) => this.emit('change', { box, voxels }),
      onError: (error) => this.report(error, true),
    });
    source.onError = (error) => this.report(error, false);
    for (const problem of slot?.problems ?? []) void nextTask().then(() => this.report(problem, true));
  }

  /** Does now what a first dig near a point would wait for: fetches the code, and warms up its worker. */
  async prepareEdits(near: Readonly<Vec3>): Promise<void> {
    await (await this.editing.start()).prepare(near);
  }

  /** Like every edit, it resolves once voxels and rows have changed together, with the list that undoes it. */
  setVoxel(x: number, y: number, z: number, material: number | string): Promise<VoxelList> {
    return this.edit(() => listBrush([x, y, z, materialId(this.materials, material)], this.materials));
  }

  /** Four numbers a voxel: x, y, z and the material id. */
  setVoxels(list: ArrayLike<number>): Promise<VoxelList> {
    return this.edit(() => listBrush(list, this.materials));
  }

  fillBox(box: Box, material: number | string): Promise<VoxelList> {
    return this.edit(() => boxBrush(box, materialId(this.materials, material)));
  }

  /** With air, an explosion. */
  fillSphere(centre: Readonly<Vec3>, radius: number, material: number | string): Promise<VoxelList> {
    return this.edit(() => sphereBrush(centre, radius, materialId(this.materials, material)));
  }

  /** Relights about `budget` voxels. Call it once a frame to pace the light; with no calls it goes on by itself. */
  step(budget: number): void {
    this.state.source.startReadingAhead?.();
    if (!this.disposal) this.editing.editor?.step(budget);
  }

  /** Resolves when the rows are tight and the light is final. */
  async settled(): Promise<void> {
    await (await this.editing.ifStarted())?.settled();
  }

  /** @internal A copy of the light in the loaded chunks, once it has settled. */
  async copyLight(): Promise<ChunkStore> {
    await this.settled();
    const { background, chunks } = this.state.chunks.light;
    return new ChunkStore(background, structuredClone(chunks));
  }

  /** Saves now what would be saved shortly, and rejects if that fails. */
  async save(): Promise<void> {
    await (await this.editing.ifStarted())?.save();
  }

  /** All edits as one file. */
  async exportEdits(): Promise<Uint8Array<ArrayBuffer>> {
    return (await this.editing.start()).export();
  }

  async importEdits(file: Uint8Array, options: ImportOptions = {}): Promise<void> {
    await (await this.editing.start()).import(file, options);
  }

  /** Puts every voxel back as it was baked. */
  async revertEdits(): Promise<void> {
    await (await this.editing.start()).revert();
  }

  /** Saves the edits that have been asked for, then ends all requests and work. A failed save is an `error` event. */
  dispose(): Promise<void> {
    return (this.disposal ??= this.close());
  }

  private async close(): Promise<void> {
    const editor = await this.editing.ifStarted()?.catch(() => undefined);
    await editor?.applied();
    // First, so that nothing changes a chunk between the last save and its eviction.
    this.lifetime.abort(closed());
    this.state.source.close?.(this.lifetime.signal.reason);
    await editor?.save().catch(() => {});
    this.state.chunks.clear();
    this.clear();
  }

  private async edit(makeBrush: () => Brush): Promise<VoxelList> {
    if (this.disposal) throw closed();
    const brush = makeBrush();
    return (await this.editing.start()).edit(brush);
  }

  /** With no listener, an error that no caller is told of goes to the console. */
  private report(error: unknown, isUnseen: boolean): void {
    if (error === this.lifetime.signal.reason || !(error instanceof Error) || this.reported.has(error)) return;
    if (!this.hasListeners('error') && !isUnseen) return;
    this.reported.add(error);
    if (this.hasListeners('error')) this.emit('error', error);
    else console.warn(`voxleaf: ${error.message}`);
  }
}

const closed = (): DOMException => new DOMException('The level has been disposed', 'AbortError');
