/** Lengths are in voxels, and times in milliseconds. */
export interface StreamSettings {
  /** How often the current leaf is checked, which decides what stays resident. */
  checkInterval: number;
  /** The fastest that a camera is expected to move, in voxels a second. What it can reach is prefetched. */
  speed: number;
  /** The most loads that are uploaded in a frame at 60 Hz. A leaf counts as one load for each 16,384 voxels. */
  loadsPerFrame: number;
  /** The prefetch budget, in milliseconds of the main thread for each frame at 60 Hz. */
  prefetchTime: number;
  /** The most bytes of meshes to keep resident. What is drawn stays, even past this. */
  memoryBudget: number;
  /** How long a leaf that is no longer wanted stays resident, while there is room for it. */
  unloadDelay: number;
  /** How far coarse voxels may move a face, in pixels of a picture 1080 high. At 0 none are drawn. */
  pixelError: number;
  /** Blends voxel light across faces. */
  smoothLight: boolean;
  /** Darkens corners. */
  ambientOcclusion: boolean;
  /** @internal Voxels from this whole height up are drawn as air. It is the level tool's cut, for `frustum` culling. */
  maxHeight: number;
}
