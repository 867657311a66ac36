import type { LeafTree } from '../leaves/leaf-tree.js';
import { partition } from '../leaves/partition.js';
import { Level } from '../level/level.js';
import { ModelSource } from '../level/source/model-source.js';
import { bakeLight } from '../light/bake-light.js';
import { type Box, isEmptyBox, voxelBox } from '../voxels/box.js';
import type { ChunkStore } from '../voxels/chunk-store.js';
import { OpacityGrid } from '../voxels/opacity-grid.js';
import type { BakeOptions, BakeSource } from './bake-options.js';
import { litContent, prepareSource } from './prepare-source.js';

export interface LevelFromSourceOptions extends Pick<BakeOptions, 'readFile' | 'onWarning'> {
  /** Error messages call the level by this name. */
  name?: string;
  /** @internal The model's light, if it is known already. The level takes the store over and writes to it. */
  light?: ChunkStore;
}

/**
 * Opens a voxel model as a level without baking it. Every voxel stays in memory, edits are not saved, and the model's
 * own chunks are never written to. The whole model is one leaf, so the design's authored leaves are left out.
 *
 * @example
 * const world = await VoxelWorld.load(await levelFromSource(generate('rooms')));
 */
export async function levelFromSource(source: BakeSource, options: LevelFromSourceOptions = {}): Promise<Level> {
  const { voxels, materials } = source;
  const { design, attachments, bounds, inner, voxelCount } = await prepareSource(source, options);
  const { name = 'The level', light = bakeLight(voxels, materials) } = options;
  const content = litContent(source, bounds, light, { ...design, leaves: [] });
  const tree = oneLeaf(inner);
  return new Level(new ModelSource({ name, voxels, materials, light, tree, bounds, voxelCount, content, attachments }));
}

/** A tree with one leaf that fills the box, and the leaves outside it. */
function oneLeaf(box: Box): LeafTree {
  const inner = isEmptyBox(box) ? voxelBox(0, 0, 0) : box;
  return partition(new OpacityGrid(inner), { authored: [{ name: '', ...inner }] });
}
