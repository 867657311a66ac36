export type { Box, Vec3 } from '../voxels/box.js';
export { type ErrorCode, VoxleafError } from '../voxels/errors.js';
export { type CullView, type ThreeCamera, threeView } from './cull-view.js';
export { OcclusionCuller } from './occlusion-culler.js';
export type { Placement } from './placement.js';
export type { ChunkListOptions, Visibility } from './visibility.js';
