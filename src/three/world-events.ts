import type { Camera, Object3D, Object3DEventMap } from 'three';
import { Emitter } from '../level/emitter.js';
import { nextTask } from '../workers/platform.js';
import { hasEventListeners } from './adapter/renderers.js';

/** What the listeners of `world.on` are given. */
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

/** What the listeners of `world.addEventListener` are given, besides three's `type` and `target`. */
export type WorldEventMap = Object3DEventMap & Omit<WorldEvents, 'error'> & { error: { error: Error } };

const PLAIN_EVENTS = ['leafenter', 'leafleave', 'leafload', 'leafunload', 'viewenter', 'viewleave'] as const;

export class WorldEmitter extends Emitter<WorldEvents> {
  private readonly reported = new WeakSet<Error>();
  /** The errors that have occurred while the world loads, when nobody can be listening yet. */
  private held: Error[] | undefined = [];
  private target: Object3D<WorldEventMap> | undefined;

  /** Also dispatches each event on a three.js object. */
  forwardTo(target: Object3D<WorldEventMap>): void {
    this.target = target;
    for (const type of PLAIN_EVENTS) this.on(type, (event) => target.dispatchEvent({ type, ...event }));
  }

  /** The world's materials report here and can outlive it, so this lets go of the world too. */
  override clear(): void {
    super.clear();
    this.target = undefined;
  }

  /** Reports the held errors, as soon as the caller of `load` has had time to add a listener. */
  release(): void {
    const errors = this.held ?? [];
    this.held = undefined;
    if (errors.length > 0) void nextTask().then(() => errors.forEach((error) => this.report(error)));
  }

  /** Reports each error once, however many loads it has failed. With no listener, it goes to the console. */
  report(thrown: unknown): void {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    if (this.held) return void this.held.push(error);
    if (this.reported.has(error)) return;
    this.reported.add(error);
    const { target } = this;
    if (!this.hasListeners('error') && !(target && hasEventListeners(target, 'error')))
      console.warn(`voxleaf: ${error.message}`);
    this.emit('error', error);
    queueMicrotask(() => target?.dispatchEvent({ type: 'error', error }));
  }
}
