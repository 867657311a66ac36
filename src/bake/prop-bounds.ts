import type { ReadFile } from '../import/read-source.js';
import { isVox, readVoxels } from '../import/read-voxels.js';
import type { Door, PlacedProp, Prop } from '../pack/content.js';
import { type Box, unionBox, vec3 } from '../voxels/box.js';
import { propMatrix, transformBox } from './props/transform.js';

export interface PlacedProps {
  props: PlacedProp[];
  /** The `.vox` models as GLB files for the pack, by their paths. */
  attachments: Map<string, Uint8Array>;
  /** One line for each model that could not be read. */
  warnings: string[];
}

export interface MeasuredModel {
  box: Box;
  triangles: number;
  /** A `.vox` model as a GLB file. */
  glb?: Uint8Array;
}

/** Stands in for a model that the bake cannot read. The game may still serve it, and the runtime then measures it. */
const UNKNOWN_SIZE: Box = { min: [-0.5, 0, -0.5], max: [0.5, 1, 0.5] };

/** Bounds are rounded outwards to 1 / `STEP`, so that the pack is the same although engines differ in `Math.sin`. */
const STEP = 64;
const ROUNDING_NOISE = 1e-6;

export const modelsOf = (prop: Prop): string[] => [prop.model, ...prop.lods.flatMap((lod) => lod.model ?? [])];

const roundOutwards = ({ min, max }: Box): Box => ({
  min: vec3((axis) => Math.floor(min[axis] * STEP + ROUNDING_NOISE) / STEP + 0),
  max: vec3((axis) => Math.ceil(max[axis] * STEP - ROUNDING_NOISE) / STEP + 0),
});

/** Reads and measures a prop's model. Its error is a warning that names the model. */
export async function measureModel(path: string, readFile?: ReadFile): Promise<MeasuredModel> {
  try {
    if (!readFile) throw new Error('cannot be read without a readFile option');
    const bytes = await readFile(path);
    const readBeside: ReadFile = (name) => readFile(path.replace(/[^/]*$/, () => name));
    // These are loaded on demand, so that a bake without props does not wait for the glTF library.
    const { measureGltf } = await import('./props/gltf-bounds.js');
    const glb = isVox(bytes)
      ? await (await import('./props/vox-to-glb.js')).voxToGlb(await readVoxels(bytes, path))
      : undefined;
    return { ...(await measureGltf(glb ?? bytes, readBeside)), glb };
  } catch (cause) {
    const why = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`prop model ${why.includes(path) ? why : `${path}: ${why}`}`, { cause });
  }
}

export function placeProp(prop: Prop, models: ReadonlyMap<string, MeasuredModel | undefined>): PlacedProp {
  const box = modelsOf(prop)
    .map((path) => models.get(path)?.box ?? UNKNOWN_SIZE)
    .reduce(unionBox);
  return { ...prop, bounds: roundOutwards(transformBox(box, propMatrix(prop))) };
}

/**
 * Gives each prop the box around its model and its LODs, and converts the `.vox` models of props and doors. A model that
 * cannot be read is a warning, and the rest go on.
 */
export async function placeProps(
  props: readonly Prop[],
  readFile?: ReadFile,
  doors: readonly Door[] = [],
): Promise<PlacedProps> {
  const models = new Map<string, MeasuredModel | undefined>();
  const attachments = new Map<string, Uint8Array>();
  const warnings: string[] = [];
  for (const path of new Set([...props.flatMap(modelsOf), ...doors.flatMap((door) => door.model ?? [])])) {
    const model = await measureModel(path, readFile).catch((error: Error) => void warnings.push(error.message));
    models.set(path, model);
    if (model?.glb) attachments.set(path, model.glb);
  }
  return { props: props.map((prop) => placeProp(prop, models)), attachments, warnings };
}
