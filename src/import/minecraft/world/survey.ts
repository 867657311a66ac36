import { type Box, type Vec3, boxContains, boxSize, intersectBox, unionBox, vec3 } from '../../../voxels/box.js';
import { MAX_COORDINATE, MAX_EXTENT } from '../../../voxels/chunk-store.js';
import { VoxleafError } from '../../../voxels/errors.js';
import { AIR } from '../../../voxels/materials.js';
import { MAX_CHUNKS } from '../../limits.js';
import { BlockSet } from '../block-set.js';
import type { Compound } from '../nbt.js';
import type { Place } from './player.js';
import type { ReadChunk, Region } from './region.js';
import { isFinished, sectionsOf } from './sections.js';
import { WorldBlocks } from './world-blocks.js';

// These steps size a world up from its headers and a few of its chunks, so that one past the limits is refused at once.

/** A far world is moved by a multiple of this. It is a multiple of 16, and leaves coordinates easy to convert. */
const SHIFT_STEP = 10_000;

/** The edge of the box that is suggested for a world past the limits. */
const SUGGESTED_EDGE = 1024;

const SAMPLES = 100;

/** An estimate from samples must be this many times the limit before it is believed. */
const ESTIMATE_MARGIN = 1.25;

/** A chunk that is damaged counts as unfinished here. It is reported when the blocks are read. */
const finishedChunk = (read: ReadChunk, slot: number): Promise<Compound | undefined> =>
  read(slot).then(
    (root) => (isFinished(root) ? root : undefined),
    () => undefined,
  );

const storedBox = (region: Region): Box => Array.from(region.slots, (slot) => region.boxOf(slot)).reduce(unionBox);

const isFar = ({ min, max }: Box, axis: number): boolean => Math.max(-min[axis], max[axis]) > MAX_COORDINATE;

/** Whether a box is wider than a level can be. */
export const isTooWide = (box: Box): boolean => boxSize(box).some((edge) => edge > MAX_EXTENT);

/**
 * Returns a box around the finished chunks, or undefined if there are none. Where that decides whether the world fits or
 * has to be moved, the box is tight, since a treasure map is enough to leave unfinished chunks far away.
 */
export async function extentOf(regions: Region[], box: Box): Promise<Box | undefined> {
  if (regions.length === 0) return undefined;
  const extent = intersectBox(regions.map(storedBox).reduce(unionBox), box);
  if (!isTooWide(extent) && !isFar(extent, 0) && !isFar(extent, 2)) return extent;
  for (const axis of [0, 2]) {
    extent.min[axis] = -(await farthest(regions, ({ min }) => -min[axis]));
    if (extent.min[axis] === Infinity) return undefined;
    extent.max[axis] = await farthest(regions, ({ max }) => max[axis]);
  }
  return intersectBox(extent, box);
}

/** Returns the highest `reach` of a finished chunk. It opens only the regions that could hold a higher one. */
async function farthest(regions: Region[], reach: (box: Box) => number): Promise<number> {
  let best = -Infinity;
  for (const region of regions.toSorted((a, b) => reach(b.box) - reach(a.box))) {
    if (reach(region.box) <= best) break;
    const reachOf = (slot: number): number => reach(region.boxOf(slot));
    let read: ReadChunk | undefined;
    for (const slot of region.slots.toSorted((a, b) => reachOf(b) - reachOf(a)))
      if (reachOf(slot) > best && (await finishedChunk((read ??= await region.open()), slot))) best = reachOf(slot);
  }
  return best;
}

/** Whether evenly spread samples show that the world fills more of our own chunks than the limit. */
export async function isTooFull(regions: Region[], box: Box): Promise<boolean> {
  const stored = regions.reduce((sum, { slots }) => sum + slots.length, 0);
  // Four of the game's chunks share ours, so a world of the game's own height fills three for each.
  if (3 * stored <= MAX_CHUNKS) return false;
  const blocks = new WorldBlocks(new BlockSet());
  const stride = Math.floor(stored / SAMPLES) | 1;
  let [next, filled] = [stride >> 1, 0];
  for (const region of regions) {
    for (let read: ReadChunk | undefined; next < region.slots.length; next += stride) {
      const root = await finishedChunk((read ??= await region.open()), region.slots[next]);
      filled += root ? filledLayers(root, blocks, box) : 0;
    }
    next -= region.slots.length;
  }
  return (filled * stride) / 4 > ESTIMATE_MARGIN * MAX_CHUNKS;
}

/** Counts the layers, 32 blocks high, in which a chunk has a block. */
function filledLayers(root: Compound, blocks: WorldBlocks, { min, max }: Box): number {
  try {
    const inside = sectionsOf(root, blocks).filter(({ bottom }) => bottom + 16 > min[1] && bottom < max[1]);
    const filled = inside.filter(({ cells, palette }) =>
      cells.some((at) => palette[at].id !== AIR && palette[at].idIn('') !== AIR),
    );
    return new Set(filled.map(({ bottom }) => bottom >> 5)).size;
  } catch (error) {
    if (error instanceof VoxleafError) return 0;
    throw error;
  }
}

/** Returns the place in the world that becomes the level's origin. It is 0 on each axis on which the world is in range. */
export const originOf = (extent: Box): Vec3 =>
  vec3((axis) =>
    isFar(extent, axis) ? SHIFT_STEP * Math.round((extent.min[axis] + extent.max[axis]) / 2 / SHIFT_STEP) : 0,
  );

/** The refusal of a world that is past a limit. It suggests a box around the start, or else around the fullest region. */
export function tooLarge(limit: string, extent: Box, regions: Region[], places: Place[]): VoxleafError {
  const { min, max } = storedBox(regions.reduce((a, b) => (b.slots.length > a.slots.length ? b : a)));
  const isInside = (box: Box, [x, , z]: Vec3): boolean => boxContains(box, x, box.min[1], z);
  const start = places.find(({ position }) =>
    regions.some((region) => isInside(intersectBox(region.box, extent), position)),
  );
  const middle = start?.position ?? vec3((axis) => (min[axis] + max[axis]) / 2);
  const low = vec3((axis) => 16 * Math.round(middle[axis] / 16) - SUGGESTED_EDGE / 2);
  const part = intersectBox(extent, {
    min: [low[0], -64, low[2]],
    max: [low[0] + SUGGESTED_EDGE, 320, low[2] + SUGGESTED_EDGE],
  });
  const [width, , depth] = boxSize(extent);
  const span = (axis: number): string => `${'xyz'[axis]} ${extent.min[axis]} to ${extent.max[axis]}`;
  return new VoxleafError(
    'limit',
    `spans ${width} x ${depth} blocks (${span(0)}, ${span(2)}), and the limit is ${limit}; ` +
      `choose a part with --box ${[...part.min, ...part.max].join(',')}, or with "box" in a level file`,
  );
}
