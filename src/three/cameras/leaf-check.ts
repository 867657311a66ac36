import type { Camera } from 'three';
import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { WorldEmitter } from '../world-events.js';
import type { CameraRegistry } from './camera-registry.js';

/** The periodic check of which leaf each player's camera is in. */
export class LeafCheck {
  private readonly leaves = new Map<Camera, number>();
  private checkedAt = -Infinity;

  constructor(
    private readonly tree: LeafTree,
    private readonly cameras: CameraRegistry,
    private readonly events: WorldEmitter,
  ) {}

  /** Returns the leaf in which the last check found a camera. */
  leafOf(camera: Camera): number | undefined {
    return this.leaves.get(camera);
  }

  /** Makes the next call of `run` check, however soon it comes. */
  reset(): void {
    this.checkedAt = -Infinity;
  }

  /** Checks if it is time to, and returns whether it was. A new camera is placed at once. */
  run(now: number, interval: number): boolean {
    const { cameras, leaves } = this;
    const isDue = now - this.checkedAt >= interval;
    if (isDue) {
      this.checkedAt = now;
      cameras.retire();
      for (const camera of leaves.keys())
        if (!cameras.players.some((player) => player.camera === camera)) this.move(camera, undefined);
    }
    for (const { camera, eye } of cameras.players)
      if (isDue || !leaves.has(camera)) this.move(camera, this.tree.leafAt(eye[0], eye[1], eye[2]));
    return isDue;
  }

  private move(camera: Camera, leaf: number | undefined): void {
    const left = this.leaves.get(camera);
    if (leaf === left) return;
    if (leaf === undefined) this.leaves.delete(camera);
    else this.leaves.set(camera, leaf);
    if (left !== undefined) this.events.emit('leafleave', { leaf: left, camera });
    if (leaf !== undefined) this.events.emit('leafenter', { leaf, camera });
  }
}
