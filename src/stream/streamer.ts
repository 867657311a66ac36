import { Emitter } from '../level/emitter.js';
import type { Level } from '../level/level.js';
import type { Door } from '../pack/content.js';
import { type Box, growBox, vec3 } from '../voxels/box.js';
import { CellLoader, type MeshSink } from './cell-loader.js';
import { type Cell, firstCosting } from './cell.js';
import { Cells } from './cells.js';
import { Demand } from './demand.js';
import { DrawnDoors } from './drawn-doors.js';
import { DrawnOccluders, liveOccluders } from './drawn-occluders.js';
import { LeafGraph } from './leaf-graph.js';
import { MeshWorkers } from './mesh-workers.js';
import { type ReadyContext, type ReadyOptions, TURNING_LOADS, abortable, loadCells, loadVisible } from './ready.js';
import { Remesher } from './remesher.js';
import { requestFor } from './request.js';
import { MAX_IN_FLIGHT, Scheduler } from './scheduler.js';
import type { StreamSettings } from './stream-settings.js';
import { TileTree } from './tile-tree.js';

import { type Occluders, VisibleLeaves } from './visible-leaves.js';
import { type PrefetchOrigin, WorkingSet, distinctOrigins } from './working-set.js';

/** The milliseconds that are allowed for the cells of a plan to be fetched and meshed. */
const LOAD_TIME = 300;

/** Budgets are for a frame of this many milliseconds. A slower frame gets those of up to `MAX_FRAMES`. */
const FRAME_TIME = 1000 / 60;
const MAX_FRAMES = 8;

/** A plan that has taken this many frames is finished whatever it costs, since a late plan means holes. */
const MAX_PLAN_FRAMES = 12;

export interface StreamerHost {
  now(): number;
  /** Aborts when the world is disposed of. */
  readonly signal: AbortSignal;
  readonly meshes: MeshSink;
  /** Returns the demands of the views in use. */
  demands(): Demand[];
  /** The memory of what is loaded and freed along with leaves, such as models. */
  contentBytes(): number;
  /** Resolves when that content has loaded for some resident leaves. */
  loadContent(leaves: number[]): Promise<unknown>;
  onError(error: unknown): void;
}

/**
 * Turns views and edits into requests for the `Scheduler`. The methods that a frame calls only take notes: the work
 * follows in a microtask, after the frame has been handed to the GPU.
 */
export class Streamer extends Emitter<{ load: Cell; unload: Cell; edit: Cell }> {
  readonly doors: DrawnDoors;
  readonly tiles: TileTree;
  private readonly cells: Cells;
  private readonly graph: LeafGraph;
  private readonly drawnOccluders: DrawnOccluders;
  private readonly workers: MeshWorkers;
  private readonly loader: CellLoader;
  private readonly scheduler: Scheduler;
  private readonly remesher: Remesher;
  private readonly stops: (() => void)[];
  /** The views that have had holes since the last step. */
  private readonly holes = new Set<Demand>();
  /** Where each view's eye was when the last plan began. */
  private plannedEyes = new Map<Demand, number[]>();
  private plan: { steps: Generator<void>; frames: number } | undefined;
  private isPlanDue = false;
  private isEvictionDue = false;
  /** The leaves whose PVS has been requested. One that has failed stays here until the next check. */
  private readonly requestedPvs = new Map<number, 'loading' | 'failed'>();
  private hasRemeshFailed = false;
  /** Finds what edits will reveal. It is made at the first edit. */
  private revealed: Demand | undefined;
  private meshStyle: number;
  private maxHeight: number;
  private residentLeaves = 0;
  /** Counts the calls of `wait` that are under way. */
  private waits = 0;
  private frameAt = Infinity;
  /** This frame's prefetch budget in milliseconds, until a step takes it. */
  private prefetchTime = 0;
  private isAwake = false;

