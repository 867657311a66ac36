import { type Edits, writeEdits } from '../../pack/edits-file.js';
import { type Box, unionBox } from '../../voxels/box.js';
import { chunkBox } from '../../voxels/chunk-store.js';
import { AIR } from '../../voxels/materials.js';
import type { LevelState } from '../level-state.js';
import { Autosave } from '../save/autosave.js';
import type { SaveSlot } from '../save/save-slot.js';
import { BackgroundJob } from './background-job.js';
import { type Brush, type VoxelList } from './brushes.js';
import type { Edit } from './edit.js';
import { type ImportEdit, importBrush } from './import-edit.js';
import { Lighting } from './lighting.js';
import { PvsRepair } from './pvs-repair.js';
import { RepairThread } from './repair-thread.js';
import { Transaction } from './transaction.js';

/** Brushes share one transaction, and so one PVS update, until they cover this many chunks. */
const BATCH_CHUNKS = 256;

export interface EditLogHooks {
  signal: AbortSignal;
  onCommit: (transaction: Transaction) => void;
  onChange: (box: Box, voxels: boolean) => void;
  /** Hears of failures in background work, which no caller may be waiting for. */
  onError: (error: unknown) => void;
}

interface Batch {
  brushes: Brush[];
  keys: Set<number>;
  undos: Promise<VoxelList[]>;
}

/**
 * The one path by which a level's voxels change. Edits, saves and exports take their turns in the order of the calls,
 * whether or not they are awaited. In its turn an edit goes through these steps:
 *
 *     load its chunks → paint copies of them → widen the PVS (on a worker) → commit
 *
 * After the commit, the PVS is recomputed, the light is updated and the edit is saved, all in the background.
 */
export class EditLog {
  private readonly repair: PvsRepair;
  private readonly lighting: Lighting;
  private readonly autosave: Autosave;
  private readonly pvsJob: BackgroundJob;
  private readonly lightJob: BackgroundJob;
  /** Resolves when the last turn that was asked for has ended. */
  private lastTurn: Promise<unknown> = Promise.resolve();
  /** The last turn, while it is a batch of brushes that has not started and so can take more. */
  private openBatch?: Batch;

  constructor(
    private readonly state: LevelState,
    slot: SaveSlot | undefined,
    private readonly hooks: EditLogHooks,
  ) {
    const { signal, onError } = hooks;
    this.autosave = new Autosave(state, slot, () => this.snapshot(), onError);
    const thread = new RepairThread(state, signal);
    this.repair = new PvsRepair(state, thread, slot?.saved);
    this.lighting = new Lighting(state, thread, {
      signal,
      betweenEdits: (task) => this.inTurn(task),
      onLight: (box) => {
        this.autosave.noteChange();
        hooks.onChange(box, false);
      },
    });
    this.pvsJob = this.backgroundJob(this.repair);
    this.lightJob = this.backgroundJob(this.lighting);
    for (const box of slot?.saved?.unlit ?? []) this.lighting.changed(box);
    this.pvsJob.start();
    this.lightJob.start();
  }

  /** Resolves once the edit is in the level. A brush resolves with the list that undoes it. */
  append(edit: Brush): Promise<VoxelList>;
  append(edit: Edit): Promise<unknown>;
  append(edit: Edit): Promise<unknown> {
    if (edit.type === 'import') return this.appendImport(edit, (apply) => apply());
    const applied = this.addToBatch(edit);
    this.autosave.track(edit, applied);
    return applied;
  }

  /** Runs `turn` in the import's turn, with the function that applies it. It may refuse the import, or do more. */
  appendImport(edit: ImportEdit, turn: (apply: () => Promise<void>) => Promise<void>): Promise<void> {
    const applied = this.inTurn(() => turn(() => this.applyImport(edit)));
    this.autosave.track(edit, applied);
    return applied;
  }

