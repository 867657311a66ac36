import type { VoxelModel } from '../voxels/voxel-model.js';

export type VoxelFormat = 'vox' | 'sponge' | 'litematic' | 'structure' | 'mcedit';

export interface ImportedModel extends VoxelModel {
  format: VoxelFormat;
  /** The Minecraft blocks in use that are not vanilla, sorted, each once. They are drawn with a guessed look. */
  unknownBlocks: string[];
  /** One line for each thing that was guessed at or left out. `bake` passes them to `onWarning`. */
  warnings: string[];
}
