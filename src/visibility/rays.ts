import { AXES_OF_ROLES, U, V, W } from '../voxels/axis-roles.js';

/** Stands for infinity in depths and boxes, where a true infinity times a slope of zero would be NaN. */
export const ENDLESS = 1e30;

/**
 * The rays of a view that run in one orientation. Two numbers name a ray, one for u and one for v. They are its slopes
 * if the rays fan out from an eye, and its offsets if they are parallel. At `depth` past the eye along w, ray `s` is at
 *
 *     eye[role] + drift[role] × depth + s × (spread × depth + 1 − spread)
 *
 * A beam is a rectangle of rays, stored as four numbers: the least for u and for v, then the greatest.
 */
export class Rays {
  orientation = 0;
  /** The eye in oriented coordinates. */
  readonly eye = new Float64Array(3);
  /** The slopes of parallel rays, or zeros. */
  readonly drift = new Float64Array(2);
  /** 1 if the rays fan out from the eye, and 0 if they are parallel. */
  spread = 1;
  /** Half the width of a view of parallel rays. It stands in for distance wherever an angle is turned into voxels. */
  size = 0.5;
  /** A box in oriented coordinates, measured from the eye. `setBox` fills it and `clipToBox` reads it. */
  readonly box = new Float64Array(6);
  /** The range of depths that `clipToBox` narrows. Fields are used because V8 allocates fractions that calls pass. */
  enter = 0.5;
  exit = 0.5;

  /** Orients a box that is measured from the same voxel as the oriented coordinates are. */
  setBox(world: Float64Array): void {
    const { box, eye, orientation } = this;
    const axes = AXES_OF_ROLES[orientation >> 3];
    for (let role = 0; role < 3; role++) {
      const mirrored = (orientation >> role) & 1;
      box[role] = (mirrored ? -world[axes[role] + 3] : world[axes[role]]) - eye[role];
      box[role + 3] = (mirrored ? -world[axes[role]] : world[axes[role] + 3]) - eye[role];
    }
  }

  /** Narrows `enter` and `exit` to the depths at which the beam at `beams[at]` meets `box`. Returns whether it does. */
  clipToBox(beams: Float64Array, at: number): boolean {
    const { box, drift, spread } = this;
    let enter = this.enter > box[W] ? this.enter : box[W];
    let exit = this.exit < box[W + 3] ? this.exit : box[W + 3];
    for (let role = U; role <= V; role++) {
      // No slope is negative, so the low edge of the beam decides when it leaves the box, and the high edge when it enters.
      const lowSlope = drift[role] + spread * beams[at + role];
      const lowRoom = box[role + 3] - (1 - spread) * beams[at + role];
      if (lowSlope * exit > lowRoom) exit = lowSlope > 0 ? lowRoom / lowSlope : -Infinity;
      const highSlope = drift[role] + spread * beams[at + role + 2];
      const highGap = box[role] - (1 - spread) * beams[at + role + 2];
      if (highSlope * enter < highGap) enter = highSlope > 0 ? highGap / highSlope : Infinity;
    }
    this.enter = enter;
    this.exit = exit;
    return enter <= exit;
  }
}
