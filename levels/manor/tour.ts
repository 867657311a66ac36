import { type Vec3, vec3 } from 'voxleaf';
import type { House, Link, Place } from './house.js';
import { middleOf } from './room.js';
import { SIGHTS } from './sights.js';

export const BODY_HEIGHT = 5.25;
const EYE_HEIGHT = 0.9 * BODY_HEIGHT;

/** A walk from one sight to the next, through open doorways and by the stairs. */
export function planTour(house: House): void {
  const { tour } = house.lists;
  let last: { place: Place; feet: Vec3 } | undefined;
  for (const { cell, caption, poses } of SIGHTS) {
    const fromMiddle = (...offset: Vec3): Vec3 => vec3((axis) => middleOf(cell)[axis] + offset[axis]);
    const stands = poses.map(([x, z]) => fromMiddle(x, 0, z));
    const place = house.placeAt(cell);
    // The way's last point is just inside the doorway, and the first stand takes its place.
    const way = last ? findWay(house.links, last, place).slice(0, -1) : [];
    way.forEach((feet, index) => tour.push({ position: eyeAt(feet), lookAt: eyeAt(way[index + 1] ?? stands[0]) }));
    poses.forEach(([, , ...target], index) =>
      tour.push({
        position: eyeAt(stands[index]),
        lookAt: fromMiddle(...target),
        caption: index ? undefined : caption,
      }),
    );
    last = { place, feet: stands[stands.length - 1] };
  }
}

const eyeAt = ([x, y, z]: Vec3): Vec3 => [x, y + EYE_HEIGHT, z];

const distance = (a: Vec3, b: Vec3): number => Math.hypot(...vec3((axis) => a[axis] - b[axis]));

/** The points of the shortest way between two places, by Dijkstra's method over the ends of links. */
function findWay(links: Link[], from: { place: Place; feet: Vec3 }, to: Place): Vec3[] {
  const unused = new Set(links);
  const open = [{ ...from, length: 0, way: [] as Vec3[] }];
  for (;;) {
    const { place, feet, length, way } = open.sort((a, b) => b.length - a.length).pop()!;
    if (place === to) return way;
    for (const link of unused) {
      const end = link.ends.indexOf(place);
      if (end < 0) continue;
      const path = end === 0 ? link.path : link.path.toReversed();
      const last = path[path.length - 1];
      unused.delete(link);
      open.push({
        place: link.ends[1 - end],
        feet: last,
        length: length + distance(feet, path[0]) + distance(path[0], last),
        way: [...way, ...path],
      });
    }
  }
}
