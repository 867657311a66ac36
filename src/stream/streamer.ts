import { Emitter } from '../level/emitter.js';
import type { Level } from '../level/level.js';
import type { Door } from '../pack/content.js';
import { type Box, growBox } from '../voxels/box.js';
import { CellLoader, type MeshSink } from './cell-loader.js';
import { type Cell, firstCosting } from './cell.js';
import { Cells } from './cells.js';
import { Demand } from './demand.js';
import { DrawnDoors } from './drawn-doors.js';
import { DrawnOccluders, liveOccluders } from './drawn-occluders.js';
import { LeafGraph } from './leaf-graph.js';
import { MeshWorkers } from './mesh-workers.js';
import { Prefetcher } from './prefetcher.js';
import { PvsRequests } from './pvs-requests.js';
import { type ReadyContext, type ReadyOptions, TURNING_LOADS, abortable, loadCells, loadVisible } from './ready.js';
import { Remesher } from './remesher.js';
import { requestFor } from './request.js';
import { MAX_IN_FLIGHT, Scheduler } from './scheduler.js';
import type { StreamSettings } from './stream-settings.js';
import { TileTree } from './tile-tree.js';
import { type Occluders, VisibleLeaves } from './visible-leaves.js';

/** Budgets are for a frame of this many milliseconds. A slower frame gets those of up to `MAX_FRAMES`. */
const FRAME_TIME = 1000 / 60;
const MAX_FRAMES = 8;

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
 * Turns views and edits into requests for the `Scheduler`. Apart from `fillHoles`, the methods that a frame calls only
 * take notes: the work follows in a microtask, after the frame has been handed to the GPU.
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
  private readonly pvsRequests: PvsRequests;
  private readonly prefetcher: Prefetcher;
  private readonly remesher: Remesher;
  private readonly stops: (() => void)[];
  /** The views that have had holes since the last step. */
  private readonly holes = new Set<Demand>();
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
    const onError = (error: unknown): void => host.onError(error);
    const cells = (this.cells = new Cells(level));
    this.tiles = new TileTree(level, cells, settings);
    this.graph = new LeafGraph(level);
    this.doors = new DrawnDoors(level, {
      now: () => host.now(),
      isNear: (door) => this.touchesResident(door),
      loadBehind: (door) => this.loadBehind(door)?.catch(onError),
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
      onError,
      wake: () => this.wake(),
    }));
    const pvsRequests = (this.pvsRequests = new PvsRequests(this.graph, () => this.replan(), onError));
    this.prefetcher = new Prefetcher({
      level,
      settings,
      cells,
      tiles: this.tiles,
      graph: this.graph,
      pvsRequests,
      scheduler,
      isOpen: this.doors.isOpen,
      demands: () => host.demands(),
      isWaiting: () => this.waits > 0,
    });
    this.remesher = new Remesher({
      level,
      cells,
      scheduler,
      workers,
      occluders,
      meshes,
      signal,
      loadRevealed: () => this.loadRevealed().catch(onError),
      onEdited: (cell) => this.emit('edit', cell),
    });
    this.meshStyle = meshStyleOf(settings);
    this.maxHeight = settings.maxHeight;
    this.stops = [
      level.on('change', ({ box, voxels }) => {
        if (voxels) this.remesher.markEdited(box);
        else this.remesher.markRelit(box);
        this.tiles.markEdited(box);
        if (voxels) this.prefetcher.replan();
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

  beginFrame(): void {
    const now = this.host.now();
    const frames = Math.min(Math.max(1, Math.round((now - this.frameAt) / FRAME_TIME)), MAX_FRAMES);
    this.frameAt = now;
    this.prefetchTime = frames * this.settings.prefetchTime;
    this.scheduler.beginFrame(frames);
    this.followSettings();
    if (this.scheduler.hasWork || this.remesher.hasWork || this.prefetcher.hasWork) this.wake();
  }

  /** The periodic check: it plans what is to be resident, evicts the rest, and retries what has failed. */
  check(): void {
    this.pvsRequests.retry();
    this.hasRemeshFailed = false;
    this.prefetcher.replan({ evict: true });
    this.wake();
  }

  /** Uploads at once the cells that a view lacks and that are already meshed, and culls it again behind their walls. */
  fillHoles(demand: Demand): void {
    const { visible, missingLeaves } = demand;
    if (missingLeaves.length > 0 && this.scheduler.uploadLeaves(new Set(missingLeaves)))
      visible.cull(visible.views, visible.mode, false);
  }

  /** Notes the holes in a view, and plans ahead of the next check if its eye has outrun the last plan. */
  serve(demand: Demand): void {
    if (this.prefetcher.isOutrun(demand)) this.replan();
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
      this.prefetcher.hurry();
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
    const { level, graph, tiles, scheduler, prefetcher, settings, host } = this;
    const createDemand = (): Demand => {
      const visible = new VisibleLeaves(this.drawnOccluders);
      visible.maxHeight = settings.maxHeight;
      return this.demandOf(visible);
    };
    return { level, graph, tiles, scheduler, prefetcher, settings, createDemand, signal: host.signal };
  }

  private followDoors(doors: readonly Door[]): void {
    for (const door of doors) this.drawnOccluders.updateDoor(door);
    this.prefetcher.replan();
  }

  private followSettings(): void {
    const style = meshStyleOf(this.settings);
    if (style !== this.meshStyle) this.remesher.markAll();
    this.meshStyle = style;
    if (this.maxHeight !== this.settings.maxHeight) this.remesher.markBetween(this.maxHeight, this.settings.maxHeight);
    this.maxHeight = this.settings.maxHeight;
  }

  private replan(): void {
    this.prefetcher.replan();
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
    if (prefetchTime > 0) this.prefetcher.advance(() => host.now() < deadline);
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
    const known = [...this.holes].filter((demand) => !this.pvsRequests.request(demand.lackingPvs(this.level)));
    this.holes.clear();
    const requests = known.map((demand) => requestFor(demand.missingCells(), demand.byteLimit(this.settings)));
    this.scheduler.replace('visible', requests);
  }

  /** Loads what the eyes may see through a door that is about to open. Returns undefined if it is all there. */
  private loadBehind(door: Door): Promise<unknown> | undefined {
    const load = async (missing: Cell[]): Promise<unknown> => {
      const awaited = firstCosting(missing, TURNING_LOADS);
      await loadCells(this.readyContext, awaited, this.settings.memoryBudget);
      return this.host.loadContent(awaited.map(({ leaf }) => leaf));
    };
    const missing = this.prefetcher.cellsBehind(door);
    if (!Array.isArray(missing)) return missing.then(load);
    return missing.length > 0 ? load(missing) : undefined;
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
