import type { ReadFile } from '../../import/archive.js';
import type { Level } from '../../level/level.js';
import { doorOccludes } from '../../pack/content.js';
import { PvsSweep } from '../../visibility/pvs.js';
import { vec3 } from '../../voxels/box.js';
import { occluderTable } from '../../voxels/materials.js';
import { OpacityGrid } from '../../voxels/opacity-grid.js';
import { measureModel } from '../prop-bounds.js';
import { sourceFromLevel } from '../source-from-level.js';
import type { DoorState } from './draft-leaves.js';
import { DraftMeshes } from './draft-meshes.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import { compareModels, emptyModel } from './model-change.js';

export interface TriangleOptions {
  /** The default is `open`. */
  doors?: DoorState;
  /** Reads the glTF models of props. It is an error if one cannot be read, since the counts would be too low. */
  readFile?: ReadFile;
}

/** The triangles of each leaf's voxels, and of the props whose middles are in it. */
async function ownTriangles(level: Level, model: VoxelModel, readFile?: ReadFile): Promise<Float64Array> {
  const meshes = new DraftMeshes();
  meshes.change(compareModels(emptyModel(), model)!);
  meshes.setCutaway({ height: -Infinity, focus: [0, 0, 0] });
  meshes.setTree(level.tree);
  while (meshes.left > 0) meshes.meshNext();
  const { triangles } = meshes.costs();
  const counts = new Map<string, number>();
  for (const { model: path, bounds } of level.content.props) {
    const read = level.attachments.includes(path) ? (): Promise<Uint8Array> => level.readAttachment(path) : readFile;
    if (!counts.has(path)) counts.set(path, (await measureModel(path, read)).triangles);
    triangles[level.tree.leafAt(...vec3((axis) => (bounds.min[axis] + bounds.max[axis]) / 2))] += counts.get(path)!;
  }
  return triangles;
}

export async function pvsTriangles(level: Level, { doors, readFile }: TriangleOptions = {}): Promise<Float64Array> {
  const { tree } = level;
  const model = await sourceFromLevel(level);
  const own = await ownTriangles(level, model, readFile);
  const shut = doors === 'closed' ? level.content.doors.filter(doorOccludes) : [];
  const grid = shut.length > 0 && OpacityGrid.fromVoxels(model.voxels, occluderTable(model.materials), tree.inner);
  if (grid) for (const door of shut) grid.fill(door, true);
  const sweep = grid && new PvsSweep(grid, tree, level.quality);
  const totals = new Float64Array(tree.firstOutside);
  for (let leaf = 0; leaf < totals.length; leaf++) {
    const seen = sweep && new Set(sweep.row(leaf));
    for (const other of await level.visibleFrom(leaf)) if (!seen || seen.has(other)) totals[leaf] += own[other];
  }
  return totals;
}
