import type { Vec3 } from '../voxels/box.js';

/** Where voxels lie in an engine's world: the point `p` in voxels is at `origin + p × voxelSize`. */
export interface Placement {
  /** The edge of a voxel, in world units. The default is 1. */
  voxelSize: number;
  /** The world position of the low corner of voxel (0, 0, 0). The default is the world's origin. */
  origin: Readonly<Vec3>;
}
