export { type ErrorCode, VoxleafError } from '../voxels/errors.js';
export * from '../voxels/box.js';
export type { CollisionWorld } from '../voxels/collision.js';
