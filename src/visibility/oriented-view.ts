import { AXES_OF_ROLES, U, V, W } from '../voxels/axis-roles.js';
import type { Rays } from './rays.js';
import { NEAR_PLANE, type View } from './view.js';

/** A view that starts farther out than this is not swept, which keeps every coordinate within 32 bits. */
const MAX_COORDINATE = 2 ** 27;
const MAX_SLAB = 2 ** 29;
/** The eye is rounded to this fraction of a voxel, so that one which is meant to be on a border is exactly on it. */
const SNAP = 2 ** 20;
/** Widens the frustum by more than rounding can have narrowed it. */
const MARGIN = 1e-9;

/** A view as the eye sweep needs it, in the coordinates of one orientation at a time. See `Rays`. */
export class OrientedView {
  /** No ray goes past this slab, unless `isEndless`. */
  lastSlab = 0;
  isEndless = false;
  /** The child of an octree node that the rays reach first. */
  nearestOctant = 0;
  private view!: View;
  private orientation = 0;
  private size = 0.5;
  /** The eye along the world's axes, measured from the base, and then along the roles. */
  private readonly fromBase = new Float64Array(3);
  private readonly eye = new Float64Array(3);
  private readonly drift = new Float64Array(2);
  /** For the four sides and the near plane: a ray (s, r) is inside where `a × s + b × r + c` is not negative. */
  private readonly planes = new Float64Array(15);
  /** How fast parallel rays move away from the near plane, for each slab. */
  private departure = 0.5;
  /** How far the eye is behind the near plane. */
  private nearDistance = 0.5;

  /** Sets `base` to the corner of the brick that holds the eye. Returns false if the view is too far out to sweep. */
  take(view: View, base: Int32Array): boolean {
    const { corners, eye } = view;
    this.view = view;
    this.size = 0;
    for (let at = 0; view.orthographic && at < 12; at++)
      this.size = Math.max(this.size, Math.abs(corners[at] - eye[at % 3]));
    this.nearDistance = -view.farthest(NEAR_PLANE, eye[0], eye[1], eye[2], eye[0], eye[1], eye[2]);
    for (let axis = 0; axis < 3; axis++) {
      if (!(Math.abs(eye[axis]) + this.size < MAX_COORDINATE)) return false;
      base[axis] = Math.floor(eye[axis]) & -32;
      this.fromBase[axis] = Math.round((eye[axis] - base[axis]) * SNAP) / SNAP;
    }
    return true;
  }

  /** Turns to an orientation, and sets `bounds` to the view's rays in it. Returns whether there are any. */
  orient(orientation: number, bounds: Float64Array): boolean {
    const { view, planes, eye } = this;
    const axes = AXES_OF_ROLES[orientation >> 3];
    this.orientation = orientation;
    this.nearestOctant = 0;
    for (let role = 0; role < 3; role++) {
      const sign = this.sign(role);
      eye[role] = sign * this.fromBase[axes[role]] + 0;
      for (let plane = 0; plane < 5; plane++) planes[3 * plane + role] = sign * view.planes[4 * plane + axes[role]];
      if (sign < 0) this.nearestOctant |= 1 << axes[role];
    }
    if (!view.orthographic) {
      bounds[0] = bounds[1] = this.drift[U] = this.drift[V] = 0;
      bounds[2] = bounds[3] = 1;
    } else if (!this.aimParallel(bounds)) return false;
    const start = view.orthographic ? this.nearPlaneSlab(bounds, true) : eye[W];
    const last = Math.floor(start + Math.min(view.range, view.depth)) + 2;
    this.isEndless = !(last < MAX_SLAB);
    this.lastSlab = (this.isEndless ? MAX_SLAB : last) | 0;
    return this.clip(bounds) && this.clip(bounds) && this.clip(bounds);
  }

  describe(rays: Rays): Rays {
    rays.orientation = this.orientation;
    rays.spread = this.view.orthographic ? 0 : 1;
    rays.size = this.size;
    rays.eye.set(this.eye);
    rays.drift.set(this.drift);
    return rays;
  }

  /** Narrows a beam towards the sides of the frustum, and returns whether any of it may be inside them. */
  clip(bounds: Float64Array): boolean {
    const { planes } = this;
    for (let at = 0; at < 12; at += 3) {
      const a = planes[at];
      const b = planes[at + 1];
      const room = a * bounds[a > 0 ? 2 : 0] + b * bounds[b > 0 ? 3 : 1] + planes[at + 2] + MARGIN;
      if (room < 0) return false;
      // From the corner that is farthest inside, a ray can move only so far before it has used up the room.
      for (let role = U; role <= V; role++) {
        const factor = planes[at + role];
        if (Math.abs(factor) * (bounds[role + 2] - bounds[role]) <= room) continue;
        if (factor > 0) bounds[role] = bounds[role + 2] - room / factor;
        else bounds[role + 2] = bounds[role] - room / factor;
      }
    }
    return true;
  }

  /** The first or the last slab in which a beam's rays cross the near plane. It is `MAX_SLAB` if they never do. */
  nearPlaneSlab(bounds: Float64Array, last: boolean): number {
    const { planes, nearDistance } = this;
    const a = planes[3 * NEAR_PLANE];
    const b = planes[3 * NEAR_PLANE + 1];
    const sideways = a * bounds[a > 0 === last ? 0 : 2] + b * bounds[b > 0 === last ? 1 : 3];
    const approach = sideways + planes[3 * NEAR_PLANE + 2];
    let depth = 0;
    if (this.view.orthographic) depth = -sideways / this.departure + (last ? 1e-5 : -1e-5);
    else if (nearDistance > 0) depth = approach > 0 ? (nearDistance / approach) * (last ? 1.00001 : 0.99999) : Infinity;
    const slab = Math.floor(this.eye[W] + depth);
    return Math.min(Math.max(slab, -MAX_SLAB), MAX_SLAB) | 0;
  }

  private sign(role: number): number {
    return (this.orientation >> role) & 1 ? -1 : 1;
  }

  private aimParallel(bounds: Float64Array): boolean {
    const { view, planes, drift } = this;
    const { corners, direction, eye } = view;
    const axes = AXES_OF_ROLES[this.orientation >> 3];
    const along = this.sign(W) * direction[axes[W]];
    for (let role = U; role <= V; role++) {
      const slope = (this.sign(role) * direction[axes[role]]) / along + 0;
      // A slope of exactly 0 belongs to the orientation that is not mirrored.
      if (along <= 0 || slope < 0 || slope > 1 || (slope === 0 && this.sign(role) < 0)) return false;
      drift[role] = slope;
      bounds[role] = Infinity;
      bounds[role + 2] = -Infinity;
      for (let at = 0; at < 12; at += 3) {
        const across = this.sign(role) * (corners[at + axes[role]] - eye[axes[role]]);
        const offset = across - slope * this.sign(W) * (corners[at + axes[W]] - eye[axes[W]]);
        bounds[role] = Math.min(bounds[role], offset);
        bounds[role + 2] = Math.max(bounds[role + 2], offset);
      }
    }
    const near = 3 * NEAR_PLANE;
    this.departure = planes[near] * drift[U] + planes[near + 1] * drift[V] + planes[near + 2];
    for (let side = 0; side < 4; side++)
      planes[3 * side + 2] = view.farthest(side, eye[0], eye[1], eye[2], eye[0], eye[1], eye[2]);
    return true;
  }
}
