import type { Remote } from 'comlink';
import { LeafTree, type LeafTreeData } from '../../leaves/leaf-tree.js';
import { Emitter } from '../../level/emitter.js';
import type { Level } from '../../level/level.js';
import { FULL_SKY } from '../../light/light-value.js';
import type { LevelDesign, Start } from '../../pack/content.js';
import type { Box, Vec3 } from '../../voxels/box.js';
import { ChunkStore } from '../../voxels/chunk-store.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import type { WorkerScript } from '../../workers/thread.js';
import { WorkerPool } from '../../workers/worker-pool.js';
import { levelFromSource } from '../level-from-source.js';
import type { DoorState, Layout } from './draft-leaves.js';
import type { Cutaway, LeafCosts, Remeshed } from './draft-meshes.js';
import type { DraftApi } from './draft-worker.js';
import type { LeafOpening } from './leaf-openings.js';
import { compareModels, emptyModel } from './model-change.js';

const DRAFT_SCRIPT: WorkerScript = {
  path: 'bake/draft/draft-worker.js',
  web: (Worker) => new Worker(new URL('./draft-worker.js', import.meta.url), { type: 'module' }),
};

export interface DraftEvents {
  /** There is a new `tree`. */
  leaves: LeafTree;
  meshes: Remeshed[];
  /** `progress`, `costs` or `paused` has changed. */
  progress: undefined;
  error: unknown;
}

/** One of a draft's two workers, and how much work it has left. */
class DraftWorker extends WorkerPool<DraftApi> {
  isBusy = false;
  left = 0;
  /** The most work that was left at any time since there was none. */
  most = 0;

  constructor() {
    super(DRAFT_SCRIPT, { size: 1, jobsPerWorker: Infinity });
  }

  count(left: number): void {
    this.most = this.left === 0 ? left : Math.max(left, this.most);
    this.left = left;
  }
}

/**
 * A bake that follows a level while it is edited. It works in two workers, only on what each edit affects, and answers
 * questions about one leaf ahead of the rest. Its leaves are those of a full bake.
 */
export class Draft extends Emitter<DraftEvents> {
  tree: LeafTree | undefined;
  /** The size of the mesh of each leaf of `tree`, once all of them have been meshed. */
  costs: LeafCosts | undefined;
  private readonly sweeper = new DraftWorker();
  private readonly mesher = new DraftWorker();
  /** The model and the layout of the last update. */
  private latest = { model: emptyModel(), layout: { leaves: [], doors: [] } as Layout, key: '' };
  /** The update that `tree` was made for. */
  private partitioned = this.latest;
  /** The model that the sweeper has, which a failed partition changes too. */
  private sweptModel = this.latest.model;
  /** What the mesher has not been sent yet. */
  private unsent: { tree?: LeafTreeData; cutaway?: Cutaway } = {};
  private isPaused = false;

  /** The share of the rebake that is done. At 1, `costs` and every PVS are those of the last update. */
  get progress(): number {
    const { sweeper, mesher } = this;
    if (this.isBehind) return 0;
    if (this.costs && sweeper.left === 0) return 1;
    return 1 - (sweeper.left + mesher.left + 1) / (sweeper.most + mesher.most + 1);
  }

  /** Whether `tree` is older than the last update. */
  get isBehind(): boolean {
    return this.partitioned !== this.latest;
  }

  /** Stops the rebake where it is. Questions are still answered, and the next update or cutaway resumes it. */
  get paused(): boolean {
    return this.isPaused;
  }

  set paused(paused: boolean) {
    this.isPaused = paused;
    this.work();
    this.emit('progress', undefined);
  }

  /** Never write to the model's chunks: give each edit a new model, which shares the chunks that are the same. */
  update(model: VoxelModel, { leaves, doors }: Layout): void {
    const key = JSON.stringify([leaves, doors], ['min', 'max', 'occludes']);
    if (model === this.latest.model && key === this.latest.key) return;
    const change = compareModels(this.latest.model, model);
    if (change) this.mesher.run((worker) => worker.change(change)).catch((error: unknown) => this.emit('error', error));
    this.latest = { model, layout: { leaves, doors }, key };
    this.paused = false;
  }

  setCutaway(cutaway: Cutaway): void {
    this.unsent.cutaway = cutaway;
    this.paused = false;
  }

