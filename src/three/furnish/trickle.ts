/** Lets waiters through one at a time, in order, with a pause after each. */
export class Trickle {
  private readonly waiting: (() => void)[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly milliseconds: number) {}

  get hasWaiting(): boolean {
    return this.waiting.length > 0;
  }

  /** Even the first waits, since whatever asked for it has just had its own work to do. */
  wait(): Promise<void> {
    this.timer ??= setTimeout(this.next, this.milliseconds);
    return new Promise((proceed) => this.waiting.push(proceed));
  }

  /** Lets all through now. */
  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    while (this.waiting.length > 0) this.waiting.shift()?.();
  }

  private readonly next = (): void => {
    this.waiting.shift()?.();
    this.timer = this.waiting.length > 0 ? setTimeout(this.next, this.milliseconds) : undefined;
  };
}
