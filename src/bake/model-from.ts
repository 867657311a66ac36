import { MAX_CELLS, checkBounds, checkLimit, nameFile } from '../import/limits.js';
import { type Box, type Vec3, boxVolume, intersectBox, vec3 } from '../voxels/box.js';
import { type Chunk, ChunkStore, chunkBox, chunkKeysIn, indexInChunk } from '../voxels/chunk-store.js';
import { VoxleafError } from '../voxels/errors.js';
import { AIR, AIR_MATERIAL, MAX_MATERIALS, type Material, createMaterial } from '../voxels/materials.js';
import type { VoxelModel } from '../voxels/voxel-model.js';

export interface ModelOptions {
  size: Readonly<Vec3>;
  /** The low corner. The default is `[0, 0, 0]`. */
  origin?: Readonly<Vec3>;
  /** The materials with ids 1, 2, 3 and so on; 0 is air. A number is the sRGB colour of an opaque cube. */
  palette: readonly (number | (Partial<Material> & { color: number }))[];
}

/**
 * Makes a model from a function that gives the material id at each voxel, in the level's coordinates.
 *
 * @example
 * const slope = modelFromFunction((x, y) => (y <= x / 4 ? 1 : 0), { size: [64, 16, 64], palette: [0x55aa33] });
 */
export function modelFromFunction(
  idAt: (x: number, y: number, z: number) => number,
  options: ModelOptions,
): VoxelModel {
  try {
    const box = boxOfModel(options);
    const materials = materialsOf(options.palette);
    const voxels = new ChunkStore();
    for (const key of chunkKeysIn(box)) fillChunk(voxels, key, box, idAt, materials.length);
    return { voxels, materials };
  } catch (error) {
    throw nameFile(error, 'the model');
  }
}

/** Makes a model from material ids in a flat array: x fastest, then y, then z. */
export function modelFromArray(ids: ArrayLike<number>, options: ModelOptions): VoxelModel {
  const [width, height, depth] = options.size;
  const [x0, y0, z0] = options.origin ?? [0, 0, 0];
  if (ids.length !== width * height * depth)
    throw new VoxleafError('input', `the model: ${ids.length} ids do not fill ${options.size.join(' x ')} voxels`);
  return modelFromFunction((x, y, z) => ids[x - x0 + width * (y - y0 + height * (z - z0))], options);
}

function boxOfModel({ size, origin = [0, 0, 0] }: ModelOptions): Box {
  const box = { min: vec3((axis) => origin[axis]), max: vec3((axis) => origin[axis] + size[axis]) };
  if (![...box.min, ...box.max].every(Number.isInteger) || size.some((edge) => edge < 1))
    throw new VoxleafError('input', 'its origin must be three whole numbers, and its size three of at least 1');
  checkBounds(box);
  checkLimit(boxVolume(box), MAX_CELLS, 'cells');
  return box;
}

function materialsOf(palette: ModelOptions['palette']): Material[] {
  checkLimit(palette.length + 1, MAX_MATERIALS, 'materials');
  const materials = palette.map((entry, index) => {
    const given = typeof entry === 'number' ? { color: entry } : entry;
    if (!Number.isInteger(given.color))
      throw new VoxleafError('input', `the colour of material ${index + 1} must be a number such as 0x55aa33`);
    return createMaterial(`color-${index + 1}`, given.color, given);
  });
  return [AIR_MATERIAL, ...materials];
}

function fillChunk(
  voxels: ChunkStore,
  key: number,
  box: Box,
  idAt: (x: number, y: number, z: number) => number,
  materialCount: number,
): void {
  const { min, max } = intersectBox(box, chunkBox(key));
  let chunk: Chunk | undefined;
  for (let z = min[2]; z < max[2]; z++)
    for (let y = min[1]; y < max[1]; y++)
      for (let x = min[0]; x < max[0]; x++) {
        const id = idAt(x, y, z);
        if (id === AIR) continue;
        if (id >>> 0 !== id || id >= materialCount)
          throw new VoxleafError('input', `the id at ${x}, ${y}, ${z} is ${id}, and must be 0 to ${materialCount - 1}`);
        (chunk ??= voxels.ensureChunk(key))[indexInChunk(x, y, z)] = id;
      }
}
