// These functions load what a promise waits for, such as `world.ready`, as fast as they can and without frames.
import type { Level } from '../level/level.js';
import type { Progress } from '../pack/pack-reader.js';
import { View } from '../visibility/view.js';
import { AXES, type Vec3 } from '../voxels/box.js';
import { type Cell, firstCosting } from './cell.js';
import type { Demand } from './demand.js';
import type { LeafGraph } from './leaf-graph.js';
import type { Prefetcher } from './prefetcher.js';
import { requestFor } from './request.js';
import { MAX_IN_FLIGHT, type Scheduler } from './scheduler.js';
import type { StreamSettings } from './stream-settings.js';
import type { TileTest, TileTree } from './tile-tree.js';

/** The most loads that are awaited of what turning can show. The rest of a wide view streams in afterwards. */
export const TURNING_LOADS = 2048;

/** Behind the camera, errors of up to this many times `pixelError` are not waited for. */
const TURNING_ERROR = 4;

/** Prefetching needs a few frames to get going, so what an eye sees after these milliseconds at full speed is awaited. */
const FIRST_STEPS = [100, 200];

/** The first wave has this many loads, and each later one twice as many as the one before, up to `MAX_IN_FLIGHT`. */
const FIRST_WAVE = 32;

/** This is about as many chunks as the fetch worker caches. */
const MAX_PREFETCHED_CHUNKS = 256;

export interface ReadyOptions {
  signal?: AbortSignal;
  /** Counts leaves. `total` can grow, since what must load depends on what has loaded. */
  onProgress?: (progress: Progress) => void;
}

/** What the loads of one promise share. */
export interface ReadyContext {
  readonly level: Level;
  readonly graph: LeafGraph;
  readonly tiles: TileTree;
  readonly scheduler: Scheduler;
  readonly prefetcher: Prefetcher;
  readonly settings: StreamSettings;
  readonly signal: AbortSignal;
  createDemand(): Demand;
  /** Adds to the counts of the progress. */
  count?(loaded: number, total: number): void;
}

/** Loads what an eye sees by turning on the spot, and resolves with those leaves. */
export async function loadAround(context: ReadyContext, eye: Vec3, range: number): Promise<number[]> {
  const view = viewFrom(eye, range);
  const demand = context.createDemand();
  const { visible } = demand;
  await loadDetail(context, [view], (_, error) => error > TURNING_ERROR);
  await loadVisible(context, demand, () => context.tiles.choose(visible.cull([view], 'full').views), TURNING_LOADS);
  return Array.from(visible.leaves.subarray(0, visible.count));
}

/**
 * Loads what an eye sees after its first steps along each axis, unless prefetching is already at work there. What it
 * sees from where it stands must be resident.
 */
export async function loadFirstSteps(context: ReadyContext, eye: Vec3, range: number): Promise<void> {
  if (context.prefetcher.covers(eye)) return;
  const demand = context.createDemand();
  const { visible } = demand;
  const own = viewFrom(eye, range);
  if (visible.cull([own], 'full').insideWall) return;
  const lengths = FIRST_STEPS.flatMap((ms) => [-ms, ms]).map((ms) => (context.settings.speed * ms) / 1000);
  const places = lengths.flatMap((length) => AXES.map((axis) => eye.with(axis, eye[axis] + length) as Vec3));
  const views = places
    .filter((place) => visible.sees({ min: place, max: place }))
    .map((place) => viewFrom(place, range))
    .filter((view) => !visible.cull([view], 'full').insideWall);
  await loadVisible(context, demand, () => visible.cull([own, ...views], 'full'), MAX_IN_FLIGHT);
}

function viewFrom(eye: Vec3, range: number): View {
  const view = new View();
  view.setPoint(...eye, range);
  return view;
}

/** Refines those tiles that are accepted until they are fine enough for some views, or the memory budget is spent. */
export function loadDetail(context: ReadyContext, views: readonly View[], accepts: TileTest): Promise<void> {
  const parts = [...context.tiles.partsFor(views, 0, accepts)].sort((a, b) => b[1] - a[1] || 0);
  return loadCells(
    context,
    parts.map(([cell]) => cell),
    context.settings.memoryBudget,
  );
}

/** Loads until a view has no holes. What has not loaded hides nothing, so `cull` narrows the view after each wave. */
export async function loadVisible(
  context: ReadyContext,
  demand: Demand,
  cull: () => void,
  maxLoads = Infinity,
): Promise<void> {
  const { level, graph, scheduler, settings } = context;
  cull();
  const lacking = demand.lackingPvs(level);
  if (lacking.length > 0) await Promise.all(lacking.map((leaf) => graph.load(leaf))).then(cull);
  const isDone = (): boolean => demand.missingLeaves.length === 0 || scheduler.bytes >= demand.byteLimit(settings);
  for (let wave = FIRST_WAVE, loads = 0; loads < maxLoads && !isDone(); wave = Math.min(2 * wave, MAX_IN_FLIGHT)) {
    await loadCells(context, firstCosting(demand.missingCells(), wave), demand.byteLimit(settings));
    loads += wave;
    cull();
  }
}

/** Stops waiting for a task as soon as a signal aborts. */
export function abortable<Result>(task: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void task.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

export function loadCells(context: ReadyContext, cells: Cell[], byteLimit: number): Promise<void> {
  const request = requestFor(cells, byteLimit);
  const chunks = new Set([...request.cells].flatMap((cell) => cell.chunks));
  context.level.fetcher?.prefetch([...chunks].slice(0, MAX_PREFETCHED_CHUNKS));
  context.count?.(0, request.cells.size);
  const onDone = ({ isResident }: Cell): void => context.count?.(Number(isResident), -Number(!isResident));
  return context.scheduler.wait({ ...request, onDone }, context.signal);
}
