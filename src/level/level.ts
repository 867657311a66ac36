import { voxelBox } from '../voxels/box.js';
import { nextTask } from '../workers/platform.js';
import { type VoxelList, boxBrush, listBrush, materialId, sphereBrush } from './edit/brushes.js';
import type { Delta } from './edit/delta.js';
import { EditLog } from './edit/edit-log.js';
import { type ImportOptions, type ImportResult, readImport } from './edit/import-edit.js';
import { Replication } from './edit/replication.js';
import { LevelQueries } from './level-queries.js';
import { LevelState } from './level-state.js';
import { type BoxLike, type Coordinates, type Point, toBox, toVec3, toVoxel, toXyz } from './query/places.js';
import type { SaveSlot } from './save/save-slot.js';
import type { StrandedEdits } from './save/stranded-edits.js';
import type { LevelSource } from './source/level-source.js';

/**
 * An open level, from `openLevel`. Methods that return a promise fetch what they need, and those that answer at once
 * see only what is loaded. Edits, saves and exports happen in the order of the calls, awaited or not.
 * docs/level-api.md and docs/editing.md have the details.
 */
export class Level extends LevelQueries {
  /** Saved edits that were found but not applied. */
  readonly strandedEdits: readonly StrandedEdits[];
  private readonly slot: SaveSlot | undefined;
  private readonly log: EditLog;
  private readonly replication: Replication;
  private readonly lifetime = new AbortController();
  private readonly reported = new WeakSet<Error>();
  private disposal?: Promise<void>;

  /** @internal */
  constructor(source: LevelSource, slot?: SaveSlot) {
    super(new LevelState(source, slot?.saved));
    this.slot = slot;
    this.strandedEdits = slot?.stranded.entries ?? [];
    this.log = new EditLog(this.state, slot, {
      signal: this.lifetime.signal,
      onCommit: (transaction) => this.replication.committed(transaction),
      onChange: (box, voxels) => this.emit('change', { box, voxels }),
      onError: (error) => this.report(error, true),
    });
    this.replication = new Replication(this, this.state, this.log);
    source.onError = (error) => this.report(error, false);
  }

  /** @internal Replays the edits that a page had not saved when it was left, and reports what could not be applied. */
  async recover(): Promise<void> {
    const { slot, log } = this;
    await slot?.replayJournals(async (edit) => {
      await Promise.all([log.append(edit), log.save()]);
    });
    for (const problem of slot?.problems ?? []) void nextTask().then(() => this.report(problem, true));
  }

  /** Starts the worker that edits use and loads what it needs near a point, so that the first dig there is quick. */
  async prepareEdits(near: Point): Promise<void> {
    await this.liveLog.warmUp(voxelBox(...toVoxel([near])));
  }

  /** Like the three methods below, this resolves once the edit is in the level, with the list that undoes it. */
  async setVoxel(...args: [...at: Coordinates, material: number | string]): Promise<VoxelList> {
    const material = materialId(this.materials, args.pop() as number | string);
    return this.setVoxels([...toXyz(args as unknown[] as Coordinates), material]);
  }

  /** Takes four numbers for each voxel: x, y, z and the material id. */
  async setVoxels(list: ArrayLike<number>): Promise<VoxelList> {
    return this.liveLog.append(listBrush(list, this.materials));
  }

  /** Sets the voxels that a box overlaps. */
  async fillBox(box: BoxLike, material: number | string): Promise<VoxelList> {
    return this.liveLog.append(boxBrush(toBox(box), materialId(this.materials, material)));
  }

  /** Sets the voxels whose centres lie in a sphere. */
  async fillSphere(centre: Point, radius: number, material: number | string): Promise<VoxelList> {
    return this.liveLog.append(sphereBrush(toVec3(centre), radius, materialId(this.materials, material)));
  }

  /** Applies a file's voxel edits on top of those here. Voxels of a material that the level lacks are skipped. */
  async importEdits(file: Uint8Array, options?: ImportOptions): Promise<ImportResult> {
    const { edit, skipped, remainder } = readImport(file, this.state.source.description, options);
    this.slot?.stranded.noteImport(file, remainder);
    await this.liveLog.append(edit);
    return { skipped };
  }

  /** Puts every voxel back as it was baked. */
  async revertEdits(): Promise<void> {
    await this.liveLog.append({ type: 'import', blocks: new Map(), ids: [], replaces: true });
  }

  /** Returns all edits so far as one file. */
  exportEdits(): Promise<Uint8Array<ArrayBuffer>> {
    return this.log.export();
  }

  /** Returns all edits and doors so far as one delta, for a level that joins late. The next `delta` event follows it. */
  snapshot(): Promise<Delta> {
    return this.replication.snapshot();
  }

  /** Applies another level's delta or snapshot. One that is malformed or out of order rejects, and changes nothing. */
  async applyDelta(delta: Delta): Promise<void> {
    if (this.disposal) throw disposedError();
    await this.replication.apply(delta);
  }

  /** Saves all edits so far without the usual short delay, and rejects if that fails. */
  save(): Promise<void> {
    return this.log.save();
  }

  /** Relights about `budget` voxels. Call it once a frame to pace that work, which otherwise goes on by itself. */
  step(budget: number): void {
    this.state.source.startReadingAhead?.();
    if (!this.disposal) this.log.stepLight(budget);
  }

  /** Resolves when all edits are in the level, the light is final, and no work on the PVS is under way. */
  settled(): Promise<void> {
    return this.log.settled();
  }

  /** Recomputes every PVS that edits have left larger than it need be. That can take longer than a bake. */
  async tightenPvs(): Promise<void> {
    await this.liveLog.tightenPvs();
  }

  /** @internal Verifies the checksums of the blocks that hold neither chunks nor the PVS. */
  async verifyOtherBlocks(): Promise<void> {
    await this.state.source.verifyOtherBlocks?.();
  }

  /** Saves the edits that have been asked for, then ends all requests and work. A failed save is an `error` event. */
  dispose(): Promise<void> {
    return (this.disposal ??= this.close());
  }

  private get liveLog(): EditLog {
    if (this.disposal) throw disposedError();
    return this.log;
  }

  private async close(): Promise<void> {
    const { log, lifetime, state } = this;
    // Background work ends before the last save, so that nothing changes after it.
    await log.inTurn(() => {
      lifetime.abort(disposedError());
      state.source.close?.(lifetime.signal.reason);
    });
    await log.save().catch(() => {});
    state.chunks.clear();
    this.clear();
  }

  /** Emits an error once. If there is no listener and no caller will hear of it either, it goes to the console. */
  private report(error: unknown, hasNoCaller: boolean): void {
    if (error === this.lifetime.signal.reason || !(error instanceof Error) || this.reported.has(error)) return;
    if (!this.hasListeners('error') && !hasNoCaller) return;
    this.reported.add(error);
    if (this.hasListeners('error')) this.emit('error', error);
    else console.warn(`voxleaf: ${error.message}`);
  }
}

const disposedError = (): DOMException => new DOMException('The level has been disposed', 'AbortError');
