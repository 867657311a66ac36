/** Runs asynchronous jobs one at a time, in order. A job that fails does not stop the later ones. */
export class JobQueue {
  /** The number of jobs that have not finished. */
  size = 0;
  /** Resolves when the jobs that have been added so far have finished. */
  idle: Promise<unknown> = Promise.resolve();

  add<Result>(job: () => Promise<Result>): Promise<Result> {
    const done = this.idle.then(job).finally(() => this.size--);
    this.idle = done.catch(() => {});
    this.size++;
    return done;
  }
}
