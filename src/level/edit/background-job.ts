/** Repeats `work`, one call at a time, until `isDone`. After a failure it stops until it is started again. */
export class BackgroundJob {
  private running?: Promise<void>;

  constructor(
    private readonly isDone: () => boolean,
    private readonly work: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  start(): void {
    if (!this.running && !this.isDone()) (this.running = this.run()).catch(this.onError);
  }

  async finish(): Promise<void> {
    this.start();
    await this.running;
  }

  private async run(): Promise<void> {
    // Let the code that started the job finish its own changes first.
    await Promise.resolve();
    try {
      while (!this.isDone()) await this.work();
    } finally {
      this.running = undefined;
    }
  }
}
