/** Background work that runs once at a time, and for as long as there is any. */
export class Chore {
  private readonly isDone: () => boolean;
  private readonly work: () => Promise<void>;
  private readonly onError: (error: unknown) => void;
  private running?: Promise<void>;

  /** `work` does some of it. If it fails the chore stops, until it is started again. */
  constructor(isDone: () => boolean, work: () => Promise<void>, onError: (error: unknown) => void) {
    this.isDone = isDone;
    this.work = work;
    this.onError = onError;
  }

  start(): void {
    if (!this.running && !this.isDone()) (this.running = this.run()).catch(this.onError);
  }

  async finish(): Promise<void> {
    this.start();
    await this.running;
  }

  private async run(): Promise<void> {
    // Whoever started it finishes their own turn first.
    await Promise.resolve();
    try {
      while (!this.isDone()) await this.work();
    } finally {
      this.running = undefined;
    }
  }
}
