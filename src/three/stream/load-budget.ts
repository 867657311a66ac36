interface Waiter {
  cost: number;
  proceed(): void;
}

/** Spreads loads over frames. It counts work and not time, so a slow machine streams the same way as a fast one. */
export class LoadBudget {
  /** Negative after a load that was larger than what was left. */
  private left = 0;
  private lifts = 0;
  private readonly urgent: Waiter[] = [];
  private readonly later: Waiter[] = [];

  get lifted(): boolean {
    return this.lifts > 0;
  }

  refill(loads: number): void {
    this.left = Math.min(this.left, 0) + loads;
    this.serve(this.urgent);
    this.serve(this.later);
  }

  trySpend(cost: number): boolean {
    if (this.lifted) return true;
    if (this.left <= 0) return false;
    this.left -= cost;
    return true;
  }

  async spend(cost: number, urgent: boolean): Promise<void> {
    if (this.trySpend(cost)) return;
    await new Promise<void>((proceed) => (urgent ? this.urgent : this.later).push({ cost, proceed }));
  }

  /** Lets every load through while someone waits for `task`, since there may be no frames until it is done. */
  async lift(task: () => Promise<void>): Promise<void> {
    this.lifts++;
    this.refill(0);
    try {
      await task();
    } finally {
      this.lifts--;
    }
  }

  private serve(queue: Waiter[]): void {
    while (queue.length > 0 && this.trySpend(queue[0].cost)) queue.shift()?.proceed();
  }
}
