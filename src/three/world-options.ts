import type { OpenOptions } from '../level/open-level.js';
import type { Progress } from '../pack/pack-reader.js';
import type { CullingMode } from '../visibility/culler.js';
import type { Vec3 } from '../voxels/box.js';
import type { FurnishOptions } from './furnish/furnishings.js';
import type { VoxelMaterialOptions } from './material/voxel-materials.js';
import type { WorldSettings } from './world-settings.js';

export interface WorldProgress extends Progress {
  /** `index` counts the bytes of the pack's index, and then `leaves` the leaves around the start. */
  step: 'index' | 'leaves';
}

export interface WorldOptions
  extends
    Partial<WorldSettings>,
    FurnishOptions,
    Pick<OpenOptions, 'retry' | 'edits'>,
    Pick<VoxelMaterialOptions, 'material' | 'skyBrightness' | 'lightFloor' | 'toneVariation'> {
  /** Gives up loading. It has no effect once the world has loaded. */
  signal?: AbortSignal;
  onProgress?: (progress: WorldProgress) => void;
  /** The clock of checks, effects and `prefetchTime`, in milliseconds. */
  now?: () => number;
  culling?: CullingMode;
  /** Comes with a preset, whose `viewDistance` it scales to the level's body. */
  referenceHeight?: number;
  /** The eye around which leaves load first, or `false` for none. Defaults to the level's start. */
  start?: Vec3 | false;
}

export interface WorldStats {
  /** Voxel triangles for the camera of the last update. */
  triangles: number;
  /** This and the next two count leaves. */
  drawn: number;
  resident: number;
  total: number;
  /** The size of the resident meshes, which `memoryBudget` limits. */
  bytes: number;
  /** What voxels take on the GPU: the vertices, indices and face texels that each pass has cached. */
  gpuBytes: number;
  /** Loads under way, in the unit of `loadsPerFrame`. */
  loading: number;
  /** Requests that the mesh workers have yet to answer. */
  meshing: number;
}
