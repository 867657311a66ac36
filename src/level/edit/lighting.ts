import { FULL_SKY, MAX_LIGHT } from '../../light/light-value.js';
import { Relighter } from '../../light/relighter.js';
import { sleep } from '../../pack/retry.js';
import { type Box, growBox, unionBox } from '../../voxels/box.js';
import { type Chunk, chunkBox, chunkKeyAt, chunkKeysIn } from '../../voxels/chunk-store.js';
import { nextTask } from '../../workers/platform.js';
import type { Hold } from '../chunk-cache.js';
import type { LevelState } from '../level-state.js';
import { SLICE_MS } from '../time-slicer.js';
import type { RepairThread } from './repair-thread.js';

/** If `step` has not been called for this long, no game loop is driving the light, and it goes on by itself. */
const UNDRIVEN_MS = 100;

/** The clock is read after this many steps, which is often enough to stop soon after a time slice ends. */
const STEPS_PER_CHECK = 256;

/** Baking the light anew costs about as much as relighting this many voxels, and this many more for each chunk. */
const BAKE_COST = 50_000;
const BAKE_COST_PER_CHUNK = 500;

interface LightingHooks {
  signal: AbortSignal;
  onLight: (box: Box) => void;
  /** Runs a task during which no voxel changes. */
  betweenEdits: (task: () => Promise<void>) => Promise<void>;
}

/**
 * Updates the light after edits, voxel by voxel, loading the chunks that it runs into. Once that has cost as much as
 * baking the light around those edits would, the worker bakes it instead.
 */
export class Lighting {
  /** For each chunk, the box around all that has changed since the light last settled. A save resumes from these. */
  readonly unlit = new Map<number, Box>();
  private relighter?: Relighter;
  private readonly holds = new Map<number, Hold>();
  /** The chunks that the relighter is waiting for. */
  private readonly awaited = new Set<number>();
  private lastDriven = -Infinity;
  /** The relighter has been given up, and the light is waiting to be baked. */
  private needsBake = false;

  constructor(
    private readonly state: LevelState,
    private readonly thread: RepairThread,
    private readonly hooks: LightingHooks,
  ) {}

  get isDone(): boolean {
    return this.unlit.size === 0;
  }

  /** Queues a box, which lies in one chunk, after its voxels have been written. */
  changed(box: Box): void {
    const { chunks, materials, bounds } = this.state;
    const request = (key: number): boolean => this.request(key);
    this.relighter ??= new Relighter({ voxels: chunks.voxels, light: chunks.light, materials, bounds, request });
    this.relighter.changed(box);
    this.note(box);
  }

  /** Does one frame's work for a game loop. */
  step(budget: number): void {
    this.lastDriven = performance.now();
    this.advance(budget);
  }

  /** Bakes the light, waits for chunks or for the game loop, or else does a slice of the work. */
  async work(): Promise<void> {
    const { signal, betweenEdits } = this.hooks;
    if (this.needsBake) return betweenEdits(() => this.bake());
    await this.loadAwaited();
    const undrivenIn = this.lastDriven + UNDRIVEN_MS - performance.now();
    if (undrivenIn > 0) return sleep(Math.min(undrivenIn, UNDRIVEN_MS / 8), signal);
    await nextTask();
    signal.throwIfAborted();
    const end = performance.now() + SLICE_MS;
    while (this.advance(STEPS_PER_CHECK) && this.awaited.size === 0 && performance.now() < end);
  }

  /** Returns whether the relighter had work to do. */
  private advance(budget: number): boolean {
    const { relighter, unlit } = this;
    if (!relighter) return false;
    this.needsBake ||= relighter.work > BAKE_COST + BAKE_COST_PER_CHUNK * unlit.size;
    if (this.needsBake) return false;
    this.report(relighter.step(budget));
    if (relighter.settled) this.finish();
    return true;
  }

  /** Light travels less than a chunk sideways, but shade falls any distance, so whole columns of chunks are baked. */
  private async bake(): Promise<void> {
    const { chunks } = this.state;
    const columns = columnsNear(this.unlit.values());
    const sources = columnsNear(columns).flatMap((column) => chunks.directory.keysIn(column));
    const light = await this.thread.run((worker) => worker.bakeLight(sources, columns));
    const keys = new Set([...light.keys(), ...columns.flatMap((column) => chunks.directory.keysIn(column))]);
    const replace = (key: number): void => {
      if (!isSameLight(chunks.light.chunks.get(key), light.get(key))) {
        chunks.replaceLight(key, light.get(key));
        this.report([chunkBox(key)]);
      }
    };
    const updates = Array.from(keys, (key) =>
      chunks.with([chunkBox(key)], () => chunks.slicer.run(() => replace(key))),
    );
    // No edit may follow while a chunk is still waiting for its light, even if another has failed to load.
    await Promise.allSettled(updates);
    await Promise.all(updates);
    this.finish();
  }

  private report(boxes: Box[]): void {
    for (const box of boxes) {
      this.note(box);
      this.state.chunks.markEdited(chunkKeyAt(...box.min));
    }
    // Listeners may release chunks, so they are called only once every relit chunk is marked.
    for (const box of boxes) this.hooks.onLight(box);
  }

  private finish(): void {
    this.relighter = undefined;
    this.needsBake = false;
    this.unlit.clear();
    for (const hold of this.holds.values()) hold.release();
    this.holds.clear();
    this.awaited.clear();
  }

  private note(box: Box): void {
    const key = chunkKeyAt(...box.min);
    this.unlit.set(key, unionBox(box, this.unlit.get(key) ?? box));
  }

  private request(key: number): boolean {
    const { chunks } = this.state;
    if (chunks.directory.has(key) && !this.holds.has(key)) this.holds.set(key, chunks.hold(chunkBox(key)));
    if (chunks.isLoaded(key)) return true;
    this.awaited.add(key);
    return false;
  }

  private async loadAwaited(): Promise<void> {
    const keys = [...this.awaited];
    // This takes new holds, so that a load that has failed before is tried again.
    await this.state.chunks.with(keys.map(chunkBox), () => {});
    for (const key of keys) this.awaited.delete(key);
  }
}

/** The endless columns of chunks that light can reach from any of the boxes. */
function columnsNear(boxes: Iterable<Box>): Box[] {
  const keys = new Set<number>();
  for (const box of boxes) {
    const { min, max } = growBox(box, MAX_LIGHT);
    for (const key of chunkKeysIn({ min: [min[0], 0, min[2]], max: [max[0], 1, max[2]] })) keys.add(key);
  }
  return [...keys].map(chunkBox).map(({ min, max }) => ({
    min: [min[0], -Infinity, min[2]],
    max: [max[0], Infinity, max[2]],
  }));
}

const isSameLight = (a: Chunk | undefined, b: Chunk | undefined): boolean =>
  (a ?? b)?.every((_, at) => (a?.[at] ?? FULL_SKY) === (b?.[at] ?? FULL_SKY)) ?? true;
