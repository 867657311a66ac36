import type { LeafTree } from '../leaves/leaf-tree.js';
import { type Box, type Vec3, boxContains, growBox, intersectBox, vec3 } from '../voxels/box.js';
import type { OpacityGrid } from '../voxels/opacity-grid.js';
import { Orientation } from '../voxels/orientation.js';
import { seededRandom } from '../voxels/random.js';
import { VoxelRay } from '../voxels/voxel-ray.js';
import { Openings } from './openings.js';

const TRIES = 100_000;

/**
 * Looks for an unblocked line from an open point of one leaf to an open point of another, by aiming from the
 * openings of the first at those of the second. It may miss a very thin one.
 */
export function findSightline(grid: OpacityGrid, tree: LeafTree, from: number, to: number): [Vec3, Vec3] | undefined {
  const openings = new Openings(Orientation.all(grid));
  const random = seededRandom(1);
  const placesIn = (leaf: number): Box[] => {
    const { faces, areas } = openings.find(tree.edges(leaf));
    const doorways = faces
      .filter((_, side) => areas[side] > 0)
      .map((face) => growBox({ min: vec3((axis) => face[axis]), max: vec3((axis) => face[axis + 3]) }, 0.25));
    return [growBox(tree.inner, 1), ...doorways].map((place) => intersectBox(place, tree.box(leaf)));
  };
  const pointIn = (places: Box[], attempt: number): Vec3 => {
    // The first attempts are anywhere in the leaves, which gives a line that is easier to read.
    const { min, max } = places[attempt < TRIES / 50 ? 0 : Math.floor(random() * places.length)];
    return vec3((axis) => min[axis] + random() * (max[axis] - min[axis]));
  };
  const starts = placesIn(from);
  const ends = placesIn(to);
  const target = tree.box(to);
  const ray = new VoxelRay();
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const start = pointIn(starts, attempt);
    const end = pointIn(ends, attempt);
    ray.start(...start, end[0] - start[0], end[1] - start[1], end[2] - start[2]);
    let entered = Infinity;
    for (; ray.distance < 1 && !grid.isOpaque(ray.x, ray.y, ray.z); ray.step())
      if (boxContains(target, ray.x, ray.y, ray.z)) entered = Math.min(entered, ray.distance);
    if (ray.distance >= 1) return [start, end];
    if (entered >= ray.distance) continue;
    const along = (entered + ray.distance) / 2;
    const stop = vec3((axis) => start[axis] + along * (end[axis] - start[axis]));
    if (boxContains(target, ...stop)) return [start, stop];
  }
  return undefined;
}
