import type { LevelDesign } from '../pack/content.js';
import { unionBox } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';
import type { VoxelModel } from '../voxels/voxel-model.js';
import type { ImportedModel } from './imported-model.js';
import { type LevelFile, parseLevelFile } from './level-file.js';
import { designOf } from './level/design.js';
import { applyEdits } from './level/edits.js';
import { overrideMaterials } from './level/overrides.js';
import { checkBounds, nameFile } from './limits.js';
import { isVoxelFile, readVoxels } from './read-voxels.js';
import { quote } from './suggest.js';

/** Reads a file by its path from the input's folder, with forward slashes. */
export type ReadFile = (path: string) => Promise<Uint8Array>;

/** All that the bake needs. */
export interface LevelSource extends ImportedModel {
  design: LevelDesign;
  /** Where the input was a level file. */
  file?: LevelFile;
}

/** A model with a level file's design, edits and material overrides. The model itself is not changed. */
export function applyLevelFile<Model extends VoxelModel>(
  model: Model,
  file: LevelFile,
): Model & { design: LevelDesign; file: LevelFile } {
  const design = designOf(file);
  const { voxels, materials } = overrideMaterials(
    applyEdits(model, file.edits ?? []),
    file.materials ?? {},
    design.textures,
  );
  const boxes = [...design.leaves, ...design.doors];
  if (boxes.length > 0) checkBounds(boxes.reduce(unionBox, voxels.measure().bounds), 'with its leaves and doors, it ');
  return { ...model, voxels, materials, design, file };
}

/** Whether `readSource` takes these bytes for a level file. */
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
    return applyLevelFile(model, file);
  } catch (error) {
    throw nameFile(error, fileName);
  }
}
