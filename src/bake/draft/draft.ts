import type { Remote } from 'comlink';
import { LeafTree, type LeafTreeData } from '../../leaves/leaf-tree.js';
import { Emitter } from '../../level/emitter.js';
import type { Start } from '../../pack/content.js';
import type { Box, Vec3 } from '../../voxels/box.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import type { WorkerScript } from '../../workers/thread.js';
import { WorkerPool } from '../../workers/worker-pool.js';
import type { Layout } from './draft-leaves.js';
import type { Cutaway, LeafCosts, Remeshed } from './draft-surface.js';
import type { DraftApi } from './draft-worker.js';
import { type ModelChange, compareModels, emptyModel } from './model-change.js';

const DRAFT_SCRIPT: WorkerScript = {
  path: 'bake/draft/draft-worker.js',
  web: () => new Worker(new URL('./draft-worker.js', import.meta.url), { type: 'module' }),
};

export interface DraftEvents {
  /** There is a new `tree`. */
  leaves: LeafTree;
  meshes: Remeshed[];
  /** `progress`, `costs` or `paused` has changed. */
  progress: undefined;
  error: unknown;
}

/** Work that is counted down, from the most that there has been since it was last done. */
class Countdown {
  left = 0;
  most = 0;

  set(left: number): void {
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
  /** For `tree`, once its meshes have been made. */
  costs: LeafCosts | undefined;
  private readonly sight = new WorkerPool<DraftApi>(DRAFT_SCRIPT, { size: 1, jobsPerWorker: Infinity });
  private readonly surface = new WorkerPool<DraftApi>(DRAFT_SCRIPT, { size: 1, jobsPerWorker: Infinity });
  private readonly sweeps = new Countdown();
  private readonly meshes = new Countdown();
  private readonly running = new Set<'sight' | 'surface'>();
  private model = emptyModel();
  private layout = '';
  /** What the workers have yet to be told. */
  private readonly news: { level?: { model: VoxelModel; layout: Layout }; tree?: LeafTreeData; cutaway?: Cutaway } = {};
  private isPartitioning = false;
  private isPaused = false;

  /** The share of the rebake that is done. At 1, `costs` and every row are those of the last update. */
  get progress(): number {
    if (this.isBehind) return 0;
    if (this.costs && this.sweeps.left === 0) return 1;
    const [left, most] = [this.sweeps.left + this.meshes.left, this.sweeps.most + this.meshes.most];
    return 1 - (left + 1) / (most + 1);
  }

  /** Whether `tree` is older than the last update. */
  get isBehind(): boolean {
    return this.isPartitioning || this.news.level !== undefined;
  }

  /** Stops the rebake where it is. Questions are still answered, and the next update or cutaway goes on with it. */
  get paused(): boolean {
    return this.isPaused;
  }

  set paused(paused: boolean) {
    this.isPaused = paused;
    this.work();
    this.emit('progress', undefined);
  }

  /** The model's chunks must never be written to: an edit gives a new model, which shares those that are the same. */
  update(model: VoxelModel, { leaves, doors }: Layout): void {
    const boxes = [leaves, doors].map((list) => list.map(({ min, max }) => [min, max]));
    const layout = JSON.stringify(boxes);
    if (model === (this.news.level?.model ?? this.model) && layout === this.layout) return;
    this.layout = layout;
    this.news.level = { model, layout: { leaves, doors } };
    this.paused = false;
  }

  setCutaway(cutaway: Cutaway): void {
    this.news.cutaway = cutaway;
    this.paused = false;
  }

  /** The start that a bake would choose, for the model of the last update. */
  findStart(obstacles: Box[], given?: Partial<Start>): Promise<Start> {
    return this.surface.run((worker) => worker.findStart(obstacles, given));
  }

  /** The PVS of a leaf inside the level. Like the other questions, it gives undefined once an update overtakes it. */
  pvsOf(leaf: number): Promise<Int32Array | undefined> {
    return this.ask((worker) => worker.pvsOf(leaf));
  }

  /** For each leaf inside the level, the sum of `values` over its PVS. It needs a `progress` of 1. */
  async sumOverPvs(values: Float64Array): Promise<Float64Array | undefined> {
    return this.progress === 1 ? this.ask((worker) => worker.sumOverPvs(values)) : undefined;
  }

  /** An unblocked line from one leaf to another, if one can be found. */
  sightline(from: number, to: number): Promise<{ line?: [Vec3, Vec3] } | undefined> {
    return this.ask(async (worker) => ({ line: await worker.sightline(from, to) }));
  }

  dispose(): void {
    this.clear();
    this.sight.dispose();
    this.surface.dispose();
  }

  private async ask<Answer>(question: (worker: Remote<DraftApi>) => Promise<Answer>): Promise<Answer | undefined> {
    const { tree } = this;
    if (this.isBehind) return undefined;
    const answer = await this.sight.run(question);
    return this.tree === tree && !this.isBehind ? answer : undefined;
  }

  private work(): void {
    const { news } = this;
    const hasSightWork = (): boolean => !!news.level || (!this.isPaused && this.sweeps.left > 0);
    const hasSurfaceWork = (): boolean =>
      !!this.tree && !this.isPartitioning && !this.isPaused && !!(news.tree ?? news.cutaway ?? this.meshes.left);
    void this.loop('sight', hasSightWork, () => this.stepSight());
    void this.loop('surface', hasSurfaceWork, () => this.stepSurface());
  }

  private async loop(name: 'sight' | 'surface', hasWork: () => boolean, step: () => Promise<void>): Promise<void> {
    if (this.running.has(name)) return;
    this.running.add(name);
    try {
      while (hasWork()) {
        await step();
        this.emit('progress', undefined);
      }
    } catch (error) {
      this.emit('error', error);
    } finally {
      this.running.delete(name);
    }
  }

  private async stepSight(): Promise<void> {
    const { level } = this.news;
    if (!level) return this.sweeps.set(await this.sight.run((worker) => worker.sweep()));
    this.news.level = undefined;
    this.isPartitioning = true;
    const change = compareModels(this.model, level.model);
    this.model = level.model;
    if (change) this.tellSurface(change);
    const { tree, left } = await this.sight.run((worker) => worker.partition(change, level.layout));
    this.isPartitioning = false;
    this.sweeps.set(left);
    this.news.tree = tree;
    this.tree = new LeafTree(tree);
    this.costs = undefined;
    this.emit('leaves', this.tree);
    this.work();
  }

  private tellSurface(change: ModelChange): void {
    this.surface.run((worker) => worker.change(change)).catch((error: unknown) => this.emit('error', error));
  }

  private async stepSurface(): Promise<void> {
    const { tree, cutaway } = this.news;
    this.news.tree = this.news.cutaway = undefined;
    const { meshes, left, costs } = await this.surface.run((worker) => worker.mesh(cutaway, tree));
    this.meshes.set(left);
    if (!this.news.tree) this.costs ??= costs;
    if (meshes.length > 0) this.emit('meshes', meshes);
  }
}
