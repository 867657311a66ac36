import type { LeafTree } from '../leaves/leaf-tree.js';
import type { Passes, Viewer } from './passes.js';
import type { WorldEmitter } from './world-events.js';

/** The periodic check of which leaf each camera is in. */
export class LeafCheck {
  private checkedAt = -Infinity;

  constructor(
    private readonly tree: LeafTree,
    private readonly passes: Passes,
    private readonly events: WorldEmitter,
  ) {}

  /** Has the next update check, whenever it comes. */
  hasten(): void {
    this.checkedAt = -Infinity;
  }

  /** Checks if it is time to, and returns whether it was. A new camera is placed at once. */
  run(now: number, interval: number): boolean {
    const due = now - this.checkedAt >= interval;
    if (due) {
      this.checkedAt = now;
      for (const viewer of this.passes.retire()) this.move(viewer, undefined);
    }
    for (const viewer of this.passes.viewers) {
      const { eye } = viewer;
      if (due || viewer.leaf === undefined) this.move(viewer, this.tree.leafAt(eye[0], eye[1], eye[2]));
    }
    return due;
  }

  private move(viewer: Viewer, leaf: number | undefined): void {
    const { camera, leaf: left } = viewer;
    if (leaf === left) return;
    viewer.leaf = leaf;
    if (left !== undefined) this.events.emit('leafleave', { leaf: left, camera });
    if (leaf !== undefined) this.events.emit('leafenter', { leaf, camera });
  }
}