  /** Runs a task after everything that is in the log, and before anything that is appended later. */
  inTurn<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    this.openBatch = undefined;
    const result = this.lastTurn.then(task);
    this.lastTurn = result.catch(() => {}).then(() => {});
    return result;
  }

  async save(): Promise<void> {
    // Later edits need not wait for the store, so the write itself takes no turn.
    await this.inTurn(() => {});
    await this.autosave.save();
  }

  export(): Promise<Uint8Array<ArrayBuffer>> {
    return this.inTurn(() => this.snapshot());
  }

  async warmUp(box: Box): Promise<void> {
    if (this.hasPvs) await this.repair.warmUp(box);
  }

  stepLight(budget: number): void {
    this.lighting.step(budget);
    // The job stops when a chunk that it needs cannot be fetched. This makes it try again.
    this.lightJob.start();
  }

  async settled(): Promise<void> {
    for (let turn; turn !== this.lastTurn || !this.repair.isDone || !this.lighting.isDone;) {
      await (turn = this.lastTurn);
      await Promise.all([this.pvsJob.finish(), this.lightJob.finish()]);
    }
  }

  async tightenPvs(): Promise<void> {
    await this.inTurn(() => this.repair.addBudget(Infinity));
    await this.pvsJob.finish();
  }

  private get hasPvs(): boolean {
    return this.state.source.readPvsPage !== undefined;
  }

  private addToBatch(edit: Brush): Promise<VoxelList> {
    const batch = this.openBatch && this.openBatch.keys.size < BATCH_CHUNKS ? this.openBatch : this.startBatch();
    for (const key of edit.keys) batch.keys.add(key);
    const index = batch.brushes.push(edit) - 1;
    return batch.undos.then((undos) => undos[index]);
  }

  private startBatch(): Batch {
    const undos = this.inTurn(() => {
      if (this.openBatch === batch) this.openBatch = undefined;
      return this.apply([...batch.keys], () => batch.brushes);
    });
    const batch: Batch = { brushes: [], keys: new Set(), undos };
    return (this.openBatch = batch);
  }

  /** Applies an edit of any size a few chunks at a time, which bounds the memory that it takes. */
  private async applyImport(edit: ImportEdit): Promise<void> {
    const { chunks, materials } = this.state;
    const keys = [...new Set([...edit.blocks.keys(), ...(edit.replaces ? chunks.editedKeys() : [])])];
    const brushFor = (key: number): Brush =>
      importBrush(edit, key, materials, edit.replaces ? this.revertIn(key) : undefined);
    for (let first = 0; first < keys.length; first += BATCH_CHUNKS) {
      const group = keys.slice(first, first + BATCH_CHUNKS);
      await this.apply(group, () => group.map(brushFor));
    }
  }

  /** Applies brushes as one transaction, once their chunks are loaded. If this fails, nothing has changed. */
  private apply(keys: number[], brushes: () => Brush[]): Promise<VoxelList[]> {
    const { chunks, occluders } = this.state;
    return chunks.with(keys.map(chunkBox), async () => {
      const transaction = new Transaction(chunks.voxels, occluders);
      const undos = brushes().map((brush) => transaction.apply(brush));
      if (transaction.chunks.size === 0) return undos;
      if (this.hasPvs) await this.repair.admit(transaction, () => this.commit(transaction));
      else this.commit(transaction);
      return undos;
    });
  }

  private commit(transaction: Transaction): void {
    const { state } = this;
    if (transaction.built) state.bounds = unionBox(state.bounds, transaction.built);
    for (const [key, { voxels }] of transaction.chunks) state.chunks.replaceVoxels(key, voxels);
    for (const box of transaction.boxes('changed')) this.lighting.changed(box);
    this.autosave.noteChange();
    this.autosave.saveSoon();
    this.pvsJob.start();
    this.lightJob.start();
    this.hooks.onCommit(transaction);
    // Listeners are called last, so that they find the whole edit in place.
    for (const { changed } of transaction.chunks.values()) this.hooks.onChange(changed.boxes.reduce(unionBox), true);
  }

  /** For each index in a loaded chunk, gives the baked material, or -1 if the voxel still has it. */
  private revertIn(key: number): (index: number) => number {
    const { chunks } = this.state;
    const [baked, current] = [chunks.bakedVoxels(key), chunks.voxels.chunks.get(key)];
    return (index) => {
      const original = baked?.[index] ?? AIR;
      return original === (current?.[index] ?? AIR) ? -1 : original;
    };
  }

  /** Any save says what PVS and light work is left, so a job's results are saved only once it is done. */
  private backgroundJob(task: { isDone: boolean; work(): Promise<void> }): BackgroundJob {
    const workAndSave = async (): Promise<void> => {
      await task.work();
      if (!task.isDone) return;
      this.autosave.noteChange();
      this.autosave.saveSoon();
    };
    return new BackgroundJob(() => task.isDone, workAndSave, this.hooks.onError);
  }

  /** An edits file of the level as it is at this instant. */
  private snapshot(): Uint8Array<ArrayBuffer> {
    const { source, materials, bounds, pvs, chunks } = this.state;
    const edits: Edits = {
      level: source.description.id,
      materials,
      bounds,
      unlit: [...this.lighting.unlit.values()],
      walls: this.repair.walls,
      loose: [...this.repair.dirty],
      isPvsAtRest: this.repair.isDone,
      pvs: pvs.edited,
      chunks: chunks.encodeEdits(),
    };
    return writeEdits(edits);
  }
}
