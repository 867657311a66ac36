import type { WorldSettings } from '../world-settings.js';
import type { Cluster } from './clusters.js';
import type { Demand } from './demand.js';
import { evict, withinBudget } from './eviction.js';
import type { LoadQueue } from './load-queue.js';
import type { Loader } from './loader.js';
import type { Lookout, Prefetch } from './prefetch.js';
import type { Residency } from './residency.js';

/** On a machine too slow to make a plan in this many frames, the last takes what it needs: a late plan means holes. */
const MAX_FRAMES = 12;

interface Parts {
  readonly prefetch: Prefetch;
  readonly queue: LoadQueue;
  readonly loader: Loader;
  readonly residency: Residency;
  readonly settings: WorldSettings;
  readonly host: { now(): number; demands(): Demand[] };
  lookoutOf(sight: Demand['sight']): Lookout;
  loadRows(leaves: number[]): void;
}

/** Decides what is to be resident. In a wide view that is thousands of leaves, so a plan may take several frames. */
export class Planner {
  /** Whether another plan is to begin. */
  due = false;
  /** Whether the next plan also unloads what it does not want. */
  evicts = false;
  private steps: Generator<void> | undefined;
  /** That the plan under way has taken. */
  private frames = 0;

  constructor(private readonly parts: Parts) {}

  get hasWork(): boolean {
    return this.due || this.steps !== undefined;
  }

  /** For once a frame. */
  work(hasTime: () => boolean): void {
    if (this.hasWork && ++this.frames >= MAX_FRAMES) this.finish();
    while (this.hasWork && hasTime()) this.advance();
  }

  /** Ends the plan under way, if there is one. */
  finish(): void {
    while (this.steps) this.advance();
  }

  private advance(): void {
    if (!(this.steps ??= this.plan()).next().done) return;
    this.steps = undefined;
    this.frames = 0;
  }

  private *plan(): Generator<void> {
    const { parts, evicts } = this;
    const { prefetch, settings, host } = parts;
    this.due = this.evicts = false;
    const demands = host.demands();
    for (const demand of demands) demand.markEye();
    // The six faces of a cube share an eye.
    const lookouts = demands.map(({ sight }) => parts.lookoutOf(sight)).filter(isFirstAtItsEye);
    parts.loadRows(prefetch.lackingRows(lookouts));
    const listed: Cluster[] = [];
    yield* prefetch.list(lookouts, listed);

    const now = host.now();
    const wanted = withinBudget(listed, settings.memoryBudget);
    for (const cluster of wanted) cluster.wantedAt = now;
    parts.queue.setPlanned(wanted);
    yield;

    for (const demand of host.demands()) demand.keep(now);
    // Someone is waiting for loads that no pass wants yet.
    if (evicts && !parts.loader.budget.lifted) evict(parts.residency, settings, now);
  }
}

function isFirstAtItsEye({ eye, parallel, range }: Lookout, at: number, all: Lookout[]): boolean {
  const covers = (other: Lookout): boolean =>
    !other.parallel && other.range > range - 1 && eye.every((value, axis) => Math.abs(value - other.eye[axis]) < 0.5);
  return parallel !== undefined || all.findIndex(covers) === at;
}
