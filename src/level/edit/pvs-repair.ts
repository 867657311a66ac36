import type { Edits } from '../../pack/edits-file.js';
import { type Box, boxesOverlap } from '../../voxels/box.js';
import type { LevelState } from '../level-state.js';
import type { RepairThread } from './repair-thread.js';
import type { Transaction } from './transaction.js';

/** Each edit pays for this much tightening, in the unit of `PvsSweep.work`. It is about 25 ms of the worker's time. */
const BUDGET_PER_EDIT = 2e6;

/** The worker is offered this many dirty leaves at a time, which is more than it recomputes in one round. */
const LEAVES_PER_ROUND = 64;

/**
 * Keeps a level's PVS in step with its voxels. Widening it cannot wait, but tightening it can: it goes on only as far
 * as edits have paid for it, with the latest edit's leaves first. The rest stay dirty until later edits pay for them.
 */
export class PvsRepair {
  /** The leaves whose PVS is safe, but may hold more than a new bake would. The last is recomputed first. */
  readonly dirty = new Set<number>();
  /** Boxes that were built in, whose dirty leaves have not been found yet. */
  walls: Box[];
  private budget: number;

  constructor(
    private readonly state: LevelState,
    private readonly thread: RepairThread,
    saved: Edits | undefined,
  ) {
    this.walls = [...(saved?.walls ?? [])];
    this.markDirty(saved?.loose ?? []);
    this.budget = saved && !saved.isPvsAtRest ? BUDGET_PER_EDIT : 0;
  }

  get isDone(): boolean {
    return this.walls.length === 0 && (this.dirty.size === 0 || this.budget <= 0);
  }

  /** Makes the worker fetch and sweep as it would for an edit in this box, without changing any PVS. */
  async warmUp(box: Box): Promise<void> {
    await this.thread.run((worker) => worker.findDirty(boxesOverlap(box, this.state.tree.inner) ? [box] : []));
  }

  /** Widens the PVS for a transaction, and calls `commit` in the same task. If it fails, nothing has changed. */
  async admit(transaction: Transaction, commit: () => void): Promise<void> {
    const { tree, pvs } = this.state;
    const [opened, closed] = (['opened', 'closed'] as const).map((kind) =>
      transaction.boxes(kind).filter((box) => boxesOverlap(box, tree.inner)),
    );
    const finish = (grown: Iterable<number>, walls: Box[]): void => {
      if (opened.length + closed.length > 0) this.addBudget(BUDGET_PER_EDIT);
      this.markDirty(grown);
      this.walls = this.walls.concat(walls);
      commit();
    };
    if (opened.length === 0) {
      for (const [key, chunk] of transaction.chunks) if (chunk.closed.boxes.length > 0) this.thread.markStale(key);
      return finish([], closed);
    }
    const chunks = new Map([...transaction.chunks].map(([key, { voxels }]) => [key, voxels]));
    await this.thread.run(async (worker) => {
      const { changes, isTight } = await worker.widen(chunks, opened);
      pvs.replace(changes);
      if (!isTight) return finish(changes.keys(), closed);
      this.dirty.clear();
      this.walls = [];
      commit();
    });
  }

  /** A budget lasts only until the work is done, so that cheap edits cannot save up for a long one. */
  addBudget(work: number): void {
    this.budget = (this.isDone ? 0 : Math.max(0, this.budget)) + work;
  }

  /** Does one short round of background work. Call it until `isDone`. */
  work(): Promise<void> {
    return this.thread.run(async (worker) => {
      // One wall can hide another, so they are all swept together.
      const walls = [...this.walls];
      if (walls.length > 0) {
        const { dirty, work } = await worker.findDirty(walls);
        this.walls.splice(0, walls.length);
        this.markDirty(dirty);
        this.budget -= work;
      } else {
        const { done, changes, work } = await worker.recompute([...this.dirty].slice(-LEAVES_PER_ROUND), this.budget);
        this.state.pvs.replace(changes);
        for (const leaf of done) this.dirty.delete(leaf);
        this.budget -= work;
      }
    });
  }

  private markDirty(leaves: Iterable<number>): void {
    for (const leaf of leaves) {
      this.dirty.delete(leaf);
      if (leaf >= 0 && leaf < this.state.tree.firstOutside) this.dirty.add(leaf);
    }
  }
}
