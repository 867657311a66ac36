import { bodyLight, centreVoxel } from '../light/body-light.js';
import type { LevelContent, LevelDesign, PlacedProp } from '../pack/content.js';
import { type Box, unionBox } from '../voxels/box.js';
import type { ChunkStore } from '../voxels/chunk-store.js';
import type { VoxelModel } from '../voxels/voxel-model.js';
import type { BakeOptions, BakeSource } from './bake-options.js';
import { type PlacedProps, placeProps } from './prop-bounds.js';
import { findStart } from './start/find-start.js';

// These steps are the same for a baked level and for one that is opened straight from memory.

export type PlacedDesign = Omit<LevelDesign, 'props'> & { props: PlacedProp[] };

export interface PreparedSource {
  design: PlacedDesign;
  attachments: PlacedProps['attachments'];
  /** The box around the voxels. */
  bounds: Box;
  /** The box around the voxels, the authored leaves and the doors. The inside leaves tile it. */
  inner: Box;
  voxelCount: number;
}

/** Fills in the design's defaults, measures the voxels and the props, and reports the source's warnings. */
export async function prepareSource(
  { voxels, attachments: carried = new Map(), design = {}, placed, warnings = [] }: BakeSource,
  { readFile, onWarning = console.warn }: Pick<BakeOptions, 'readFile' | 'onWarning'>,
): Promise<PreparedSource> {
  const { leaves = [], doors = [], lights = [], entities = [], tour = [], fog, sky, start, textures } = design;
  const {
    props,
    attachments,
    warnings: unread,
  } = placed
    ? { ...placed, warnings: [] }
    : await placeProps(
        design.props ?? [],
        readFile,
        doors.filter(({ model = '' }) => !carried.has(model)),
      );
  for (const warning of [...warnings, ...unread]) onWarning(warning);
  const { bounds, count: voxelCount } = voxels.measure();
  return {
    design: { leaves, doors, props, lights, entities, tour, fog, sky, start, textures },
    attachments: new Map([...attachments, ...carried]),
    bounds,
    inner: [...leaves, ...doors].reduce<Box>(unionBox, bounds),
    voxelCount,
  };
}

/** Adds what depends on the light to a design: the start, and the light that falls on each prop and door. */
export function litContent(model: VoxelModel, bounds: Box, light: ChunkStore, design: PlacedDesign): LevelContent {
  const { doors, props } = design;
  const lightOf = (body: Box): number => bodyLight(body, (box) => light.read(box));
  const obstacles = [...doors, ...props.filter((prop) => prop.collides).map((prop) => prop.bounds)];
  return {
    ...design,
    start: findStart({ ...model, bounds, light, obstacles }, design.start),
    bakedLight: { props: props.map((prop) => lightOf(prop.bounds)), doors: doors.map(centreVoxel).map(lightOf) },
  };
}
