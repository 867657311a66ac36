import { type Box, boxVolume } from '../../voxels/box.js';
import { ChunkStore, chunkKeysIn } from '../../voxels/chunk-store.js';
import {
  AIR,
  AIR_MATERIAL,
  MAX_MATERIALS,
  type Material,
  createMaterial,
  occluderTable,
} from '../../voxels/materials.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import { MAX_EDITED_CHUNKS, MAX_EDITED_VOXELS, checkLimit } from '../limits.js';
import { MaterialNames } from './material-names.js';
import { ROOM_MATERIALS, fillsOf } from './rooms.js';
import type { LevelFile } from './schema.js';

const NEW_COLOR = 0xb0b0b0;

/** Appends the materials that a level file adds. They are sorted, so that their ids do not depend on the order of keys. */
export function addMaterials(
  own: Material[],
  { voxels, rooms, openings, stairs, materials = {} }: LevelFile,
): Material[] {
  const fresh = Object.keys(materials).filter((name) => materials[name].new && name !== AIR_MATERIAL.name);
  const defaults = voxels === undefined || rooms || openings || stairs ? ROOM_MATERIALS : [];
  const candidates = [...defaults, ...fresh.sort().map((name) => createMaterial(name, NEW_COLOR))];
  if (candidates.length === 0) return own;
  const [names, seen] = [new MaterialNames(own), new Set<string>()];
  const all = [...own, ...candidates.filter(({ name }) => !names.has(name) && !seen.has(name) && seen.add(name))];
  checkLimit(all.length, MAX_MATERIALS, 'materials');
  return all;
}

function editedChunks(file: LevelFile): Set<number> {
  const keys = new Set<number>();
  let volume = 0;
  for (const fill of fillsOf(file)) {
    checkLimit((volume += boxVolume(fill)), MAX_EDITED_VOXELS, `voxels in its ${fill.section}`);
    for (const key of chunkKeysIn(fill)) keys.add(key);
    checkLimit(keys.size, MAX_EDITED_CHUNKS, `chunks in its ${fill.section}`);
  }
  return keys;
}

function paintBox(voxels: ChunkStore, { min, max }: Box, id: number, isOpaque: Uint8Array): void {
  for (let z = min[2]; z < max[2]; z++)
    for (let y = min[1]; y < max[1]; y++)
      for (let x = min[0]; x < max[0]; x++) if (isOpaque[voxels.get(x, y, z)]) voxels.set(x, y, z, id);
}

/** Returns a copy of the model with a level file's ground, rooms and edits. Chunks that none of them touches are shared. */
export function applyEdits(model: VoxelModel, file: LevelFile, names: MaterialNames): VoxelModel {
  const keys = editedChunks(file);
  if (keys.size === 0) return model;
  const chunks = new Map(Array.from(model.voxels.chunks, ([key, old]) => [key, keys.has(key) ? old.slice() : old]));
  const [voxels, isOpaque] = [new ChunkStore(AIR, chunks), occluderTable(model.materials)];
  for (const { material, variant = 0, paint, section, ...box } of fillsOf(file)) {
    const id = material === AIR_MATERIAL.name ? AIR : names.placedBy(material, variant, section);
    if (id === undefined) continue;
    if (paint) paintBox(voxels, box, id, isOpaque);
    else voxels.fill(box, id);
  }
  return { voxels, materials: model.materials };
}
