import type { Hold } from '../../level/chunk-cache.js';
import type { Level } from '../../level/level.js';
import { type Box, boxVolume, unionBox } from '../../voxels/box.js';
import { chunkBox, chunkKeysIn } from '../../voxels/chunk-store.js';

/** The voxels of this many loads are kept, so that something that moves need not wait in every frame. */
const KEPT_HOLDS = 16;

/** Runs a task for an item once the voxels in its box are loaded, and at once if they already are. */
export class VoxelTasks<Item> {
  private readonly waiting = new Map<Item, Promise<void>>();
  private readonly holds: Hold[] = [];
  private isDisposed = false;

  constructor(
    private readonly level: Level,
    private readonly boxOf: (item: Item) => Box,
    private readonly task: (item: Item) => void,
  ) {}

  run(item: Item): void {
    if (this.isDisposed || this.waiting.has(item)) return;
    const box = this.boxOf(item);
    const isLoaded = (key: number): boolean => this.level.isLoaded(...chunkBox(key).min);
    if (chunkKeysIn(box).every(isLoaded)) this.task(item);
    else this.waiting.set(item, this.runLater(item, box));
  }

  /** Returns a promise while an item's task is waiting. */
  pending(item: Item): Promise<void> | undefined {
    return this.waiting.get(item);
  }

  dispose(): void {
    this.isDisposed = true;
    for (const hold of this.holds.splice(0)) hold.release();
  }

  private async runLater(item: Item, box: Box): Promise<void> {
    const hold = this.level.hold(box);
    // The level reports chunks that fail. They read as open, sunlit air, which leaves a lamp on and a prop visible.
    await hold.ready.catch(() => {});
    this.waiting.delete(item);
    if (this.isDisposed) return hold.release();
    const hasMovedOut = boxVolume(unionBox(box, this.boxOf(item))) > boxVolume(box);
    if (hasMovedOut) this.run(item);
    else this.task(item);
    if (this.holds.push(hold) > KEPT_HOLDS) this.holds.shift()?.release();
    await this.pending(item);
  }
}
