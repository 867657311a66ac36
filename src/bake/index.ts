export { bake } from './bake.js';
export { bakeInWorker } from './bake-in-worker.js';
export type { BakeOptions, BakeProgress, BakeSource } from './bake-options.js';
export type { Quality } from '../leaves/quality.js';
export { type MissedLeaf, type Verdict, type VerifyOptions, verify } from './verify.js';
export { VoxleafError } from '../voxels/errors.js';

export { type GenerateOptions, type GeneratorKind, generate } from './generate/generate.js';
export { type ModelOptions, modelFromArray, modelFromFunction } from './model-from.js';
export { sourceFromLevel } from './source-from-level.js';
export type { VoxelModel } from '../voxels/voxel-model.js';

export type { ImportedModel, VoxelFormat, WorldPart } from '../import/imported-model.js';
export { type Archive, type ReadEntry, readFileOrFolder } from '../import/archive.js';
export { readVoxels } from '../import/read-voxels.js';
export { writeVox } from '../import/vox-writer.js';
export {
  type LevelSource,
  type SourceOptions,
  type ReadFile,
  applyLevelFile,
  blankModel,
  isLevelFile,
  isPack,
  readSource,
} from '../import/read-source.js';
export {
  type LevelFile,
  type MaterialOverride,
  type VoxelEdit,
  formatLevelFile,
  parseLevelFile,
} from '../import/level-file.js';
export { designOf } from '../import/level/design.js';

export * from './draft/index.js';

/** @internal Only the project's own tools use these. */
export { checkBounds, nameFile } from '../import/limits.js';
/** @internal */
export { ROOM_DEFAULTS } from '../import/level/rooms.js';
/** @internal */
export { loadMesher } from './load-mesher.js';
export { applyResourcePacks } from '../import/resource-packs.js';
export { type ResourcePack, isResourcePack, readResourcePacks } from '../import/resource-pack/pack-files.js';
