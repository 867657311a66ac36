import { type Box, type Vec3, boxContains, growBox, vec3 } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { occluderTable } from '../../src/voxels/materials.js';
import { OpacityGrid } from '../../src/voxels/opacity-grid.js';
import type { VoxelModel } from '../../src/voxels/voxel-model.js';

type Random = () => number;

export const between = (random: Random, low: number, high: number) => low + Math.floor(random() * (high - low));

export const pointIn = (random: Random, { min, max }: Box) =>
  vec3((axis) => min[axis] + random() * (max[axis] - min[axis]));

export function boxIn(random: Random, { min, max }: Box, longest = Infinity): Box {
  const low = vec3((axis) => between(random, min[axis], max[axis]));
  return { min: low, max: vec3((axis) => between(random, low[axis], Math.min(max[axis], low[axis] + longest)) + 1) };
}

export function* voxelsIn({ min, max }: Box): Generator<Vec3> {
  for (let z = min[2]; z < max[2]; z++)
    for (let y = min[1]; y < max[1]; y++) for (let x = min[0]; x < max[0]; x++) yield [x, y, z];
}

export const gridOf = ({ voxels, materials }: VoxelModel) =>
  OpacityGrid.fromVoxels(voxels, occluderTable(materials), voxels.measure().bounds);

export function gridFrom(inner: Box, isOpaque: (x: number, y: number, z: number) => boolean) {
  const voxels = new ChunkStore();
  for (const voxel of voxelsIn(inner)) if (isOpaque(...voxel)) voxels.set(...voxel, 1);
  return OpacityGrid.fromVoxels(voxels, Uint8Array.of(0, 1), inner);
}

/** Noise, pierced walls or pierced checkerboards, astride chunk borders, and sometimes more than a word wide. */
export function awkwardGrid(random: Random) {
  const min = vec3(() => between(random, -40, 30));
  const wide = between(random, 0, 5);
  const max = vec3((axis) => min[axis] + between(random, 1, axis === wide ? 75 : 20));
  const density = random();
  const period = vec3(() => between(random, 3, 9));
  const kinds = [
    () => random() < 0.6 * density,
    (...voxel: Vec3) => voxel.some((value, axis) => value % period[axis] === 0) && random() > 0.2 * density,
    (x: number, y: number, z: number) => ((x + y + z) & 1) === 0 && random() > 0.6 * density,
    (x: number, y: number, z: number) => (x - z + y) % 7 === 0 && random() > 0.1 * density,
  ];
  return gridFrom({ min, max }, kinds[between(random, 0, kinds.length)]);
}

/** Random boxes within the grid that do not overlap. */
export function disjointBoxes(random: Random, inner: Box, tries: number) {
  const boxes: (Box & { name: string })[] = [];
  for (let attempt = 0; attempt < tries; attempt++) {
    const box = boxIn(random, inner, 9);
    const apart = (other: Box) =>
      box.min.some((low, axis) => low >= other.max[axis] || box.max[axis] <= other.min[axis]);
    if (boxes.every(apart)) boxes.push({ ...box, name: `box ${boxes.length}` });
  }
  return boxes;
}

/** Any direction, and often one close to an axis or a diagonal, where the longest sightlines run. */
export function awkwardDirection(random: Random) {
  const snapped = random() < 0.4;
  return vec3(() => (snapped ? between(random, -1, 2) + 0.03 * (random() - 0.5) : random() - 0.5));
}

/** The open voxels on a ray, up to the first opaque one, found the slow way: by sorting every border that it crosses. */
export function voxelsOnRay(grid: OpacityGrid, origin: Vec3, direction: Vec3) {
  const around = growBox(grid.inner, 2);
  const crossings = [0];
  for (const axis of [0, 1, 2])
    for (let plane = around.min[axis]; plane <= around.max[axis]; plane++) {
      const distance = (plane - origin[axis]) / direction[axis];
      if (distance > 0 && distance < Infinity) crossings.push(distance);
    }
  crossings.sort((a, b) => a - b);
  const voxels: Vec3[] = [];
  for (let at = 1; at < crossings.length; at++) {
    const middle = (crossings[at - 1] + crossings[at]) / 2;
    const voxel = vec3((axis) => Math.floor(origin[axis] + middle * direction[axis]));
    if (grid.isOpaque(...voxel)) break;
    if (boxContains(around, ...voxel)) voxels.push(voxel);
    else if (voxels.length > 0) break;
  }
  return voxels;
}
