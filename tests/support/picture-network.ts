import type { VoxelWorld } from '../../src/three/index.js';
import { nextTask } from '../../src/workers/platform.js';
import { WorkerPool } from '../../src/workers/worker-pool.js';

export const FRAME_MS = 1000 / 60;

/** A clock, and a server of one pack whose replies take 50 ms of that clock. Works in Node and in a page. */
export class SimulatedNetwork {
  readonly url = 'http://127.0.0.1/simulated.voxleaf';
  time = 0;
  latency = 50;
  /** Bytes sent. */
  sent = 0;
  /** While set, every request gets this status. */
  failWith: number | undefined;
  /** The mesh jobs that `delayMeshing` has held back so far. */
  delayedMeshJobs = 0;
  /** The mesh jobs that workers really have in hand, while `delayMeshing` is on. */
  private runningMeshJobs: number | undefined;
  private waiting: { due: number; reply: () => void }[] = [];

  constructor(private readonly pack: Uint8Array) {}

  /** For `VoxelWorld.load(network.url, network.options)`. */
  get options() {
    return { now: () => this.time, fetch: this.fetch, edits: false as const, retry: { timeout: 600_000 } };
  }

  readonly fetch = async (url: string, init: RequestInit) => {
    if (url !== this.url) return fetch(url, init);
    await this.until(this.time + this.latency);
    if (this.failWith) return new Response(null, { status: this.failWith });
    const [first, last] = new Headers(init.headers).get('range')!.match(/\d+/g)!.map(Number);
    const body = this.pack.slice(first, last + 1);
    this.sent += body.length;
    const range = `bytes ${first}-${first + body.length - 1}/${this.pack.length}`;
    return new Response(body, { status: 206, headers: { 'content-range': range } });
  };

  /**
   * Makes each job of a mesh worker take this long on the simulated clock, however long it really takes. It holds for
   * every world on this thread, until the function that it returns is called.
   */
  delayMeshing(milliseconds: number) {
    const { prototype } = WorkerPool;
    const run = Reflect.get(prototype, 'run');
    const delay = async (job: Promise<unknown>) => {
      const due = this.time + milliseconds;
      this.runningMeshJobs!++;
      const result = await job.finally(() => this.runningMeshJobs!--);
      this.delayedMeshJobs++;
      await this.until(due);
      return result;
    };
    this.runningMeshJobs = 0;
    Reflect.set(prototype, 'run', function (this: WorkerPool<unknown>, job: never) {
      const result = run.call(this, job);
      return Reflect.get(this, 'script').path.includes('mesh') ? delay(result) : result;
    });
    return () => void Reflect.set(prototype, 'run', run);
  }

  /** Lets time pass. It stands still while workers are busy, so a slow machine streams as a fast one does. */
  async advance(milliseconds: number, world?: VoxelWorld) {
    await this.settle(world);
    this.time += milliseconds;
    for (const { due, reply } of this.waiting) if (due <= this.time) reply();
    this.waiting = this.waiting.filter(({ due }) => due > this.time);
    await this.settle(world);
  }

  /** Lets time pass until a task is done. */
  async during<Result>(task: Promise<Result>): Promise<Result> {
    let done = false;
    void task.catch(() => {}).then(() => (done = true));
    while (!done) await (this.waiting.length > 0 ? this.advance(FRAME_MS) : pause());
    return task;
  }

  private until(due: number) {
    return new Promise<void>((reply) => this.waiting.push({ due, reply }));
  }

  private async settle(world?: VoxelWorld) {
    for (let quiet = 0; quiet < 6; quiet++) {
      await nextTask();
      for (; (this.runningMeshJobs ?? world?.stats.meshing ?? 0) > 0; quiet = 0) await pause();
    }
  }
}

const pause = () => new Promise((resolve) => setTimeout(resolve, 1));
