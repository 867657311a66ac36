import { type Box, type Vec3, boxesOverlap, intersectBox, isEmptyBox, vec3 } from '../../../voxels/box.js';
import { type Chunk, ChunkStore, MAX_EXTENT, chunkKeyAt, indexInChunk } from '../../../voxels/chunk-store.js';
import { VoxleafError } from '../../../voxels/errors.js';
import { AIR } from '../../../voxels/materials.js';
import type { Archive } from '../../archive.js';
import type { WorldPart } from '../../imported-model.js';
import { MAX_CHUNKS, badInput } from '../../limits.js';
import { BlockSet } from '../block-set.js';
import type { Build } from '../finish-build.js';
import { findDimension } from './dimensions.js';
import { readPlaces } from './player.js';
import { Region, columnBox } from './region.js';
import { type Section, isFinished, sectionsOf } from './sections.js';
import { chooseStart } from './start.js';
import { extentOf, isTooFull, isTooWide, originOf, tooLarge } from './survey.js';
import { WorldBlocks } from './world-blocks.js';

/** Damage past this many reports is only counted. */
const MOST_REPORTED = 10;

const EVERYWHERE = columnBox(-(2 ** 25), -(2 ** 25), 2 ** 26);

/** Runs a step that may meet damage. If it does, the damage is reported, and the result is undefined. */
type Attempt = <Result>(subject: string, step: () => Promise<Result>) => Promise<Result | undefined>;

/** Reads one dimension of a Java Edition save, with one region file in memory at a time. */
export async function readWorld(files: Archive, { dimension: wanted, box = EVERYWHERE }: WorldPart): Promise<Build> {
  if (![...box.min, ...box.max].every(Number.isInteger) || isEmptyBox(box))
    throw badInput('the box must have whole numbers, and corners that differ on every axis');
  const damage: string[] = [];
  const attempt: Attempt = (subject, step) =>
    step().catch((error: unknown) => {
      if (!(error instanceof VoxleafError) || error.code === 'network') throw error;
      return void damage.push(`left out ${subject}: ${error.message}`);
    });
  const nothingFound = (): Error =>
    badInput(
      `has no finished chunk with blocks${box === EVERYWHERE ? '' : ' in that box'}${damage[0] ? `; ${damage[0]}` : ''}`,
    );

  const dimension = findDimension(files, wanted);
  const regions = await listRegions(files, dimension.regionPaths, box, attempt);
  const places = (await attempt('the start in level.dat', () => readPlaces(files, dimension))) ?? [];
  const extent = await extentOf(regions, box);
  if (!extent) throw nothingFound();
  if (isTooWide(extent)) throw tooLarge(`${MAX_EXTENT} an axis`, extent, regions, places);
  const tooFull = tooLarge(`${MAX_CHUNKS.toLocaleString('en')} occupied cubes of 32 blocks`, extent, regions, places);
  if (await isTooFull(regions, box)) throw tooFull;

  const [blocks, voxels, origin] = [new BlockSet(), new ChunkStore(), originOf(extent)];
  const worldBlocks = new WorldBlocks(blocks);
  for (const region of regions) {
    const read = await attempt(region.path, () => region.open());
    for (const slot of read ? region.slots : []) {
      const { min } = region.boxOf(slot);
      const sections = await attempt(`the chunk at x ${min[0]}, z ${min[2]} in ${region.path}`, async () => {
        const root = await read!(slot);
        return isFinished(root) ? sectionsOf(root, worldBlocks) : [];
      });
      for (const section of sections ?? [])
        placeSection(voxels, section, [min[0], section.bottom, min[2]], extent, origin);
      if (voxels.chunks.size > MAX_CHUNKS) throw tooFull;
    }
  }
  if (voxels.chunks.size === 0) throw nothingFound();

  const warnings = damage.slice(0, MOST_REPORTED);
  if (damage.length > MOST_REPORTED) warnings.push(`left out ${damage.length - MOST_REPORTED} more damaged parts`);
  if (origin.some(Boolean))
    warnings.push(`lies far from the origin, so it was moved: ${origin.join(', ')} in the game is 0, 0, 0 here`);
  const moved = places.map((place) => ({ ...place, position: vec3((axis) => place.position[axis] - origin[axis]) }));
  const start = chooseStart({ voxels, materials: blocks.materials }, moved);
  return { voxels, blocks, format: 'world', warnings, origin, design: start && { start } };
}

/** Lists the regions that have chunks in the box, each with just those slots. */
async function listRegions(files: Archive, paths: string[], box: Box, attempt: Attempt): Promise<Region[]> {
  const regions: Region[] = [];
  for (const path of paths)
    await attempt(path, async () => {
      const region = await Region.locate(files, path);
      if (!boxesOverlap(region.box, box)) return;
      await region.list();
      if (box !== EVERYWHERE) region.slots = region.slots.filter((slot) => boxesOverlap(region.boxOf(slot), box));
      if (region.slots.length > 0) regions.push(region);
    });
  return regions;
}

/** Writes the part of a section that is in the box. `origin` is a multiple of 16, so it all lies in one of our chunks. */
function placeSection(voxels: ChunkStore, section: Section, corner: Vec3, box: Box, origin: Vec3): void {
  const { cells, palette, biomeAt } = section;
  if (palette.length === 1 && palette[0].id === AIR) return;
  const part = intersectBox(box, { min: corner, max: vec3((axis) => corner[axis] + 16) });
  if (isEmptyBox(part)) return;
  const [x0, y0, z0] = vec3((axis) => part.min[axis] - corner[axis]);
  const [x1, y1, z1] = vec3((axis) => part.max[axis] - corner[axis]);
  const target = vec3((axis) => corner[axis] - origin[axis]);
  const offset = indexInChunk(...target);
  let chunk: Chunk | undefined;
  for (let y = y0; y < y1; y++)
    for (let z = z0; z < z1; z++)
      for (let x = x0; x < x1; x++) {
        const cell = x | (z << 4) | (y << 8);
        const block = palette[cells[cell]];
        const id = block.id >= 0 ? block.id : block.idIn(biomeAt(cell));
        if (id !== AIR) (chunk ??= voxels.ensureChunk(chunkKeyAt(...target)))[offset + indexInChunk(x, y, z)] = id;
      }
}
