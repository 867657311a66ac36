import type { Cluster } from './clusters.js';

/** Spreads over frames the work that loads do on this thread. */
export class LoadBudget {
  /** Negative after a load that was larger than what was left. */
  private left = 0;
  private lifts = 0;
  /** In the order in which they came. */
  private readonly waiting = new Map<Cluster, () => void>();

  get lifted(): boolean {
    return this.lifts > 0;
  }

  get hasWaiting(): boolean {
    return this.waiting.size > 0;
  }

  refill(loads: number): void {
    this.left = Math.min(this.left, 0) + loads;
  }

  trySpend(cost: number): boolean {
    if (this.lifted) return true;
    if (this.left <= 0) return false;
    this.left -= cost;
    return true;
  }

  /** Does a cluster's work when its turn comes: at once if it is urgent and the budget allows, or else in `serve`. */
  spend<Result>(cluster: Cluster, work: () => Result): Promise<Result> {
    return new Promise((resolve) => {
      this.waiting.set(cluster, () => resolve(new Promise((done) => done(work()))));
      if (cluster.urgent || this.lifted) this.admit(cluster);
    });
  }

  /** Urgent clusters go first, and the others only while there is time. */
  serve(hasTime: () => boolean): void {
    for (const cluster of this.waiting.keys()) if (cluster.urgent) this.admit(cluster);
    for (const cluster of this.waiting.keys()) if (!hasTime() || !this.admit(cluster)) break;
  }

  /** Lets every load through while someone waits for `task`, since there may be no frames until it is done. */
  async lift(task: () => Promise<void>): Promise<void> {
    this.lifts++;
    this.serve(() => true);
    try {
      await task();
    } finally {
      this.lifts--;
    }
  }

  private admit(cluster: Cluster): boolean {
    if (!this.trySpend(cluster.cost)) return false;
    const work = this.waiting.get(cluster);
    this.waiting.delete(cluster);
    work?.();
    return true;
  }
}
