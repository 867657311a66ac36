import type { Level } from '../../level/level.js';
import { type Box, vec3 } from '../../voxels/box.js';
import type { Occluders, Sight } from '../sight/sight.js';
import type { WorldSettings } from '../world-settings.js';
import { Backoff } from './backoff.js';
import { Clusters } from './clusters.js';
import { Demand } from './demand.js';
import { LoadQueue } from './load-queue.js';
import { LOADS_IN_FLIGHT, Loader } from './loader.js';
import { MeshWorkers } from './mesh-workers.js';
import { MeshedOccluders, liveOccluders } from './meshed-occluders.js';
import { Planner } from './planner.js';
import { type Lookout, Prefetch } from './prefetch.js';
import { Preload, type PreloadOptions, abortable } from './preload.js';
import { Remesher } from './remesher.js';
import { Residency } from './residency.js';

/** The milliseconds allowed for what a check asks for to be fetched and meshed. */
const LOAD_TIME = 300;

/** `loadsPerFrame` and `prefetchTime` are for a frame of this many milliseconds. */
const FRAME_TIME = 1000 / 60;
const MAX_FRAMES = 8;

export interface StreamerHost {
  readonly now: () => number;
  /** Aborted when the world is disposed of. */
  readonly signal: AbortSignal;
  /** Of the passes in use. */
  demands(): Demand[];
  createSight(occluders: Occluders): Sight;
  /** Whether something else is loading at a pace that takes part of each frame. */
  sharesTime(): boolean;
  fail(error: unknown): void;
}

/**
 * Decides what is resident. A frame only leaves notes here: the work follows it in a microtask, after the frame has
 * been handed to the GPU.
 */
export class Streamer {
  readonly clusters: Clusters;
  readonly occluders: MeshedOccluders;
  readonly residency: Residency;
  readonly workers: MeshWorkers;
  readonly loader: Loader;
  readonly prefetch: Prefetch;
  readonly queue: LoadQueue;
  readonly remesher: Remesher;
  private readonly remeshing: Backoff<Remesher>;
  /** The sights that had holes since the last step. */
  private readonly lacking = new Set<Demand>();
  private readonly planner = new Planner(this);
  private readonly stops: (() => void)[];
  private style: number;
  private frameAt = Infinity;
  /** The milliseconds that this frame has for prefetching, until a step takes them. */
  private timeToSpend = 0;
  /** Of `prefetchTime`, for this frame. */
  private timeShare = 1;
  private afterEdits: Demand | undefined;
  private plansFirst = false;
  private awake = false;

  constructor(
    readonly level: Level,
    readonly settings: WorldSettings,
    readonly host: StreamerHost,
  ) {
    this.clusters = new Clusters(level);
    this.occluders = new MeshedOccluders(level);
    this.residency = new Residency(this.occluders);
    this.workers = new MeshWorkers(level, settings);
    this.loader = new Loader(level, this.workers, this.residency, this.occluders, host.signal, host.now);
    this.prefetch = new Prefetch(level, this.clusters);
    this.remesher = new Remesher(this, () => this.loadRevealed().catch((error: unknown) => host.fail(error)));
    this.queue = new LoadQueue(this.loader, (load) => this.follow(load));
    this.remeshing = new Backoff(host.now);
    this.style = meshStyle(settings);
    this.residency.on('load', (cluster) => (cluster.wantedAt = host.now()));
    this.stops = [
      level.on('change', ({ box, voxels }) => this.change(box, voxels)),
      level.on('door', ({ name, open }) => this.occluders.setDoor(name, open)),
    ];
  }

  get hasRoom(): boolean {
    return this.residency.bytes < this.settings.memoryBudget;
  }

  /** How far an eye may move between a check and the arrival of what the next one asks for. */
  get reach(): number {
    return (this.settings.speed * (this.settings.checkInterval + LOAD_TIME)) / 1000;
  }

  /** What is drawn always loads. From inside a wall that may be the whole level, so there it gets half the budget. */
  hasRoomFor({ sight }: Demand): boolean {
    return !sight.insideWall || this.residency.bytes < this.settings.memoryBudget / 2;
  }

  demandOf(sight: Sight): Demand {
    return new Demand(sight, this.level.tree, this.clusters, this.residency);
  }

  lookoutOf(sight: Sight): Lookout {
    const [{ eye, range, depth, orthographic }] = sight.views;
    const parallel = orthographic ? sight : undefined;
    return { eye: vec3((axis) => eye[axis]), reach: this.reach, range: Math.min(range, depth), parallel };
  }

  /** A slow frame gets the loads of the frames that it stands for, up to a limit. */
  beginFrame(): void {
    const { budget } = this.loader;
    const now = this.host.now();
    const frames = Math.min(Math.max(1, Math.round((now - this.frameAt) / FRAME_TIME)), MAX_FRAMES);
    this.frameAt = now;
    this.followSettings();
    // It doubles for as long as turning could show a hole, so that a slow machine catches up too.
    this.timeShare = this.queue.isBehind ? 2 * this.timeShare : this.host.sharesTime() ? 0.5 : 1;
    this.timeToSpend = frames * this.timeShare * this.settings.prefetchTime;
    budget.refill(frames * this.settings.loadsPerFrame);
    // Half is kept for what a frame turns out to need.
    this.queue.beginFrame(frames, this.settings.loadsPerFrame / 2);
    const hasLoads = budget.hasWaiting || (this.queue.hasPlanned && this.hasRoom);
    if (hasLoads || this.remesher.hasWork || this.planner.hasWork) this.wake();
  }

