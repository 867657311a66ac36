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

/** Stands in for a model that the bake cannot read. The game may still serve it, and the runtime then measures it. */
const UNKNOWN_SIZE: Box = { min: [-0.5, 0, -0.5], max: [0.5, 1, 0.5] };

/** Bounds are rounded outwards to 1 / `STEP`, so that the pack is the same although engines differ in `Math.sin`. */
const STEP = 64;
const ROUNDING_NOISE = 1e-6;

const modelsOf = (prop: Prop): string[] => [prop.model, ...prop.lods.flatMap((lod) => lod.model ?? [])];

const roundOutwards = ({ min, max }: Box): Box => ({
  min: vec3((axis) => Math.floor(min[axis] * STEP + ROUNDING_NOISE) / STEP + 0),
  max: vec3((axis) => Math.ceil(max[axis] * STEP - ROUNDING_NOISE) / STEP + 0),
});

async function measure(path: string, readFile: ReadFile): Promise<{ box: Box; glb?: Uint8Array }> {
  const bytes = await readFile(path);
  const readBeside: ReadFile = (name) => readFile(path.replace(/[^/]*$/, () => name));
  // This is loaded on demand, so that a bake without props does not wait for the glTF library.
  const { gltfBounds } = await import('./props/gltf-bounds.js');
  if (!isVox(bytes)) return { box: await gltfBounds(bytes, readBeside) };
  const { voxToGlb } = await import('./props/vox-to-glb.js');
  const glb = await voxToGlb(await readVoxels(bytes, path));
  return { box: await gltfBounds(glb, readBeside), glb };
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
  const boxes = new Map<string, Box>();
  const attachments = new Map<string, Uint8Array>();
  const warnings: string[] = [];
  for (const path of new Set([...props.flatMap(modelsOf), ...doors.flatMap((door) => door.model ?? [])])) {
    try {
      if (!readFile) throw new Error('cannot be read without a readFile option');
      const { box, glb } = await measure(path, readFile);
      boxes.set(path, box);
      if (glb) attachments.set(path, glb);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      warnings.push(`prop model ${cause.includes(path) ? cause : `${path}: ${cause}`}`);
    }
  }
  const place = (prop: Prop): PlacedProp => {
    const box = modelsOf(prop)
      .map((path) => boxes.get(path) ?? UNKNOWN_SIZE)
      .reduce(unionBox);
    return { ...prop, bounds: roundOutwards(transformBox(box, propMatrix(prop))) };
  };
  return { props: props.map(place), attachments, warnings };
}
