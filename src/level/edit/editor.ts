import { type Edits, writeEdits } from '../../pack/edits-file.js';
import { type Box, type Vec3, unionBox, voxelBox } from '../../voxels/box.js';
import { chunkBox } from '../../voxels/chunk-store.js';
import type { LevelState } from '../level-state.js';
import type { Brush, VoxelList } from './brushes.js';
import { Chore } from './chore.js';
import { Draft } from './draft.js';
import type { Saves } from './find-saves.js';
import { Lighting } from './lighting.js';
import { type ImportOptions, importEdits, revertEdits } from './replay.js';
import { RowKeeper } from './row-keeper.js';
import { SaveSlot } from './save-slot.js';
import { Saver } from './saver.js';

// One lazy entry for editing and storage: each further one splits an app's eager code into more, worse-packed chunks.
export { SaveSlot };

/** Edits that are waiting are made together, with one repair, until they cover this many chunks. */
const BATCH_CHUNKS = 16;

export interface EditorHooks {
  signal: AbortSignal;
  onChange(box: Box, voxels: boolean): void;
  /** For a failure of background work, which no caller may be waiting on. */
  onError(error: unknown): void;
}

interface Request {
  brush: Brush;
  resolve(undo: VoxelList): void;
  reject(error: unknown): void;
}

/** Makes edits in the order that they were asked for, and sets off all that follows from them. */
export class Editor {
  private readonly lighting: Lighting;
  private readonly saver: Saver;
  private readonly state: LevelState;
  private readonly hooks: EditorHooks;
  private readonly rowKeeper: RowKeeper;
  private readonly requests = new Set<Request>();
  private readonly editing: Chore;
  private readonly tightening: Chore;
  private readonly relighting: Chore;

  constructor(state: LevelState, saves: Saves | undefined, hooks: EditorHooks) {
    const { signal } = hooks;
    const slot = saves && (saves.slot ?? new SaveSlot(saves.store, state.reader.index));
    const onError = (error: unknown): void => hooks.onError(error);
    const chore = (isDone: () => boolean, work: () => Promise<void>): Chore => new Chore(isDone, work, onError);
    this.state = state;
    this.hooks = hooks;
    this.saver = new Saver(state.chunks, slot, () => writeEdits(this.edits()), onError);
    this.rowKeeper = new RowKeeper(state, slot?.saved, signal);
    this.lighting = new Lighting(state, signal, (key, box) => {
      this.saver.touch(key);
      hooks.onChange(box, false);
    });
    this.editing = chore(
      () => this.requests.size === 0,
      () => this.editBatch(),
    );
    this.tightening = chore(
      () => this.rowKeeper.isTight,
      () => this.tighten(),
    );
    this.relighting = chore(
      () => this.lighting.unlit.size === 0,
      () => this.relight(),
    );
    for (const box of slot?.saved?.unlit ?? []) this.lighting.changed(box);
    this.tightening.start();
    this.relighting.start();
  }

  prepare([x, y, z]: Readonly<Vec3>): Promise<void> {
    if (!this.state.source.readPvsPage) return Promise.resolve();
    return this.rowKeeper.rehearse(voxelBox(Math.floor(x), Math.floor(y), Math.floor(z)));
  }

  /** Resolves, with the list that undoes it, once the edit is in the level. */
  edit(brush: Brush): Promise<VoxelList> {
    return new Promise((resolve, reject) => {
      this.hooks.signal.throwIfAborted();
      this.requests.add({ brush, resolve, reject });
      this.editing.start();
    });
  }

  /** Resolves when every edit asked for so far is in the level, or has failed. */
  applied(): Promise<void> {
    return this.editing.finish();
  }

  step(budget: number): void {
    this.lighting.step(budget);
    // It stops when a chunk that the light needs cannot be fetched, and this has it try again.
    this.relighting.start();
  }

  async save(): Promise<void> {
    await this.applied();
    await this.saver.save();
  }

  async export(): Promise<Uint8Array<ArrayBuffer>> {
    await this.applied();
    return this.saver.snapshot();
  }

  import(file: Uint8Array, options: ImportOptions): Promise<void> {
    return importEdits(this.state, (brush) => this.edit(brush), file, options);
  }

  async revert(): Promise<void> {
    await revertEdits(this.state, (brush) => this.edit(brush), await this.export());
  }

  async settled(): Promise<void> {
    do {
      await this.editing.finish();
      await Promise.all([this.tightening.finish(), this.relighting.finish()]);
    } while (this.requests.size + this.lighting.unlit.size > 0 || !this.rowKeeper.isTight);
  }

  private async editBatch(): Promise<void> {
    const batch: Request[] = [];
    const keys = new Set<number>();
    for (const request of this.requests) {
      if (keys.size >= BATCH_CHUNKS) break;
      batch.push(request);
      for (const key of request.brush.keys) keys.add(key);
    }
    const { chunks, occluders } = this.state;
    try {
      await chunks.with([...keys].map(chunkBox), async () => {
        const draft = new Draft(chunks.voxels, occluders);
        const undos = batch.map(({ brush }) => draft.apply(brush));
        if (draft.chunks.size > 0 && !this.state.source.readPvsPage) this.commit(draft);
        else if (draft.chunks.size > 0) await this.rowKeeper.admit(draft, () => this.commit(draft));
        batch.forEach((request, i) => request.resolve(undos[i]));
      });
    } catch (error) {
      for (const request of batch) request.reject(error);
    }
    for (const request of batch) this.requests.delete(request);
  }

  private commit(draft: Draft): void {
    const { state, saver, lighting } = this;
    for (const box of draft.boxes('built')) state.bounds = unionBox(state.bounds, box);
    for (const [key, { voxels, changed }] of draft.chunks) {
      state.chunks.replaceVoxels(key, voxels);
      saver.touch(key);
      lighting.changed(changed);
    }
    saver.saveSoon();
    this.tightening.start();
    this.relighting.start();
    // Last, so that a listener finds the whole edit in place.
    for (const { changed } of draft.chunks.values()) this.hooks.onChange(changed, true);
  }

  // Rows and light can be worked out again from any save, so they are saved when they are done, not as they go.

  private async tighten(): Promise<void> {
    await this.rowKeeper.tighten();
    this.saver.touch();
    if (this.rowKeeper.isTight) this.saver.saveSoon();
  }

  private async relight(): Promise<void> {
    await this.lighting.work();
    if (this.lighting.unlit.size > 0) return;
    this.saver.touch();
    this.saver.saveSoon();
  }

  private edits(): Edits {
    const { source, materials, bounds, rows, chunks } = this.state;
    return {
      level: source.description.id,
      materials: materials.map(({ name, shape }) => ({ name, shape })),
      bounds,
      unlit: [...this.lighting.unlit.values()],
      walls: this.rowKeeper.walls,
      loose: [...this.rowKeeper.loose],
      rows: rows.edited,
      chunks: [...chunks.directory.edits.values()],
    };
  }
}
