export { type GenerateOptions, type GeneratorKind, GENERATOR_KINDS, generate } from './generate/generate.js';
export { type LevelSource, type ReadFile, readSource } from '../import/read-source.js';
export { type ImportedModel, type VoxelFormat, readVoxels } from '../import/read-voxels.js';
export { writeVox } from '../import/vox-writer.js';
