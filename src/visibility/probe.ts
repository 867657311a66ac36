import { type LeafTree, boxAt } from '../leaves/leaf-tree.js';
import { U, V, W } from '../voxels/axis-roles.js';
import { seededRandom } from '../voxels/random.js';
import { VoxelRay } from '../voxels/voxel-ray.js';
import type { Beam } from './beam.js';
import { LineSet } from './line-set.js';

/** How far before it leaves its source a ray starts. */
const HEAD_START = 1e-4;

/** Casts single lines of a beam. One that gets through proves a leaf visible, far more cheaply than halving the beam. */
export class Probe {
  private readonly tree: LeafTree;
  private readonly beam: Beam;
  private readonly onLeaf: (leaf: number) => void;
  private readonly aimed = new LineSet();
  /** The offset and slope in u, then in v. */
  private readonly line = new Float64Array(4);
  /** The origin, then the direction. */
  private readonly start = new Float64Array(6);
  private readonly ray = new VoxelRay();
  private random = seededRandom(0);

  constructor(tree: LeafTree, beam: Beam, onLeaf: (leaf: number) => void) {
    this.tree = tree;
    this.beam = beam;
    this.onLeaf = onLeaf;
  }

  seed(seed: number): void {
    this.random = seededRandom(seed);
  }

  /** Casts a random one of the beam's lines that pass through an oriented box, and reports each leaf on its way. */
  castAt(target: Int32Array): void {
    const { beam, aimed, line, start } = this;
    const { axes, signs, bases } = beam.orientation;
    let exit = beam.source[W + 3];
    for (let role = U; role <= V; role++) {
      aimed.copy(role === U ? beam.u : beam.v);
      aimed.clip(target[W], target[role + 3], -1);
      aimed.clip(target[W + 3], target[role], 1);
      if (aimed.isEmpty) return;
      aimed.sample(this.random, line, 2 * role);
      if (line[2 * role + 1] > 0) exit = Math.min(exit, (beam.source[role + 3] - line[2 * role]) / line[2 * role + 1]);
    }
    const w = exit - HEAD_START;
    for (let role = 0; role < 3; role++) {
      const slope = role === W ? 1 : line[2 * role + 1];
      start[axes[role]] = bases[role] + signs[role] * (role === W ? w : line[2 * role] + slope * w);
      start[axes[role] + 3] = signs[role] * slope;
    }
    this.ray.start(start[0], start[1], start[2], start[3], start[4], start[5]);
    this.follow();
  }

  private follow(): void {
    const { ray, tree, beam } = this;
    const { grid } = beam.orientation;
    // A ray from an outside leaf starts in the shell, and then has to enter the level at once.
    if (grid.isOpaque(ray.x, ray.y, ray.z)) return;
    let boxes = NO_BOXES;
    let at = -1;
    for (ray.step(); !grid.isOpaque(ray.x, ray.y, ray.z); ray.step()) {
      const { x, y, z } = ray;
      beam.work += 2;
      const above = at >= 0 && x >= boxes[at] && y >= boxes[at + 1] && z >= boxes[at + 2];
      if (above && x < boxes[at + 3] && y < boxes[at + 4] && z < boxes[at + 5]) continue;
      const leaf = tree.leafAt(x, y, z);
      this.onLeaf(leaf);
      if (leaf >= tree.firstOutside) return;
      boxes = tree.boxesOf(leaf);
      at = boxAt(leaf);
    }
  }
}

const NO_BOXES: Int32Array = new Int32Array(0);
