import { type Remote, expose, wrap } from 'comlink';
import { coreCount } from './platform.js';
import { Thread, type WorkerScript } from './thread.js';
import { carryErrors, reviveError } from './thrown.js';

export interface PoolOptions<Api> {
  /** The most workers, each started when first needed. Defaults to the number of cores. */
  size?: number;
  /** How many jobs a worker is given at once. Above 1 it never waits for this thread between jobs. Defaults to 2. */
  jobsPerWorker?: number;
  /** Runs on each new worker before its first job. */
  setup?: (worker: Remote<Api>) => Promise<unknown>;
  /** Methods that workers may call on this thread during a job, through what `serve` returns. */
  host?: object;
}

interface Job<Api> {
  start(worker: Remote<Api>): Promise<void>;
  fail(error: unknown): void;
}

interface Member<Api> {
  thread: Thread;
  worker: Remote<Api>;
  ready: Promise<unknown>;
  jobs: Set<Job<Api>>;
}

/**
 * Runs jobs on Node or web workers, first come first served. While idle it does not keep Node alive.
 *
 * ```ts
 * const pool = new WorkerPool<MeshApi>(script, { setup: (worker) => worker.open(materials) });
 * const mesh = await pool.run((worker) => worker.mesh(box, voxels));
 * ```
 */
export class WorkerPool<Api> {
  readonly size: number;
  private readonly script: WorkerScript;
  private readonly options: PoolOptions<Api>;
  private readonly members = new Set<Member<Api>>();
  private readonly waiting = new Set<Job<Api>>();
  private closed?: { reason: unknown };

  constructor(script: WorkerScript, options: PoolOptions<Api> = {}) {
    this.script = script;
    this.options = options;
    this.size = Math.max(1, options.size ?? coreCount());
  }

  /** Calls `job` once a worker has room for it. A worker that crashes fails its own jobs, and is replaced. */
  run<Result>(job: (worker: Remote<Api>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw this.closed.reason;
      this.waiting.add({
        start: async (worker) => resolve(await job(worker)),
        fail: (error) => reject(reviveError(error)),
      });
      this.dispatch();
    });
  }

  /** Stops the workers. Unfinished and later jobs reject at once with `reason`. */
  dispose(reason: unknown = new DOMException('The workers were stopped', 'AbortError')): void {
    this.closed ??= { reason };
    for (const job of this.waiting) job.fail(reason);
    this.waiting.clear();
    for (const member of this.members) this.remove(member, reason);
  }

  private dispatch(): void {
    for (const job of this.waiting) {
      try {
        const member = this.pickMember();
        if (!member) return;
        void this.runOn(member, job);
      } catch (error) {
        job.fail(error);
      }
      this.waiting.delete(job);
    }
  }

  private pickMember(): Member<Api> | undefined {
    let best: Member<Api> | undefined;
    for (const member of this.members) if (!best || member.jobs.size < best.jobs.size) best = member;
    if (!best || (best.jobs.size > 0 && this.members.size < this.size)) return this.addMember();
    return best.jobs.size < (this.options.jobsPerWorker ?? 2) ? best : undefined;
  }

  private addMember(): Member<Api> {
    const { setup, host } = this.options;
    const thread = new Thread(this.script, (error) => this.remove(member, error));
    if (host) expose(carryErrors(host), thread);
    const worker = wrap<Api>(thread);
    const ready = Promise.resolve()
      .then(() => setup?.(worker))
      .catch((error: unknown) => this.remove(member, error));
    const member: Member<Api> = { thread, worker, ready, jobs: new Set() };
    this.members.add(member);
    return member;
  }

  private async runOn(member: Member<Api>, job: Job<Api>): Promise<void> {
    member.jobs.add(job);
    member.thread.keepAlive(true);
    await member.ready;
    if (!this.members.has(member)) return;
    await job.start(member.worker).catch((error: unknown) => job.fail(error));
    member.jobs.delete(job);
    member.thread.keepAlive(member.jobs.size > 0);
    this.dispatch();
  }

  private remove(member: Member<Api>, reason: unknown): void {
    if (!this.members.delete(member)) return;
    member.thread.stop();
    for (const job of member.jobs) job.fail(reason);
    this.dispatch();
  }
}