  constructor(
    private readonly level: Level,
    private readonly settings: StreamSettings,
    private readonly host: StreamerHost,
  ) {
    super();
    const { meshes, signal } = host;
    const cells = (this.cells = new Cells(level));
    this.tiles = new TileTree(level, cells, settings);
    this.graph = new LeafGraph(level);
    this.doors = new DrawnDoors(level, {
      now: () => host.now(),
      isNear: (door) => this.touchesResident(door),
      loadBehind: (door) => this.loadBehind(door)?.catch((error: unknown) => host.onError(error)),
    });
    const occluders = (this.drawnOccluders = new DrawnOccluders(level, this.doors, this.graph, this.tiles));
    const workers = (this.workers = new MeshWorkers(level, settings));
    const loader = (this.loader = new CellLoader(level, workers, occluders, meshes));
    const scheduler = (this.scheduler = new Scheduler(settings, {
      now: () => host.now(),
      contentBytes: () => host.contentBytes(),
      load: (cell) => loader.load(cell),
      unload: (cell) => {
        loader.unload(cell);
        this.residentLeaves -= Number(cell.isRoot);
        this.emit('unload', cell);
      },
      onResident: (cell) => {
        this.residentLeaves += Number(cell.isRoot);
        this.emit('load', cell);
      },
      onError: (error) => host.onError(error),
      wake: () => this.wake(),
    }));
    this.remesher = new Remesher({
      level,
      cells,
      scheduler,
      workers,
      occluders,
      meshes,
      signal,
      loadRevealed: () => this.loadRevealed().catch((error: unknown) => host.onError(error)),
      onEdited: (cell) => this.emit('edit', cell),
    });
    this.meshStyle = meshStyleOf(settings);
    this.maxHeight = settings.maxHeight;
    this.stops = [
      level.on('change', ({ box, voxels }) => {
        if (voxels) this.remesher.markEdited(box);
        else this.remesher.markRelit(box);
        this.tiles.markEdited(box);
        this.isPlanDue ||= voxels;
      }),
      level.on('doorchange', ({ before, after }) => this.followDoors([...before, ...after])),
      level.on('door', ({ name }) => this.followDoors(level.doorsNamed(name))),
      this.doors.on('shutchange', (door) => occluders.updateDoor(door)),
    ];
  }

  /** The occluders that match the meshes on screen. */
  get occluders(): Occluders {
    return this.drawnOccluders;
  }

  get residentCells(): ReadonlySet<Cell> {
    return this.scheduler.resident;
  }

  get stats(): { resident: number; bytes: number; loading: number; meshing: number } {
    const { bytes, costInFlight } = this.scheduler;
    return { resident: this.residentLeaves, bytes, loading: costInFlight, meshing: this.workers.pending };
  }

  isResident(leaf: number): boolean {
    return this.cells.peek(leaf)?.[0].isResident ?? false;
  }

  touchesResident(box: Box): boolean {
    return this.level.tree.leavesIn(growBox(box, 1)).some((leaf) => this.isResident(leaf));
  }

  /** See `CellLoader.requireVoxels`. */
  requireVoxels(): () => void {
    return this.loader.requireVoxels();
  }

  demandOf(visible: VisibleLeaves): Demand {
    return new Demand(visible, this.tiles, this.cells, this.scheduler);
  }

  /** How far an eye may move between one check and the arrival of what the next one asks for. */
  get reach(): number {
    return (this.settings.speed * (this.settings.checkInterval + LOAD_TIME)) / 1000;
  }

  originOf(visible: VisibleLeaves): PrefetchOrigin {
    const [{ eye, range, depth, orthographic }] = visible.views;
    const origin = {
      eye: vec3((axis) => eye[axis]),
      reach: this.reach,
      range: Math.min(range, depth),
      maxHeight: visible.maxHeight,
    };
    return orthographic ? { ...origin, orthographic: visible } : origin;
  }

  beginFrame(): void {
    const now = this.host.now();
    const frames = Math.min(Math.max(1, Math.round((now - this.frameAt) / FRAME_TIME)), MAX_FRAMES);
    this.frameAt = now;
    this.prefetchTime = frames * this.settings.prefetchTime;
    this.scheduler.beginFrame(frames);
    this.followSettings();
    if (this.scheduler.hasWork || this.remesher.hasWork || this.plan || this.isPlanDue) this.wake();
  }

  /** The periodic check: it plans what is to be resident, evicts the rest, and retries what has failed. */
  check(): void {
    for (const [leaf, state] of this.requestedPvs) if (state === 'failed') this.requestedPvs.delete(leaf);
    this.hasRemeshFailed = false;
    this.isEvictionDue = true;
    this.replan();
  }

