import type { LevelDesign } from '../pack/content.js';
import { PACK_FORMAT } from '../pack/pack-index.js';
import { unionBox } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';
import type { VoxelModel } from '../voxels/voxel-model.js';
import type { ReadFile } from './archive.js';
import type { ImportedModel } from './imported-model.js';
import { type LevelFile, parseLevelFile } from './level-file.js';
import { designOf } from './level/design.js';
import { applyEdits } from './level/edits.js';
import { MaterialNames } from './level/material-names.js';
import { overrideMaterials } from './level/overrides.js';
import { checkBounds, nameFile } from './limits.js';
import { isVoxelFile, readVoxels, startsWith } from './read-voxels.js';
import { quote } from './suggest.js';

export type { ReadFile };

/** A voxel file or a level file, read and ready for `bake`. */
export interface LevelSource extends ImportedModel {
  design: LevelDesign;
  /** The level file, if the input was one. */
  file?: LevelFile;
}

/**
 * Returns a copy of the model with a level file's design, edits and material overrides. Its `warnings` has a line for
 * each material that the level file names and the model lacks.
 */
export function applyLevelFile<Model extends VoxelModel>(
  model: Model,
  file: LevelFile,
): Model & { design: LevelDesign; file: LevelFile; warnings: string[] } {
  const design = designOf(file);
  const names = new MaterialNames(model.materials);
  const edited = applyEdits(model, file.edits ?? [], names);
  const { voxels, materials } = overrideMaterials(edited, file.materials ?? {}, design.textures, names);
  const boxes = [...design.leaves, ...design.doors];
  if (boxes.length > 0) checkBounds(boxes.reduce(unionBox, voxels.measure().bounds), 'with its leaves and doors, it ');
  return { ...model, voxels, materials, design, file, warnings: names.warnings };
}

/** Whether a file is a pack. If its content is not recognised its name decides, so that a damaged pack counts too. */
export const isPack = (bytes: Uint8Array, fileName: string): boolean =>
  startsWith(bytes, PACK_FORMAT.magic) || (/\.voxleaf$/i.test(fileName) && !isVoxelFile(bytes));

/** Whether `readSource` would read these bytes as a level file. */
export const isLevelFile = (bytes: Uint8Array, fileName: string): boolean =>
  !isVoxelFile(bytes) && (/\.json$/i.test(fileName) || /^\s*\{/.test(new TextDecoder().decode(bytes.subarray(0, 256))));

/** Reads a voxel file of any format, or a level file and the voxel file that it names. */
export async function readSource(bytes: Uint8Array, fileName: string, readFile: ReadFile): Promise<LevelSource> {
  if (!isLevelFile(bytes, fileName))
    return { ...(await readVoxels(bytes, fileName)), design: designOf({ voxels: fileName }) };
  const file = await parseLevelFile(bytes, fileName);
  const voxelBytes = await readFile(file.voxels).catch((cause: unknown) => {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new VoxleafError('input', `${fileName}: voxels: cannot read ${quote(file.voxels)}: ${reason}`, { cause });
  });
  const model = await readVoxels(voxelBytes, file.voxels);
  try {
    const source = applyLevelFile(model, file);
    return { ...source, warnings: [...model.warnings, ...source.warnings.map((line) => `${fileName}: ${line}`)] };
  } catch (error) {
    throw nameFile(error, fileName);
  }
}
