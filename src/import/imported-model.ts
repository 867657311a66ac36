import type { LevelDesign } from '../pack/content.js';
import type { Box, Vec3 } from '../voxels/box.js';
import type { VoxelModel } from '../voxels/voxel-model.js';

export type VoxelFormat = 'vox' | 'sponge' | 'litematic' | 'structure' | 'mcedit' | 'mcstructure' | 'world';

/** The part of a Minecraft world to read. */
export interface WorldPart {
  /** `overworld`, `the_nether`, `the_end`, or the name of another, such as `mymod:moon`. The default is the overworld. */
  dimension?: string;
  /** In the game's coordinates. The default is every finished chunk. */
  box?: Box;
}

export interface ImportedModel extends VoxelModel {
  /** It is `none` for a level file that names no voxel file. */
  format: VoxelFormat | 'none';
  /** The Minecraft blocks in use that are not vanilla, sorted, each once. They are drawn with a guessed look. */
  unknownBlocks: string[];
  /** One line for each thing that was guessed at or left out. `bake` passes them to `onWarning`. */
  warnings: string[];
  /** What the file itself says of the level, such as where a world's player stands. */
  design?: Partial<LevelDesign>;
  /** Of a world: the place in the game that is 0, 0, 0 here. Only a world that lies far from the origin is moved. */
  origin?: Vec3;
}
