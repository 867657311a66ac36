import type { LeafTree } from '../leaves/leaf-tree.js';
import { type Door, doorOccludes } from '../pack/content.js';
import type { PrefetchSets } from '../pack/pack-index.js';
import { AXES, growBox } from '../voxels/box.js';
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
  const { min, max } = growBox(tree.inner, 1);
  const slab = new Int32Array(6);
  for (let leaf = 0; leaf < tree.count; leaf++) {
    const edges = tree.edges(leaf);
    const from = Math.min(leaf, tree.firstOutside);
    for (const axis of AXES) {
      for (const other of AXES) {
        slab[other] = Math.max(edges[other], min[other]);
        slab[other + 3] = Math.min(edges[other + 3], max[other]);
      }
      // The slab is the layer of voxels just past the leaf's high side.
      slab[axis] = slab[axis + 3];
      slab[axis + 3]++;
      tree.someLeafIn(slab, (next) => {
        const to = Math.min(next, tree.firstOutside);
        if (to !== from && !neighbours[from].has(to) && hasOpening(solids, slab, tree.edges(next), axis)) {
          neighbours[from].add(to);
          neighbours[to].add(from);
        }
        return false;
      });
    }
  }
  return neighbours.map((set) => new Int32Array(set).sort());
}

/** Whether a voxel that lies in both boxes is open, and so is the one before it on an axis. */
function hasOpening(solids: OpacityGrid, a: Int32Array, b: Int32Array, axis: number): boolean {
  const dx = Number(axis === 0);
  const dy = Number(axis === 1);
  const dz = Number(axis === 2);
  for (let z = Math.max(a[2], b[2]); z < a[5] && z < b[5]; z++)
    for (let y = Math.max(a[1], b[1]); y < a[4] && y < b[4]; y++)
      for (let x = Math.max(a[0], b[0]); x < a[3] && x < b[3]; x++)
        if (!solids.isOpaque(x, y, z) && !solids.isOpaque(x - dx, y - dy, z - dz)) return true;
  return false;
}
