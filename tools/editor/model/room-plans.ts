import { MathUtils } from 'three';
import { type Box, type Vec3, boxContains, growBox, intersectBox, vec3 } from 'voxleaf';
import type { ItemOf } from './items.js';

/** The sizes, in voxels, of what is built for a body of some height. */
export interface Sizes {
  room: number;
  doorway: { width: number; height: number; sill: number };
  window: Sizes['doorway'];
  /** How far a wall reaches out to attract another wall or a click. */
  snap: number;
}

export function sizesFor(body: number): Sizes {
  const of = (share: number): number => Math.max(1, Math.round(share * body));
  return {
    room: of(1.5),
    doorway: { width: of(0.65), height: Math.ceil(1.1 * body), sill: 0 },
    window: { width: of(1), height: of(0.65), sill: of(0.5) },
    snap: of(0.35),
  };
}

/** How far to move so that the nearest of `layers` lies in line with a wall of a room. It is 0 if none is within `reach`. */
export function snapToWalls(rooms: Box[], axis: number, layers: number[], reach: number): number {
  const walls = rooms.flatMap(({ min, max }) => [min[axis] - 1, max[axis]]);
  const gaps = layers.flatMap((layer) => walls.map((wall) => wall - layer)).filter((gap) => Math.abs(gap) <= reach);
  return gaps.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0;
}

/** The inside of a room whose walls pass through two corners. It is as high as the last room on its floor. */
export function roomBetween(rooms: Box[], from: Vec3, to: Vec3, sizes: Sizes): Box {
  const floor = from[1];
  const top = rooms.findLast(({ min }) => min[1] === floor)?.max[1] ?? floor + sizes.room;
  return {
    min: vec3((axis) => (axis === 1 ? floor : Math.min(from[axis], to[axis]) + 1)),
    max: vec3((axis) => (axis === 1 ? top : Math.max(from[axis], to[axis]))),
  };
}

/** Centres a span on a point, and keeps it between `low` and `high`. */
function spanAt(middle: number, length: number, low: number, high: number): [from: number, to: number] {
  const from = MathUtils.clamp(Math.round(middle - length / 2), low, Math.max(low, high - length));
  return [from, Math.min(high, from + length)];
}

/** An opening in the wall that is nearest to a point. It stays clear of the corners of the rooms on both sides. */
export function openingAt(rooms: Box[], point: Vec3, size: Sizes['doorway'], reach: number): Box | undefined {
  const walls = rooms
    .filter((room) => boxContains(growBox(room, 1 + reach), ...point))
    .filter(({ min, max }) => Math.round(point[1]) >= min[1] && Math.round(point[1]) <= max[1])
    .flatMap((room) =>
      [0, 2].flatMap((axis) =>
        [room.min[axis] - 1, room.max[axis]].map((layer) => {
          const past = Math.max(0, room.min[2 - axis] - point[2 - axis], point[2 - axis] - room.max[2 - axis]);
          return { room, axis, layer, past, distance: Math.hypot(layer + 0.5 - point[axis], past) };
        }),
      ),
    )
    .sort((a, b) => a.distance - b.distance);
  if (!(walls[0]?.distance <= reach + 0.5)) return undefined;
  const [{ room, axis, layer }] = walls;
  const along = 2 - axis;
  const { min, max } = walls
    .filter((wall) => wall.axis === axis && wall.layer === layer && wall.past === 0)
    .reduce((shared, wall) => intersectBox(shared, wall.room), room);
  const span = spanAt(point[along], size.width, min[along], max[along]);
  const bottom = Math.min(min[1] + size.sill, max[1] - 1);
  const heights = [bottom, Math.min(max[1], bottom + size.height)];
  const [low, high] = [0, 1].map((end) =>
    vec3((at) => (at === 1 ? heights[end] : at === axis ? layer + end : span[end])),
  );
  return { min: low, max: high };
}

/** A flight from a room's floor through its ceiling. It is never steeper than one voxel a step, unless the room is too short. */
export function flightBetween(room: Box, from: Vec3, to: Vec3, width: number): ItemOf<'stairs'> {
  const axis = Math.abs(to[0] - from[0]) > Math.abs(to[2] - from[2]) ? 0 : 2;
  const way = to[axis] > from[axis] ? 1 : -1;
  const heights = [room.min[1], room.max[1] + 1];
  const length = Math.max(Math.abs(to[axis] - from[axis]) + 1, heights[1] - heights[0]);
  const run = spanAt(from[axis] + 0.5 + (way * (length - 1)) / 2, length, room.min[axis], room.max[axis]);
  const across = spanAt(from[2 - axis] + 0.5, width, room.min[2 - axis], room.max[2 - axis]);
  const [min, max] = [0, 1].map((end) => vec3((at) => (at === 1 ? heights : at === axis ? run : across)[end]));
  return { min, max, up: axis === 0 ? (way > 0 ? 'east' : 'west') : way > 0 ? 'south' : 'north' };
}
