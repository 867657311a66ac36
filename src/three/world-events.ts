import type { Camera, Object3D } from 'three';
import { Emitter } from '../level/emitter.js';
import { nextTask } from '../workers/platform.js';

export interface WorldEvents {
  /** A check found a camera in another leaf. */
  leafenter: { leaf: number; camera: Camera };
  leafleave: { leaf: number; camera: Camera };
  leafload: { leaf: number };
  leafunload: { leaf: number };
  /** An object given to `addObject` came into the view of some camera, or went out of the view of all. */
  viewenter: { object: Object3D };
  viewleave: { object: Object3D };
  /** Something could not be loaded or saved. The world goes on, and tries again while it is still wanted. */
  error: Error;
}

export class WorldEmitter extends Emitter<WorldEvents> {
  private readonly reported = new WeakSet<Error>();
  /** Errors met while the world loads, when nobody can be listening yet. */
  private held: Error[] | undefined = [];

  /** Once the world has loaded: tells of the errors so far, as soon as the caller has had time to listen. */
  release(earlier: Error[]): void {
    const errors = [...earlier, ...(this.held ?? [])];
    this.held = undefined;
    if (errors.length > 0) void nextTask().then(() => errors.forEach((error) => this.report(error)));
  }

  /** Tells of each error once, however many loads it has failed. With no listener it goes to the console. */
  report(thrown: unknown): void {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    if (this.held) return void this.held.push(error);
    if (this.reported.has(error)) return;
    this.reported.add(error);
    if (this.hasListeners('error')) this.emit('error', error);
    else console.warn(`voxleaf: ${error.message}`);
  }
}