  /** Notes the holes in a view, and plans ahead of the next check if its eye has outrun the last plan. */
  serve(demand: Demand): void {
    const { speed, checkInterval } = this.settings;
    const [{ eye }, from] = [demand.visible, this.plannedEyes.get(demand)];
    const squared = from ? (eye[0] - from[0]) ** 2 + (eye[1] - from[1]) ** 2 + (eye[2] - from[2]) ** 2 : Infinity;
    if (squared > ((speed * checkInterval) / 1000) ** 2) this.replan();
    if (demand.missingLeaves.length === 0) return;
    this.holes.add(demand);
    this.wake();
  }

  /** Puts every change so far into the meshes, and then runs the loads of `task`. Nothing is evicted meanwhile. */
  wait(options: ReadyOptions, task: (context: ReadyContext) => Promise<void>): Promise<void> {
    const signal = AbortSignal.any([this.host.signal, ...(options.signal ? [options.signal] : [])]);
    let progress = { loaded: 0, total: 0 };
    const count = (loaded: number, total: number): void => {
      const now = (progress = { loaded: progress.loaded + loaded, total: progress.total + total });
      // A microtask keeps the caller's code out of the scheduler's loop, and reports a burst of loads once.
      queueMicrotask(() => now === progress && options.onProgress?.(now));
    };
    const run = async (): Promise<void> => {
      signal.throwIfAborted();
      this.followSettings();
      this.doors.advance(Infinity);
      await this.remesher.flush();
      await task({ ...this.readyContext, signal, count });
    };
    this.waits++;
    return abortable(run(), signal).finally(() => this.waits--);
  }

  dispose(): void {
    for (const stop of this.stops) stop();
    this.doors.dispose();
    this.workers.dispose();
    this.scheduler.dispose();
    this.clear();
  }

  private get readyContext(): ReadyContext {
    const { level, graph, tiles, scheduler, settings, host } = this;
    const createDemand = (): Demand => {
      const visible = new VisibleLeaves(this.drawnOccluders);
      visible.maxHeight = settings.maxHeight;
      return this.demandOf(visible);
    };
    return { level, graph, tiles, scheduler, settings, createDemand, signal: host.signal };
  }

  private followDoors(doors: readonly Door[]): void {
    for (const door of doors) this.drawnOccluders.updateDoor(door);
    this.isPlanDue = true;
  }

  private followSettings(): void {
    const style = meshStyleOf(this.settings);
    if (style !== this.meshStyle) this.remesher.markAll();
    this.meshStyle = style;
    if (this.maxHeight !== this.settings.maxHeight) this.remesher.markBetween(this.maxHeight, this.settings.maxHeight);
    this.maxHeight = this.settings.maxHeight;
  }

  private replan(): void {
    this.isPlanDue = true;
    this.wake();
  }

  private wake(): void {
    if (!this.isAwake) queueMicrotask(this.step);
    this.isAwake = true;
  }

  /** Runs after each frame, and whenever a load ends. Only the step after a frame has time for prefetching. */
  private readonly step = (): void => {
    this.isAwake = false;
    const { host, prefetchTime } = this;
    if (host.signal.aborted) return;
    const deadline = host.now() + prefetchTime;
    this.prefetchTime = 0;
    this.startRemeshing();
    this.requestHoles();
    if (prefetchTime > 0) this.advancePlan(deadline);
    // Every frame takes one step at least, so that a slow machine gets on too.
    let steps = 0;
    this.scheduler.run(() => prefetchTime > 0 && (steps++ === 0 || host.now() < deadline));
  };

  private startRemeshing(): void {
    if (this.hasRemeshFailed) return;
    this.remesher.start()?.then(
      () => this.wake(),
      (error: unknown) => {
        this.hasRemeshFailed = true;
        this.host.onError(error);
      },
    );
  }

  private requestHoles(): void {
    if (this.holes.size === 0 || this.scheduler.costInFlight >= MAX_IN_FLIGHT) return;
    // Without its PVS a view takes in far too much, so it waits for that first.
    const known = [...this.holes].filter((demand) => !this.requestPvs(demand.lackingPvs(this.level)));
    this.holes.clear();
    const requests = known.map((demand) => requestFor(demand.missingCells(), demand.byteLimit(this.settings)));
    this.scheduler.replace('visible', requests);
  }

