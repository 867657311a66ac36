export { type ErrorCode, VoxleafError } from '../voxels/errors.js';
export {
  AXES,
  type Box,
  type Vec3,
  boxContains,
  boxEncloses,
  boxOf,
  boxSize,
  boxVolume,
  boxesOverlap,
  growBox,
  intersectBox,
  isEmptyBox,
  splitBox,
  unionBox,
  vec3,
  voxelBox,
} from '../voxels/box.js';
export type { CollisionWorld } from '../voxels/collision.js';
export { type OpenOptions, type PackInput, openLevel } from './open-level.js';
export { Level } from './level.js';
export { LevelCuller, type LevelVisibility } from './level-culler.js';
export type { LevelEvents, VoxelLight } from './level-queries.js';
export type { DoorHandle, DoorOptions } from './door-handle.js';
export type { Hold } from './chunk-cache.js';
export type { VoxelList } from './edit/brushes.js';
export type { Delta } from './edit/delta.js';
export type { ImportOptions, ImportResult } from './edit/import-edit.js';
export type { EditStore } from './save/edit-store.js';
export { editStore } from './save/save-slot.js';
export type { StrandedEdits } from './save/stranded-edits.js';
export type { BoxLike, Place, Point } from './query/places.js';
export type { Pvs } from './query/pvs.js';
export type { RayHit, RayOptions } from './query/raycast.js';
export type { ReachedLeaf, WalkOptions } from './query/walk.js';
export type * from '../pack/content.js';
export type { Progress } from '../pack/pack-reader.js';
export type { RetryOptions } from '../pack/retry.js';
export { AIR, type Material, type ModelQuad } from '../voxels/materials.js';
export { seededRandom } from '../voxels/random.js';
export type { LeafTree } from '../leaves/leaf-tree.js';
