import { Relighter } from '../../light/relighter.js';
import { sleep } from '../../pack/retry.js';
import { type Box, unionBox } from '../../voxels/box.js';
import { chunkBox, chunkKeyAt } from '../../voxels/chunk-store.js';
import { nextTask } from '../../workers/platform.js';
import type { Hold } from '../chunk-cache.js';
import type { LevelState } from '../level-state.js';
import { SLICE_MS } from '../time-slicer.js';

/** If `step` has not been called for this long, no game loop is driving the light, and it goes on by itself. */
const UNDRIVEN_MS = 100;

/** The clock is read after this many steps, which is often enough to stop soon after a time slice ends. */
const STEPS_PER_CHECK = 256;

/** Spreads and withdraws light after edits, loading the chunks that it runs into. */
export class Lighting {
  /** For each chunk, the box around all that has changed since the light last settled. A save resumes from these. */
  readonly unlit = new Map<number, Box>();
  private readonly state: LevelState;
  private readonly signal: AbortSignal;
  private readonly onLight: (box: Box) => void;
  private relighter?: Relighter;
  private readonly holds = new Map<number, Hold>();
  /** The chunks that the relighter is waiting for. */
  private readonly awaited = new Set<number>();
  private lastDriven = -Infinity;

  constructor(state: LevelState, signal: AbortSignal, onLight: Lighting['onLight']) {
    this.state = state;
    this.signal = signal;
    this.onLight = onLight;
  }

  get settled(): boolean {
    return this.relighter?.settled ?? true;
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
    if (!this.settled) this.advance(budget);
  }

  /** Waits for chunks or for the game loop, or else does a slice of the work. */
  async work(): Promise<void> {
    await this.loadAwaited();
    const undrivenIn = this.lastDriven + UNDRIVEN_MS - performance.now();
    if (undrivenIn > 0) return sleep(Math.min(undrivenIn, UNDRIVEN_MS / 8), this.signal);
    await nextTask();
    this.signal.throwIfAborted();
    const end = performance.now() + SLICE_MS;
    while (!this.settled && this.awaited.size === 0 && performance.now() < end) this.advance(STEPS_PER_CHECK);
  }

  private advance(budget: number): void {
    const boxes = this.relighter!.step(budget);
    for (const box of boxes) {
      this.note(box);
      this.state.chunks.markEdited(chunkKeyAt(...box.min));
    }
    // Listeners may release chunks, so they are called only once every relit chunk is marked.
    for (const box of boxes) this.onLight(box);
    if (!this.settled) return;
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
