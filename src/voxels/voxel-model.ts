import type { ChunkStore } from './chunk-store.js';
import type { Material } from './materials.js';

/** What every reader and generator makes, and what the bake takes. */
export interface VoxelModel {
  /** Indices into `materials`. */
  voxels: ChunkStore;
  materials: Material[];
  /** Files that the pack must carry for these materials, by name. */
  attachments?: ReadonlyMap<string, Uint8Array>;
}
