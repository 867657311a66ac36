import { boxVolume } from '../../voxels/box.js';
import { ChunkStore, chunkKeysIn } from '../../voxels/chunk-store.js';
import { AIR, AIR_MATERIAL } from '../../voxels/materials.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import { MAX_EDITED_CHUNKS, MAX_EDITED_VOXELS, checkLimit } from '../limits.js';
import { solidBox } from './design.js';
import type { MaterialNames } from './material-names.js';
import type { VoxelEdit } from './schema.js';

function editedChunks(edits: readonly VoxelEdit[]): Set<number> {
  const keys = new Set<number>();
  let volume = 0;
  edits.forEach((edit, index) => {
    checkLimit((volume += boxVolume(solidBox(edit, `edits[${index}]`))), MAX_EDITED_VOXELS, 'voxels in its edits');
    for (const key of chunkKeysIn(edit)) keys.add(key);
    checkLimit(keys.size, MAX_EDITED_CHUNKS, 'chunks in its edits');
  });
  return keys;
}

/** Returns a copy of the model with a level file's edits applied. Chunks that no edit touches are shared. */
export function applyEdits(model: VoxelModel, edits: readonly VoxelEdit[], names: MaterialNames): VoxelModel {
  if (edits.length === 0) return model;
  const keys = editedChunks(edits);
  const chunks = new Map(Array.from(model.voxels.chunks, ([key, old]) => [key, keys.has(key) ? old.slice() : old]));
  const voxels = new ChunkStore(AIR, chunks);
  for (const { material, variant = 0, ...box } of edits) {
    const ids = material === AIR_MATERIAL.name ? [AIR] : names.idsOf(material, 'edits');
    // A voxel file that was saved again may have fewer variants.
    if (ids.length > 0) voxels.fill(box, ids.at(variant) ?? ids[0]);
  }
  return { voxels, materials: model.materials };
}
