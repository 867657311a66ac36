import type { TourStop } from '../../pack/content.js';
import { type Vec3, vec3 } from '../../voxels/box.js';

export interface TourPose {
  /** The position of the eye. */
  position: Vec3;
  lookAt: Vec3;
  /** The caption of the last stop passed that has one. */
  caption?: string;
}

export interface TourPath {
  /** The length of the tour, in seconds. */
  duration: number;
  /** Times outside the tour give its first or last pose. */
  at(seconds: number): TourPose;
}

/** The fastest turn, in radians a second. A short leg with a sharp turn takes longer to keep to it. */
const TURN_SPEED = 1;

/** The path of the eye through one or more stops, at `speed` voxels a second. */
export function tourPath(stops: readonly TourStop[], speed: number): TourPath {
  const angles = stops.map(({ position, lookAt }) => {
    const [dx, dy, dz] = vec3((axis) => lookAt[axis] - position[axis]);
    return { yaw: Math.atan2(dx, dz), pitch: Math.atan2(dy, Math.hypot(dx, dz)) };
  });
  const times = [0];
  for (let stop = 1; stop < stops.length; stop++) {
    const [from, to] = [angles[stop - 1], angles[stop]];
    // Turn the short way round.
    to.yaw -= 2 * Math.PI * Math.round((to.yaw - from.yaw) / (2 * Math.PI));
    const length = Math.hypot(...vec3((axis) => stops[stop].position[axis] - stops[stop - 1].position[axis]));
    const swing = Math.hypot(to.yaw - from.yaw, to.pitch - from.pitch);
    times.push(times[stop - 1] + Math.max(length / speed, swing / TURN_SPEED));
  }

  function at(seconds: number): TourPose {
    const from = times.findLastIndex((time) => time <= Math.max(0, seconds));
    const to = Math.min(from + 1, stops.length - 1);
    const share = from === to ? 0 : (Math.max(0, seconds) - times[from]) / (times[to] - times[from]);
    const eased = share * share * (3 - 2 * share);
    const yaw = mix(angles[from].yaw, angles[to].yaw, eased);
    const pitch = mix(angles[from].pitch, angles[to].pitch, eased);
    const heading = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
    const position = vec3((axis) => mix(stops[from].position[axis], stops[to].position[axis], share));
    const caption = stops.findLast((stop, index) => index <= from && stop.caption !== undefined)?.caption;
    return { position, lookAt: vec3((axis) => position[axis] + heading[axis]), caption };
  }

  return { duration: times[times.length - 1], at };
}

const mix = (from: number, to: number, share: number): number => from + (to - from) * share;