  /** Plans again when the PVS of these leaves has arrived. Returns whether any of it is on its way. */
  private requestPvs(leaves: number[]): boolean {
    const { requestedPvs, graph } = this;
    const load = async (leaf: number): Promise<void> => {
      requestedPvs.set(leaf, 'loading');
      try {
        await graph.load(leaf);
        requestedPvs.delete(leaf);
        this.replan();
      } catch (error) {
        requestedPvs.set(leaf, 'failed');
        this.host.onError(error);
      }
    };
    for (const leaf of leaves) if (!requestedPvs.has(leaf) && !graph.has(leaf)) void load(leaf);
    return leaves.some((leaf) => requestedPvs.get(leaf) === 'loading');
  }

  private advancePlan(deadline: number): void {
    if (!this.plan && !this.isPlanDue) return;
    const plan = (this.plan ??= { steps: this.planSteps(), frames: 0 });
    const isLate = ++plan.frames >= MAX_PLAN_FRAMES;
    do if (plan.steps.next().done) this.plan = undefined;
    while (this.plan && (isLate || this.host.now() < deadline));
  }

  /** Finds the working set, requests it, and evicts the rest. In a wide view that takes several frames. */
  private *planSteps(): Generator<void> {
    const { level, cells, scheduler, settings, host, isEvictionDue } = this;
    this.isPlanDue = this.isEvictionDue = false;
    const demands = host.demands();
    this.plannedEyes = new Map(demands.map((demand) => [demand, [...demand.visible.eye]]));
    const origins = distinctOrigins(demands.map(({ visible }) => this.originOf(visible)));
    const workingSet = new WorkingSet(level, cells, this.tiles, this.graph, this.doors.isOpen);
    for (const origin of origins) yield* workingSet.add(origin);
    workingSet.addDetail(this.reach);
    this.requestPvs([...workingSet.lacking]);

    // Cells get the share of the budget that they have now, and the content that they hold gets the rest.
    const wanted = workingSet.within(settings.memoryBudget * (scheduler.cellBytes / scheduler.bytes || 1));
    const lacking = workingSet.nearestFirst(wanted.filter((cell) => !cell.isResident));
    const turning = lacking.filter((cell) => workingSet.turning.has(cell));
    scheduler.replace('turning', [requestFor(turning, settings.memoryBudget)]);
    scheduler.replace('moving', [requestFor(lacking, settings.memoryBudget)]);
    yield;

    // A promise may be waiting for cells that no view wants yet.
    if (!isEvictionDue || this.waits > 0) return;
    scheduler.evict([...wanted, ...host.demands().flatMap((demand) => demand.residentCells())]);
    // Tiles keep lists of their cells.
    if (level.coarse) return;
    cells.prune(
      (cell) => cell.isResident || cell.isInFlight || workingSet.distances.has(cell) || scheduler.isQueued(cell),
    );
  }

  /** Loads what the eyes may see through a door that is about to open. Returns undefined if it is all there. */
  private loadBehind(door: Door): Promise<unknown> | undefined {
    const { level, cells, graph, host } = this;
    const origins = distinctOrigins(host.demands().map(({ visible }) => ({ ...this.originOf(visible), reach: 0 })));
    const workingSet = new WorkingSet(level, cells, this.tiles, graph, this.doors.isOpen);
    const behind = graph.unblocked(graph.leavesAt(door), this.doors.isOpen, workingSet.lacking);
    if (!behind) return undefined;
    for (const origin of origins) Array.from(workingSet.add(origin));
    if (workingSet.lacking.size > 0)
      return Promise.all([...workingSet.lacking].map((leaf) => graph.load(leaf))).then(() => this.loadBehind(door));
    const missing = workingSet.nearestFirst([...workingSet.turning].filter(({ leaf }) => behind.has(leaf)));
    if (missing.length === 0) return undefined;
    const awaited = firstCosting(missing, TURNING_LOADS);
    return loadCells(this.readyContext, awaited, this.settings.memoryBudget).then(() =>
      host.loadContent(awaited.map(({ leaf }) => leaf)),
    );
  }

  /** Loads what each view will see once the level's edits are drawn, so that a new opening never shows a hole. */
  private async loadRevealed(): Promise<void> {
    const revealed = (this.revealed ??= this.demandOf(new VisibleLeaves(liveOccluders(this.level))));
    for (const { visible } of this.host.demands())
      if (visible.usesPvs && !visible.insideWall)
        await loadVisible(this.readyContext, revealed, () => revealed.visible.cull(visible.views, visible.mode));
  }
}

const meshStyleOf = ({ smoothLight, ambientOcclusion }: StreamSettings): number =>
  Number(smoothLight) + 2 * Number(ambientOcclusion);
