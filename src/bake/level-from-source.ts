import type { LeafTree } from '../leaves/leaf-tree.js';
import { partition } from '../leaves/partition.js';
import { Level } from '../level/level.js';
import { ModelSource } from '../level/source/model-source.js';
import { bakeLight } from '../light/bake-light.js';
import { bodyLight, centreVoxel } from '../light/body-light.js';
import type { LevelContent } from '../pack/content.js';
import { type Box, isEmptyBox, unionBox, voxelBox } from '../voxels/box.js';
import type { ChunkStore } from '../voxels/chunk-store.js';
import { OpacityGrid } from '../voxels/opacity-grid.js';
import type { BakeOptions, BakeSource } from './bake-options.js';
import { type PlacedProps, placeProps } from './prop-bounds.js';
import { findStart } from './start/find-start.js';

export interface LevelFromSourceOptions extends Pick<BakeOptions, 'readFile' | 'onWarning'> {
  /** Error messages call the level by this name. */
  name?: string;
  /** @internal The level's leaves. By default the whole model is one leaf, and the design's authored leaves are left out. */
  tree?: LeafTree;
  /** @internal The model's light, if it is known already. The level takes the store over and writes to it. */
  light?: ChunkStore;
}

/**
 * Opens a voxel model as a level without baking it. Every voxel stays in memory, edits are not saved, and the model's
 * own chunks are never written to. The level has no PVS, so any leaf may see any other.
 *
 * @example
 * const world = await VoxelWorld.load(await levelFromSource(generate('rooms')));
 */
export async function levelFromSource(source: BakeSource, options: LevelFromSourceOptions = {}): Promise<Level> {
  const { voxels, materials, design = {} } = source;
  const { name = 'The level', readFile, onWarning = console.warn } = options;
  const { leaves = [], doors = [], lights = [], entities = [], tour = [], fog, sky, textures } = design;
  const placed: Partial<PlacedProps> = source.placed ?? (await placeProps(design.props ?? [], readFile, doors));
  const { props = [], attachments = new Map(), warnings = [] } = placed;
  for (const warning of [...(source.warnings ?? []), ...warnings]) onWarning(warning);

  const { bounds, count: voxelCount } = voxels.measure();
  const tree = options.tree ?? oneLeaf([...leaves, ...doors].reduce<Box>(unionBox, bounds));
  const light = options.light ?? bakeLight(voxels, materials);
  const lightOf = (body: Box): number => bodyLight(body, (box) => light.read(box));
  const obstacles = [...doors, ...props.filter((prop) => prop.collides).map((prop) => prop.bounds)];
  const content: LevelContent = {
    leaves: options.tree ? leaves : [],
    doors,
    props,
    lights,
    entities,
    tour,
    fog,
    sky,
    textures,
    start: findStart({ voxels, materials, bounds, light, obstacles }, design.start),
    bakedLight: { props: props.map((prop) => lightOf(prop.bounds)), doors: doors.map(centreVoxel).map(lightOf) },
  };
  return new Level(new ModelSource({ name, voxels, materials, light, tree, bounds, voxelCount, content, attachments }));
}

/** A tree with one leaf that fills the box, and the leaves outside it. */
function oneLeaf(box: Box): LeafTree {
  const inner = isEmptyBox(box) ? voxelBox(0, 0, 0) : box;
  return partition(new OpacityGrid(inner), { authored: [{ name: '', ...inner }] });
}
