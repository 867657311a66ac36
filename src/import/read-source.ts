import type { LevelDesign } from '../pack/content.js';
import { PACK_FORMAT } from '../pack/pack-index.js';
import { unionBox } from '../voxels/box.js';
import { ChunkStore } from '../voxels/chunk-store.js';
import { VoxleafError } from '../voxels/errors.js';
import { AIR_MATERIAL } from '../voxels/materials.js';
import type { VoxelModel } from '../voxels/voxel-model.js';
import { type Archive, type ReadFile, readFileOrFolder } from './archive.js';
import type { ImportedModel, WorldPart } from './imported-model.js';
import { type LevelFile, parseLevelFile } from './level-file.js';
import { designOf } from './level/design.js';
import { addMaterials, applyEdits } from './level/edits.js';
import { MaterialNames } from './level/material-names.js';
import { overrideMaterials } from './level/overrides.js';
import { checkBounds, nameFile } from './limits.js';
import { isVoxelFile, readVoxels, startsWith } from './read-voxels.js';
import { type ResourcePack, readResourcePacks } from './resource-pack/pack-files.js';
import { applyResourcePacks } from './resource-packs.js';
import { quote } from './suggest.js';

export type { ReadFile };

/** A voxel file or a level file, read and ready for `bake`. */
export interface LevelSource extends ImportedModel {
  design: LevelDesign;
  /** The level file, if the input was one. */
  file?: LevelFile;
}

export interface SourceOptions extends WorldPart {
  /** These go on top of the level file's own. */
  resourcePacks?: readonly ResourcePack[];
}

/** Adds what a model says of its level to a design. The model's start counts unless the design has a position. */
function withOwnDesign({ design: own }: Pick<ImportedModel, 'design'>, design: LevelDesign): LevelDesign {
  return own?.start && !design.start?.position ? { ...design, start: { ...own.start, ...design.start } } : design;
}

/** The model to which a level file that names no voxel file is applied. */
export const blankModel = (): ImportedModel => ({
  voxels: new ChunkStore(),
  materials: [AIR_MATERIAL],
  format: 'none',
  unknownBlocks: [],
  warnings: [],
});

/**
 * Returns a copy of the model with a level file's design, rooms, edits and material overrides. Its `warnings` has a
 * line for each material that the level file names and the model lacks.
 */
export function applyLevelFile<Model extends VoxelModel & Pick<ImportedModel, 'design'>>(
  model: Model,
  file: LevelFile,
): Model & { design: LevelDesign; file: LevelFile; warnings: string[] } {
  const design = withOwnDesign(model, designOf(file));
  const all = addMaterials(model.materials, file);
  const names = new MaterialNames(all, file.voxels === undefined ? 'the level' : undefined);
  const edited = applyEdits({ voxels: model.voxels, materials: all }, file, names);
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

/**
 * Reads whatever `readVoxels` does, or a level file and the voxels that it names. The options go before the level file's own
 * `dimension` and `box`.
 */
export async function readSource(
  input: Uint8Array | Archive,
  fileName: string,
  readFile: ReadFile,
  { resourcePacks = [], ...part }: SourceOptions = {},
): Promise<LevelSource> {
  if (!(input instanceof Uint8Array && isLevelFile(input, fileName))) {
    const model = await applyResourcePacks(await readVoxels(input, fileName, part), resourcePacks);
    return { ...model, design: withOwnDesign(model, designOf({})) };
  }
  const file = await parseLevelFile(input, fileName);
  const { dimension = file.dimension, box = file.box } = part;
  const explain = (cause: unknown): never => {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new VoxleafError('input', `${fileName}: voxels: cannot read ${quote(file.voxels)}: ${reason}`, { cause });
  };
  const plain = file.voxels
    ? await readVoxels(await readFileOrFolder(readFile, file.voxels).catch(explain), file.voxels, { dimension, box })
    : blankModel();
  const ownPacks = await readResourcePacks(file.resourcePacks ?? [], readFile).catch((error: unknown) => {
    throw nameFile(error, fileName);
  });
  const model = await applyResourcePacks(plain, [...ownPacks, ...resourcePacks]);
  try {
    const source = applyLevelFile(model, file);
    return { ...source, warnings: [...model.warnings, ...source.warnings.map((line) => `${fileName}: ${line}`)] };
  } catch (error) {
    throw nameFile(error, fileName);
  }
}
