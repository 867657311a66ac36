import type { Level } from '../../level/level.js';
import type { Progress } from '../../pack/pack-reader.js';
import type { Cluster } from './clusters.js';
import type { Demand } from './demand.js';
import { LOADS_IN_FLIGHT, type Loader } from './loader.js';
import { nearestFirst } from './nearest.js';
import type { Lookout, Prefetch } from './prefetch.js';

export interface PreloadOptions {
  signal?: AbortSignal;
  /** Counts leaves. `total` can grow, since what must load depends on what has loaded. */
  onProgress?: (progress: Progress) => void;
}

// The most loads that are waited for around a start: of what turning shows, and of what moving shows.
// The rest of a wide view streams in afterwards.
const TURNING_LOADS = 2048;
const MOVING_LOADS = 512;

/** About as many as the fetcher keeps. */
const PREFETCHED_CHUNKS = 256;

interface Parts {
  readonly level: Level;
  readonly loader: Loader;
  readonly prefetch: Prefetch;
  /** Whether a sight may load more. */
  hasRoomFor(demand: Demand): boolean;
  readonly hasRoom: boolean;
}

/** One wait for things to load, as fast as they can, with no frames in between. */
export class Preload {
  private readonly progress: Progress = { loaded: 0, total: 0 };

  constructor(
    private readonly parts: Parts,
    private readonly options: PreloadOptions = {},
  ) {}

  /** Loads what an eye may see in its first moments. */
  async around(lookout: Lookout): Promise<void> {
    const { prefetch, loader } = this.parts;
    // Only the first rows tell whether the outside is within reach.
    for (let round = 0; round < 2; round++)
      await Promise.all(prefetch.lackingRows([lookout]).map((leaf) => loader.loadRow(leaf)));
    const nearest = (reach: number): Cluster[] => prefetch.wanted([{ ...lookout, reach }]).sort(nearestFirst);
    const turning = new Set(firstCosting(nearest(0), TURNING_LOADS));
    const moving = nearest(lookout.reach).filter((cluster) => !turning.has(cluster));
    await this.load([...turning, ...firstCosting(moving, MOVING_LOADS)], () => this.parts.hasRoom);
  }

  /** Loads until nothing in sight is missing. What has not loaded hides nothing, so each wave narrows the sight. */
  async seenBy(demand: Demand, look: () => void): Promise<void> {
    const { level, loader } = this.parts;
    const { sight } = demand;
    look();
    const lacking = sight.usesPvs ? sight.sourceLeaves().filter((leaf) => !level.peekRow(leaf)) : [];
    await Promise.all(lacking.map((leaf) => loader.loadRow(leaf)));
    for (look(); demand.missingLeaves.length > 0 && this.parts.hasRoomFor(demand); look())
      await this.load(firstCosting(demand.missingClusters(), LOADS_IN_FLIGHT), () => this.parts.hasRoomFor(demand));
  }

  private async load(clusters: Cluster[], hasRoom: () => boolean): Promise<void> {
    const { progress, options, parts } = this;
    const queue = clusters.filter((cluster) => !cluster.pieces).reverse();
    const running = new Set<Promise<void>>();
    progress.total += queue.length;
    const chunks = new Set(queue.toReversed().flatMap((cluster) => cluster.chunks));
    parts.level.fetcher?.prefetch([...chunks].slice(0, PREFETCHED_CHUNKS));
    while (queue.length > 0 || running.size > 0) {
      options.signal?.throwIfAborted();
      if (!hasRoom()) progress.total -= queue.splice(0).length;
      while (queue.length > 0 && (running.size === 0 || parts.loader.inFlight < LOADS_IN_FLIGHT)) {
        const loading: Promise<void> = parts.loader.load(queue.pop() as Cluster, true).then(() => {
          running.delete(loading);
          progress.loaded++;
        });
        running.add(loading);
      }
      if (running.size > 0) await Promise.race(running);
      options.onProgress?.({ ...progress });
    }
  }
}

/** Stops waiting for a task as soon as a signal aborts. */
export function abortable<Result>(task: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    void task.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

function firstCosting(clusters: Cluster[], limit: number): Cluster[] {
  let [count, cost] = [0, 0];
  while (count < clusters.length && cost < limit) cost += clusters[count++].cost;
  return clusters.slice(0, count);
}
