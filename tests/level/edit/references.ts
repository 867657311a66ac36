import { type Level, type Vec3, boxContains, growBox, vec3 } from '../../../src/level/index.js';
import { PvsSweep } from '../../../src/visibility/pvs.js';
import { symmetricRows } from '../../../src/visibility/rows.js';
import { occluderTable } from '../../../src/voxels/materials.js';
import { OpacityGrid } from '../../../src/voxels/opacity-grid.js';
import type { VoxelModel } from '../../../src/voxels/voxel-model.js';
import { VoxelRay } from '../../../src/voxels/voxel-ray.js';

/** The leaves along the clear line through a point, both ways. */
export function leavesOnLine(
  level: Level,
  isOpaque: (x: number, y: number, z: number) => boolean,
  at: Vec3,
  along: Vec3,
) {
  const space = growBox(level.tree.inner, 2);
  const leaves = new Set<number>();
  for (const sign of [1, -1]) {
    const ray = new VoxelRay().start(...at, ...vec3((axis) => sign * along[axis]));
    for (; boxContains(space, ray.x, ray.y, ray.z) && !isOpaque(ray.x, ray.y, ray.z); ray.step())
      leaves.add(level.leafAt(ray.x, ray.y, ray.z));
  }
  return [...leaves];
}

/** The rows of a full bake of these voxels with the level's leaves. */
export function freshRows({ tree, quality }: Level, { voxels, materials }: VoxelModel) {
  const sweep = new PvsSweep(OpacityGrid.fromVoxels(voxels, occluderTable(materials), tree.inner), tree, quality);
  return symmetricRows(
    Array.from({ length: tree.count }, (_, leaf) => sweep.forward(leaf)),
    tree,
  );
}
