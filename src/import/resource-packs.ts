import type { VoxelModel } from '../voxels/voxel-model.js';
import type { ResourcePack } from './resource-pack/pack-files.js';

/**
 * Returns a copy of a model whose Minecraft blocks have the models and textures of some packs. A later pack replaces the
 * files of an earlier one, and a block that they all lack keeps its colour.
 *
 * @example
 * const textured = await applyResourcePacks(await readVoxels(bytes, 'castle.schem'), [{ name: 'pack.zip', files: zip }]);
 */
export async function applyResourcePacks<Model extends VoxelModel & { warnings?: readonly string[] }>(
  model: Model,
  packs: readonly ResourcePack[],
): Promise<Model> {
  if (packs.length === 0) return model;
  // This is loaded on first use, so that other levels do not pay for the PNG decoder.
  const { applyPacks } = await import('./resource-pack/apply-packs.js');
  const { materials, attachments, warnings } = await applyPacks(model, packs);
  return { ...model, materials, attachments, warnings: [...(model.warnings ?? []), ...warnings] };
}
