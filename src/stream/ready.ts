// These functions load what a promise waits for, such as `world.ready`, as fast as they can and without frames.
import type { Level } from '../level/level.js';
import type { Progress } from '../pack/pack-reader.js';
import { type Cell, firstCosting } from './cell.js';
import type { Cells } from './cells.js';
import type { Demand } from './demand.js';
import { requestFor } from './request.js';
import { MAX_IN_FLIGHT, type Scheduler } from './scheduler.js';
import type { StreamSettings } from './stream-settings.js';
import { type PrefetchOrigin, WorkingSet, reachableLeaves } from './working-set.js';

/** The most loads that are awaited around an eye: of what turning can show, and of what moving can show. */
const TURNING_LOADS = 2048;
const MOVING_LOADS = 512;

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
  readonly cells: Cells;
  readonly scheduler: Scheduler;
  readonly settings: StreamSettings;
  readonly signal: AbortSignal;
  /** Adds to the counts of the progress. */
  count?(loaded: number, total: number): void;
}

/**
 * Loads what an eye may see in its first moments, and resolves with the leaves that it may see without moving. The rest
 * of a wide view streams in afterwards.
 */
export async function loadAround(context: ReadyContext, origin: PrefetchOrigin): Promise<Set<number>> {
  const { level, cells, settings } = context;
  // Only the PVS of the nearest leaves tells whether the outside is within reach, so this takes two rounds.
  for (let round = 0; round < 2; round++) await loadPvs(level, reachableLeaves(level, origin));
  const nearest = (reach: number): Cell[] => {
    const workingSet = new WorkingSet(level, cells);
    Array.from(workingSet.add({ ...origin, reach }));
    return workingSet.nearestFirst();
  };
  const turning = new Set(firstCosting(nearest(0), TURNING_LOADS));
  const moving = nearest(origin.reach).filter((cell) => !turning.has(cell));
  await loadCells(context, [...turning, ...firstCosting(moving, MOVING_LOADS)], settings.memoryBudget);
  return new Set(Array.from(turning, ({ leaf }) => leaf));
}

/** Loads until a view has no holes. What has not loaded hides nothing, so `cull` narrows the view after each wave. */
export async function loadVisible(context: ReadyContext, demand: Demand, cull: () => void): Promise<void> {
  const { level, scheduler, settings } = context;
  cull();
  const lacking = demand.lackingPvs(level);
  if (lacking.length > 0) await loadPvs(level, lacking).then(cull);
  for (; demand.missingLeaves.length > 0 && scheduler.bytes < demand.byteLimit(settings); cull())
    await loadCells(context, firstCosting(demand.missingCells(), MAX_IN_FLIGHT), demand.byteLimit(settings));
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

const loadPvs = (level: Level, leaves: number[]): Promise<unknown> =>
  Promise.all(leaves.filter((leaf) => !level.peekRow(leaf)).map((leaf) => level.loadRow(leaf)));

function loadCells(context: ReadyContext, cells: Cell[], byteLimit: number): Promise<void> {
  const request = requestFor(cells, byteLimit);
  const chunks = new Set([...request.cells].flatMap((cell) => cell.chunks));
  context.level.fetcher?.prefetch([...chunks].slice(0, MAX_PREFETCHED_CHUNKS));
  context.count?.(0, request.cells.size);
  const onDone = ({ isResident }: Cell): void => context.count?.(Number(isResident), -Number(!isResident));
  return context.scheduler.wait({ ...request, onDone }, context.signal);
}
