import { type Box, type Vec3, vec3 } from '../../voxels/box.js';
import { CHUNK_VOLUME, type Chunk, ChunkStore, chunkBox } from '../../voxels/chunk-store.js';
import type { Material } from '../../voxels/materials.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';

/** What turns one model into another. Plain data, so that it can be posted to a worker. */
export interface ModelChange {
  /** Absent where they are the same. */
  materials?: Material[];
  /** The chunks that differ. One that has gone is undefined. */
  chunks: Map<number, Chunk | undefined>;
  /** For each of them, around the voxels that differ. */
  boxes: Box[];
}

const EMPTY_CHUNK = new Uint16Array(CHUNK_VOLUME);

export const emptyModel = (): VoxelModel => ({ voxels: new ChunkStore(), materials: [] });

/** Undefined where the models are the same. A chunk that they share is not read. */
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

export function applyChange(model: VoxelModel, { materials, chunks }: ModelChange): void {
  if (materials) model.materials = materials;
  for (const [key, chunk] of chunks)
    if (chunk) model.voxels.chunks.set(key, chunk);
    else model.voxels.chunks.delete(key);
}

function differingBox(key: number, before = EMPTY_CHUNK, after = EMPTY_CHUNK): Box | undefined {
  // A bit for each x, y and z that has a difference.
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
