import { type Box, type Vec3, boxVolume, vec3 } from '../../voxels/box.js';
import { CHUNK_VOLUME, type Chunk, ChunkStore, chunkBox } from '../../voxels/chunk-store.js';
import type { Material } from '../../voxels/materials.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';

/** The difference between two models, as plain data that can be posted to a worker. */
export interface ModelChange {
  /** The new materials, if they differ. */
  materials?: Material[];
  /** The chunks that differ. One that has gone is undefined. */
  chunks: Map<number, Chunk | undefined>;
  /** For each of those chunks, the box around the voxels that differ. */
  boxes: Box[];
}

/** When a change covers more voxels than this, it is quicker to light the whole model again. */
const MOST_RELIT = 40_000;

const EMPTY_CHUNK = new Uint16Array(CHUNK_VOLUME);

export const emptyModel = (): VoxelModel => ({ voxels: new ChunkStore(), materials: [] });

/** Returns undefined if the models are the same. A chunk that they share is not read. */
export function compareModels(from: VoxelModel, to: VoxelModel): ModelChange | undefined {
  const change: ModelChange = { chunks: new Map(), boxes: [] };
  const isNew = from.voxels.chunks.size === 0;
  for (const key of new Set([...from.voxels.chunks.keys(), ...to.voxels.chunks.keys()])) {
    const [before, after] = [from.voxels.chunks.get(key), to.voxels.chunks.get(key)];
    const box = isNew ? chunkBox(key) : before !== after && differingBox(key, before, after);
    if (!box) continue;
    change.chunks.set(key, after);
    change.boxes.push(box);
  }
  if (from.materials !== to.materials && JSON.stringify(from.materials) !== JSON.stringify(to.materials))
    change.materials = to.materials;
  return change.materials || change.boxes.length > 0 ? change : undefined;
}

/** Whether a change is better made as an edit than by starting again. */
export const isSmall = ({ materials, boxes }: ModelChange): boolean =>
  !materials && boxes.reduce((sum, box) => sum + boxVolume(box), 0) <= MOST_RELIT;

/**
 * Returns the list for `level.setVoxels` that turns one model into another. It returns undefined if the materials
 * differ, or if so many voxels do that it is quicker to open a new level.
 */
export function voxelsBetween(from: VoxelModel, to: VoxelModel): number[] | undefined {
  const change = compareModels(from, to);
  if (change && !isSmall(change)) return undefined;
  const list: number[] = [];
  for (const { min, max } of change?.boxes ?? [])
    for (let z = min[2]; z < max[2]; z++)
      for (let y = min[1]; y < max[1]; y++)
        for (let x = min[0]; x < max[0]; x++)
          if (from.voxels.get(x, y, z) !== to.voxels.get(x, y, z)) list.push(x, y, z, to.voxels.get(x, y, z));
  return list;
}

export function applyChange(model: VoxelModel, { materials, chunks }: ModelChange): void {
  if (materials) model.materials = materials;
  for (const [key, chunk] of chunks)
    if (chunk) model.voxels.chunks.set(key, chunk);
    else model.voxels.chunks.delete(key);
}

function differingBox(key: number, before = EMPTY_CHUNK, after = EMPTY_CHUNK): Box | undefined {
  // Each mask has a bit for every x, y or z at which some voxel differs.
  const used: Vec3 = [0, 0, 0];
  for (let at = 0; at < CHUNK_VOLUME; at++) {
    if (before[at] === after[at]) continue;
    used[0] |= 1 << (at & 31);
    used[1] |= 1 << ((at >> 5) & 31);
    used[2] |= 1 << (at >> 10);
  }
  if (used[0] === 0) return undefined;
  const { min } = chunkBox(key);
  return {
    min: vec3((axis) => min[axis] + 31 - Math.clz32(used[axis] & -used[axis])),
    max: vec3((axis) => min[axis] + 32 - Math.clz32(used[axis])),
  };
}