  /** Asks at once for what a sight lacks, and plans ahead of the next check if its eye outruns the last plan. */
  serve(demand: Demand): void {
    const { speed, checkInterval } = this.settings;
    if (!(demand.movedSincePlan <= (speed * checkInterval) / 1000)) this.replan();
    if (demand.missingLeaves.length === 0) return;
    this.lacking.add(demand);
    this.wake();
  }

  check(): void {
    this.planner.evicts = true;
    this.replan();
  }

  /** Runs loads that someone waits for, with no budget, and with every change so far in the meshes. */
  preload(options: PreloadOptions, task: (preload: Preload) => Promise<void>): Promise<void> {
    const signal = AbortSignal.any([this.host.signal, ...(options.signal ? [options.signal] : [])]);
    const loading = this.loader.budget.lift(async () => {
      signal.throwIfAborted();
      // The task makes lists of its own.
      this.planner.finish();
      this.followSettings();
      await this.remesher.flush();
      await task(new Preload(this, { ...options, signal }));
    });
    return abortable(loading, signal);
  }

  dispose(): void {
    for (const stop of this.stops) stop();
    this.workers.dispose();
    // Loads that wait for a frame would otherwise hold their chunks for good.
    this.loader.budget.refill(Infinity);
    this.loader.budget.serve(() => true);
    for (const cluster of this.residency.clusters) this.residency.unload(cluster);
  }

  /** Notes a change of voxels, or only of their light. It is meshed in the next frame, after that frame's light step. */
  private change(box: Box, voxels: boolean): void {
    if (voxels) this.remesher.edit(box);
    else this.remesher.relight(box);
    this.planner.due ||= voxels;
  }

  /** Meshes everything again if a setting that shapes meshes has changed. */
  private followSettings(): void {
    const style = meshStyle(this.settings);
    if (style === this.style) return;
    this.style = style;
    for (const cluster of this.clusters.all()) if (cluster.pieces || cluster.loading) this.remesher.remesh(cluster);
  }

  private replan(): void {
    this.planner.due = true;
    this.wake();
  }

  private wake(): void {
    if (!this.awake) queueMicrotask(this.step);
    this.awake = true;
  }

  private readonly step = (): void => {
    this.awake = false;
    if (this.host.signal.aborted) return;
    const { queue, loader, timeToSpend } = this;
    const end = this.host.now() + timeToSpend;
    this.timeToSpend = 0;
    this.startRemeshing();
    if (this.lacking.size > 0 && loader.inFlight < LOADS_IN_FLIGHT) this.listUrgent();
    queue.startUrgent();
    if (timeToSpend > 0) this.prefetchUntil(end);
    else loader.budget.serve(() => false);
  };

  /** Every frame takes one step at least. Plans and loads take turns to go first, so that neither starves. */
  private prefetchUntil(end: number): void {
    const { queue, planner, host } = this;
    const { budget } = this.loader;
    let steps = 0;
    const hasTime = (): boolean => steps++ === 0 || host.now() < end || budget.lifted;
    const plansFirst = (this.plansFirst = !this.plansFirst);
    if (plansFirst) planner.work(hasTime);
    budget.serve(hasTime);
    if (this.hasRoom && !budget.hasWaiting) queue.startPlanned(hasTime);
    if (!plansFirst) planner.work(hasTime);
  }

  private startRemeshing(): void {
    const round = this.remeshing.allows(this.remesher) && this.remesher.start();
    if (round) this.follow(this.remeshing.watch(this.remesher, round));
  }

  /** Loads what each pass will see once the level's edits are drawn, so that a new opening never shows a hole. */
  private async loadRevealed(): Promise<void> {
    const demand = (this.afterEdits ??= this.demandOf(this.host.createSight(liveOccluders(this.level))));
    for (const { sight } of this.host.demands()) {
      if (!sight.usesPvs || sight.insideWall) continue;
      await new Preload(this, { signal: this.host.signal }).seenBy(demand, () => demand.sight.lookLike(sight));
    }
  }

  private listUrgent(): void {
    const clusters = [...this.lacking].flatMap((demand) => {
      const { sight } = demand;
      // Until its rows arrive a sight takes in far too much, so it waits for them.
      const waits = sight.usesPvs && !sight.insideWall && this.loadRows(sight.sourceLeaves());
      return waits || !this.hasRoomFor(demand) ? [] : demand.missingClusters();
    });
    this.lacking.clear();
    this.queue.setUrgent(clusters);
  }

  /** Returns whether any is on its way. */
  loadRows(leaves: number[]): boolean {
    const lacking = leaves.filter((leaf) => !this.level.peekRow(leaf) && this.loader.mayTry(leaf));
    if (lacking.length > 0)
      this.follow(Promise.all(lacking.map((leaf) => this.loader.loadRow(leaf))).then(() => this.replan()));
    return lacking.length > 0;
  }

  private follow(task: Promise<void>): void {
    void task.catch((error: unknown) => this.host.fail(error)).then(() => this.wake());
  }
}

const meshStyle = ({ smoothLight, ambientOcclusion }: WorldSettings): number =>
  Number(smoothLight) + 2 * Number(ambientOcclusion);
