import type { Cluster } from './clusters.js';
import { LOADS_IN_FLIGHT, type Loader } from './loader.js';
import { nearestFirst } from './nearest.js';

/** A plan's loads start over this many frames, so that their work does not fall on one. */
const PLAN_FRAMES = 10;

/** Clusters that wait to load: those that a frame lacks, and then those of the plan. */
export class LoadQueue {
  /** Both nearest last. */
  private urgent: Cluster[] = [];
  private planned: Cluster[] = [];
  private imminent: Cluster[] = [];
  private loadsAFrame = 0;
  private allowance = 0;

  /** `follow` is given each load that starts. */
  constructor(
    private readonly loader: Loader,
    private readonly follow: (load: Promise<void>) => void,
  ) {}

  get hasPlanned(): boolean {
    return this.planned.length > 0;
  }

  /** Whether merely turning could show a hole. */
  get isBehind(): boolean {
    return this.imminent.some((cluster) => !cluster.pieces);
  }

  setUrgent(clusters: Cluster[]): void {
    for (const cluster of clusters) if (cluster.loading) cluster.urgent = true;
    this.urgent = clusters.sort(nearestFirst).reverse();
  }

  setPlanned(clusters: Cluster[]): void {
    const lacking = clusters.filter((cluster) => !cluster.pieces && !cluster.loading);
    this.imminent = clusters.filter((cluster) => cluster.imminent && !cluster.pieces);
    // A new plan must not slow down what is left of the last.
    const pace = lacking.reduce((sum, cluster) => sum + cluster.cost, 0) / PLAN_FRAMES;
    this.loadsAFrame = Math.max(pace, this.hasPlanned ? this.loadsAFrame : 1);
    this.planned = lacking.sort(nearestFirst).reverse();
  }

  beginFrame(frames: number, mostLoadsAFrame: number): void {
    const loads = frames * Math.min(this.loadsAFrame, mostLoadsAFrame);
    this.allowance = this.hasPlanned ? Math.min(this.allowance, 0) + loads : 0;
  }

  startUrgent(): void {
    while (this.urgent.length > 0 && this.loader.inFlight < LOADS_IN_FLIGHT) this.startNext(this.urgent);
  }

  /** Leaves half of the room in flight for what a frame turns out to need. */
  startPlanned(hasTime: () => boolean): void {
    while (this.hasPlanned && this.allowance > 0 && this.loader.inFlight < LOADS_IN_FLIGHT / 2 && hasTime())
      this.allowance -= this.startNext(this.planned);
  }

  /** Returns the cost of what it started. */
  private startNext(queue: Cluster[]): number {
    const cluster = queue.pop();
    if (!cluster || cluster.pieces || cluster.loading || !this.loader.mayTry(cluster)) return 0;
    this.follow(this.loader.load(cluster, queue === this.urgent));
    return cluster.cost;
  }
}
