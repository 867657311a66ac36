import type { Level } from '../../level/level.js';
import type { Box } from '../../voxels/box.js';
import { chunkBox, chunkKeysIn } from '../../voxels/chunk-store.js';

/** Runs a task for a numbered item once the voxels in its box are loaded: at once if they are, as they usually are. */
export class LoadedTasks {
  private readonly waiting = new Map<number, Promise<void>>();
  private disposed = false;

  constructor(
    private readonly level: Level,
    private readonly boxOf: (item: number) => Box,
    private readonly task: (item: number) => void,
  ) {}

  run(item: number): void {
    if (this.waiting.has(item)) return;
    const box = this.boxOf(item);
    const isLoaded = (key: number): boolean => this.level.isLoaded(...chunkBox(key).min);
    if (chunkKeysIn(box).every(isLoaded)) this.task(item);
    else this.waiting.set(item, this.runLater(item, box));
  }

  done(item: number): Promise<void> {
    return this.waiting.get(item) ?? Promise.resolve();
  }

  allDone(): Promise<unknown> {
    return Promise.all(this.waiting.values());
  }

  dispose(): void {
    this.disposed = true;
  }

  private async runLater(item: number, box: Box): Promise<void> {
    const hold = this.level.hold(box);
    // The level reports chunks that fail. They read as open, sunlit air, which leaves a lamp on and a prop visible.
    await hold.ready.catch(() => {});
    this.waiting.delete(item);
    if (!this.disposed) this.task(item);
    hold.release();
  }
}