  /** @internal Opens the voxels of the last update as a level in memory, with the light that a bake would give. */
  async openLevel({ textures }: Pick<LevelDesign, 'textures'> = {}): Promise<Level> {
    const { model } = this.latest;
    const light = new ChunkStore(FULL_SKY, await this.mesher.run((worker) => worker.light()));
    // Giving a start spares this thread the search for one.
    const start: Start = { position: [0, 1e6, 0], yaw: 0, height: 1 };
    return levelFromSource(
      { voxels: model.voxels, materials: model.materials, attachments: model.attachments, design: { start, textures } },
      { light },
    );
  }

  /** @internal Finds the start that a bake of the last update would, given the boxes of the props that collide. */
  findStart(props: Box[], given?: Partial<Start>): Promise<Start> {
    const obstacles = [...this.latest.layout.doors, ...props];
    return this.mesher.run((worker) => worker.findStart(obstacles, given));
  }

  /** The PVS of a leaf inside the level. Like the other questions, it gives undefined if an update overtakes it. */
  pvsOf(leaf: number, doors: DoorState = 'open'): Promise<Int32Array | undefined> {
    return this.ask((worker) => worker.pvsOf(leaf, doors));
  }

  /** For each leaf inside the level, the sum of `values` over its PVS. It needs a `progress` of 1. */
  async sumOverPvs(values: Float64Array, doors: DoorState = 'open'): Promise<Float64Array | undefined> {
    return this.progress === 1 ? this.ask((worker) => worker.sumOverPvs(values, doors)) : undefined;
  }

  /** The largest gaps in the sides of a leaf inside the level, each with the leaves that may be seen through it. */
  openingsOf(leaf: number, doors: DoorState = 'open'): Promise<LeafOpening[] | undefined> {
    return this.ask((worker) => worker.openingsOf(leaf, doors));
  }

  /** Looks for an unblocked line from one leaf to another. */
  sightline(from: number, to: number, doors: DoorState = 'open'): Promise<{ line?: [Vec3, Vec3] } | undefined> {
    return this.ask(async (worker) => ({ line: await worker.sightline(from, to, doors) }));
  }

  dispose(): void {
    this.clear();
    this.sweeper.dispose();
    this.mesher.dispose();
  }

  private async ask<Answer>(question: (worker: Remote<DraftApi>) => Promise<Answer>): Promise<Answer | undefined> {
    const { latest } = this;
    const answer = this.isBehind ? undefined : await this.sweeper.run(question);
    return this.latest === latest ? answer : undefined;
  }

  private work(): void {
    const { sweeper, mesher } = this;
    const needsSweep = (): boolean => this.isBehind || (!this.isPaused && sweeper.left > 0);
    const needsMesh = (): boolean =>
      !!this.tree && !this.isBehind && !this.isPaused && !!(this.unsent.tree ?? this.unsent.cutaway ?? mesher.left);
    void this.loop(sweeper, needsSweep, () => (this.isBehind ? this.partition() : this.sweep()));
    void this.loop(mesher, needsMesh, () => this.mesh());
  }

  private async loop(worker: DraftWorker, hasWork: () => boolean, step: () => Promise<void>): Promise<void> {
    if (worker.isBusy) return;
    worker.isBusy = true;
    try {
      while (hasWork()) {
        await step();
        this.emit('progress', undefined);
      }
    } catch (error) {
      this.emit('error', error);
    } finally {
      worker.isBusy = false;
    }
  }

  private async partition(): Promise<void> {
    const { latest } = this;
    const change = compareModels(this.sweptModel, latest.model);
    this.sweptModel = latest.model;
    const { tree, left } = await this.sweeper.run((worker) => worker.partition(change, latest.layout));
    this.sweeper.count(left);
    this.partitioned = latest;
    this.unsent.tree = tree;
    this.tree = new LeafTree(tree);
    this.costs = undefined;
    this.emit('leaves', this.tree);
    this.work();
  }

  private async sweep(): Promise<void> {
    this.sweeper.count(await this.sweeper.run((worker) => worker.sweep()));
  }

  private async mesh(): Promise<void> {
    const { tree, cutaway } = this.unsent;
    this.unsent = {};
    const { remeshed, left, costs } = await this.mesher.run((worker) => worker.mesh(cutaway, tree));
    this.mesher.count(left);
    if (!this.unsent.tree) this.costs ??= costs;
    if (remeshed.length > 0) this.emit('meshes', remeshed);
  }
}
