import { nextTask } from '../workers/platform.js';

/** Background work runs for at most this many milliseconds at a time, so that it fits between frames. */
export const SLICE_MS = 1;

/** Runs small jobs in order, giving way to frames and input between slices. */
export class TimeSlicer {
  private readonly jobs = new Set<() => void>();

  run<Result>(job: () => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.jobs.size === 0) void this.drain();
      this.jobs.add(() => {
        try {
          resolve(job());
        } catch (error) {
          reject(error);
        }
      });
    });
  }

  private async drain(): Promise<void> {
    do {
      await nextTask();
      const end = performance.now() + SLICE_MS;
      for (const job of this.jobs) {
        job();
        this.jobs.delete(job);
        if (performance.now() >= end) break;
      }
    } while (this.jobs.size > 0);
  }
}
