import type { LeafTree } from '../leaves/leaf-tree.js';
import { type Door, doorOccludes } from '../pack/content.js';
import type { PrefetchSets } from '../pack/pack-index.js';
import { AXES, type Box, boxSize, growBox, intersectBox, vec3 } from '../voxels/box.js';
import { blocksWalk } from '../voxels/materials.js';
import { OpacityGrid } from '../voxels/opacity-grid.js';
import type { BakeSettings, BakeSource } from './bake-options.js';
import { bakePvs } from './bake-pvs.js';

/** Bakes what lets streaming load less than the PVS of every nearby leaf. It closes the doors in `occluders`. */
export async function bakePrefetchSets(
  { voxels, materials }: BakeSource,
  doors: readonly Door[],
  { occluders, tree }: { occluders: OpacityGrid; tree: LeafTree },
  settings: BakeSettings,
): Promise<PrefetchSets> {
  const blockers = Uint8Array.from(materials, (material) => Number(blocksWalk(material)));
  const occluding = doors.filter(doorOccludes);
  const blocksAsItHides = materials.every(
    ({ kind, shape }, id) => blockers[id] === Number(kind === 'opaque' && !shape),
  );
  const solids =
    blocksAsItHides && occluding.length === doors.length
      ? occluders
      : OpacityGrid.fromVoxels(voxels, blockers, tree.inner);
  for (const door of doors) solids.fill(door, true);
  for (const door of occluding) occluders.fill(door, true);
  const closedPvs =
    occluding.length > 0 ? await bakePvs(occluders, tree, { ...settings, quality: 'draft' }, () => {}) : [];
  return { neighbours: findNeighbours(solids, tree), closedPvs };
}

/** Lists for each leaf those that a point can move straight into from it. The first outside leaf stands for them all. */
export function findNeighbours(solids: OpacityGrid, tree: LeafTree): Int32Array[] {
  const neighbours = Array.from({ length: tree.count }, () => new Set<number>());
  const around = growBox(tree.inner, 1);
  for (let leaf = 0; leaf < tree.count; leaf++) {
    const box = intersectBox(tree.box(leaf), around);
    const from = Math.min(leaf, tree.firstOutside);
    for (const axis of AXES) {
      const beyond = {
        min: vec3((other) => (other === axis ? box.max[axis] : box.min[other])),
        max: vec3((other) => box.max[other] + Number(other === axis)),
      };
      for (const next of tree.leavesIn(beyond)) {
        const to = Math.min(next, tree.firstOutside);
        if (to === from || neighbours[from].has(to)) continue;
        if (!hasOpening(solids, intersectBox(beyond, tree.box(next)), axis)) continue;
        neighbours[from].add(to);
        neighbours[to].add(from);
      }
    }
  }
  return neighbours.map((set) => Int32Array.from(set).sort());
}

/** Whether a voxel of a slab is open, and so is the one before it on an axis. */
function hasOpening(solids: OpacityGrid, slab: Box, axis: number): boolean {
  const [x0, y0, z0] = slab.min;
  const [width, height, depth] = boxSize(slab);
  const [dx, dy, dz] = vec3((other) => Number(other === axis));
  for (let z = z0; z < z0 + depth; z++)
    for (let y = y0; y < y0 + height; y++)
      for (let x = x0; x < x0 + width; x++)
        if (!solids.isOpaque(x, y, z) && !solids.isOpaque(x - dx, y - dy, z - dz)) return true;
  return false;
}
