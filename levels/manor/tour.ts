import { type Vec3, vec3 } from 'voxleaf';
import type { House, Link, Place } from './house.js';
import { type Cell, middleOf } from './room.js';

export const BODY_HEIGHT = 5.25;
const EYE_HEIGHT = 0.9 * BODY_HEIGHT;

/** Where to stand and what to look at, in voxels from the middle of a cell's floor. */
interface Visit {
  cell: Cell;
  stand: [x: number, z: number];
  look: Vec3[];
  caption: string;
}

const VISITS: Visit[] = [
  { cell: [5, 0, 10], stand: [0, 8], look: [[0, 9, -20]], caption: 'The entrance hall' },
  { cell: [5, 0, 7], stand: [0, -12], look: [[0, 8, -40]], caption: 'The courtyard' },
];

/** A walk from one sight to the next, through open doorways and by the stairs. */
export function planTour(house: House): void {
  const { tour } = house.lists;
  let last: { place: Place; feet: Vec3 } | undefined;
  for (const { cell, stand, look, caption } of VISITS) {
    const from = (offset: Vec3): Vec3 => vec3((axis) => middleOf(cell)[axis] + offset[axis]);
    const here = { place: house.placeAt(cell), feet: from([stand[0], 0, stand[1]]) };
    const way = last ? findWay(house.links, last, here) : [];
    way.forEach((feet, index) => tour.push({ position: eyeAt(feet), lookAt: eyeAt(way[index + 1] ?? here.feet) }));
    look.forEach((target, index) =>
      tour.push({ position: eyeAt(here.feet), lookAt: from(target), caption: index === 0 ? caption : undefined }),
    );
    last = here;
  }
}

const eyeAt = ([x, y, z]: Vec3): Vec3 => [x, y + EYE_HEIGHT, z];

const distance = (a: Vec3, b: Vec3): number => Math.hypot(...vec3((axis) => a[axis] - b[axis]));

/** The points of the shortest way between two places, by Dijkstra's method over the ends of links. */
function findWay(links: Link[], from: { place: Place; feet: Vec3 }, to: { place: Place }): Vec3[] {
  const unused = new Set(links);
  const open = [{ ...from, length: 0, way: [] as Vec3[] }];
  for (;;) {
    const { place, feet, length, way } = open.sort((a, b) => b.length - a.length).pop()!;
    if (place === to.place) return way;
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
