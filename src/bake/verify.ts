import type { LeafTree } from '../leaves/leaf-tree.js';
import type { Level } from '../level/level.js';
import { type Box, type Vec3, boxContains, growBox, intersectBox, vec3 } from '../voxels/box.js';
import { occluderTable } from '../voxels/materials.js';
import { OpacityGrid } from '../voxels/opacity-grid.js';
import { seededRandom } from '../voxels/random.js';
import { VoxelRay } from '../voxels/voxel-ray.js';
import { forEachChunk } from './source-from-level.js';

export interface VerifyOptions {
  /** The rays are shared evenly among the leaves. The default is 500,000, or 100 for each leaf if that is more. */
  rays?: number;
  seed?: number;
}

/** Proof that a PVS is wrong: a clear line from a point in `leaf` to a point in `missing`. */
export interface MissedLeaf {
  leaf: number;
  missing: number;
  from: Vec3;
  to: Vec3;
}

export interface Verdict {
  /** How many rays were cast. A leaf with no open voxel casts none, and the first miss ends the check. */
  rays: number;
  missed?: MissedLeaf;
}

/** Rays also start this far outside the level. */
const MARGIN = 2;

/** A leaf counts as solid once this many random points in a row have been inside walls. */
const MAX_TRIES = 2000;

/** Checks a level's PVS by casting random rays through its voxels, with doors open. It shares no code with the bake's sweep. */
export async function verify(level: Level, options: VerifyOptions = {}): Promise<Verdict> {
  const { tree } = level;
  const { rays = Math.max(500_000, 100 * tree.count), seed = 1 } = options;
  const grid = new OpacityGrid(tree.inner);
  const occluders = occluderTable(level.materials);
  await forEachChunk(level, (key, chunk) => grid.setChunk(key, chunk, occluders));
  await level.verifyOtherBlocks();
  const pvs = await Promise.all(
    Array.from({ length: tree.count }, (_, leaf) => level.visibleFrom(leaf).then((seen) => Int32Array.from(seen))),
  );

  const checker = new RayChecker(grid, tree, pvs, seededRandom(seed));
  const verdict: Verdict = { rays: 0 };
  for (let leaf = 0; leaf < tree.count && !verdict.missed; leaf++) {
    const box = intersectBox(tree.box(leaf), checker.space);
    for (let i = 0; i < rays / tree.count && !verdict.missed && checker.aimFrom(box); i++) {
      verdict.missed = checker.cast();
      verdict.rays++;
    }
  }
  return verdict;
}

class RayChecker {
  readonly space: Box;
  private readonly ray = new VoxelRay();
  private readonly origin: Vec3 = [0, 0, 0];
  private readonly direction: Vec3 = [0, 0, 0];

  constructor(
    private readonly grid: OpacityGrid,
    private readonly tree: LeafTree,
    private readonly pvs: Int32Array[],
    private readonly random: () => number,
  ) {
    this.space = growBox(tree.inner, MARGIN);
  }

  /** Picks an open point in the box and a direction. One in four runs nearly along an axis, as long sightlines do. */
  aimFrom({ min, max }: Box): boolean {
    const { origin, direction, random } = this;
    for (let axis = 0; axis < 3; axis++) direction[axis] = random() - 0.5;
    if (random() < 0.25) direction[Math.floor(3 * random())] *= 30;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      for (let axis = 0; axis < 3; axis++) origin[axis] = min[axis] + random() * (max[axis] - min[axis]);
      if (!this.grid.isOpaque(Math.floor(origin[0]), Math.floor(origin[1]), Math.floor(origin[2]))) return true;
    }
    return false;
  }

  /** Casts the ray, and checks that every leaf along it is in the PVS of every other. */
  cast(): MissedLeaf | undefined {
    const { grid, tree, pvs, space } = this;
    const ray = this.ray.start(...this.origin, ...this.direction);
    const leaves: number[] = [];
    const distances: number[] = [];
    while (boxContains(space, ray.x, ray.y, ray.z) && !grid.isOpaque(ray.x, ray.y, ray.z)) {
      const leaf = tree.leafAt(ray.x, ray.y, ray.z);
      const entered = ray.distance;
      ray.step();
      if (leaf === leaves.at(-1)) continue;
      leaves.push(leaf);
      distances.push((entered + ray.distance) / 2);
    }
    for (let a = 0; a < leaves.length; a++)
      for (let b = 0; b < leaves.length; b++)
        if (!includesSorted(pvs[leaves[a]], leaves[b]))
          return {
            leaf: leaves[a],
            missing: leaves[b],
            from: this.pointAt(distances[a]),
            to: this.pointAt(distances[b]),
          };
    return undefined;
  }

  private pointAt(distance: number): Vec3 {
    return vec3((axis) => this.origin[axis] + distance * this.direction[axis]);
  }
}

function includesSorted(ascending: Int32Array, value: number): boolean {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return ascending[low] === value;
}
