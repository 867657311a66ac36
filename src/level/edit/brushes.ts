import { type Box, type Vec3, boxOf, boxVolume, growBox, vec3 } from '../../voxels/box.js';
import { MAX_COORDINATE, chunkKeyAt, chunkKeysIn } from '../../voxels/chunk-store.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { Material } from '../../voxels/materials.js';

/** The most that one edit may cover, which bounds the memory that it and its undo list take. */
export const MAX_EDIT_VOXELS = 2 ** 22;
export const MAX_EDIT_CHUNKS = 1024;

/** Four numbers a voxel: x, y, z and the material id. */
export type VoxelList = Int32Array;

/** One edit, checked, and safe from later changes to the arguments that it was made from. */
export interface Brush {
  /** The chunks that it may write to. */
  keys: number[];
  paint(set: (x: number, y: number, z: number, material: number) => void): void;
}

/** The id of a material given by id or by name. */
export function materialId(materials: readonly Material[], material: number | string): number {
  const id = typeof material === 'string' ? materials.findIndex(({ name }) => name === material) : material;
  if (!materials[id]) throw new VoxleafError('input', `The level has no material ${JSON.stringify(material)}`);
  return id;
}

/** The voxels that a box overlaps. Its corners may come in either order. */
export const boxBrush = (box: Box, material: number): Brush =>
  shapeBrush(boxOf(box.min, box.max), material, () => true);

/** The voxels whose centres lie in a sphere. */
export function sphereBrush([cx, cy, cz]: Readonly<Vec3>, radius: number, material: number): Brush {
  if (!(radius >= 0)) throw new VoxleafError('input', `A sphere cannot have the radius ${radius}`);
  const contains = (x: number, y: number, z: number): boolean =>
    (x + 0.5 - cx) ** 2 + (y + 0.5 - cy) ** 2 + (z + 0.5 - cz) ** 2 <= radius ** 2;
  return shapeBrush(growBox(boxOf([cx, cy, cz], [cx, cy, cz]), radius), material, contains);
}

export function listBrush(numbers: ArrayLike<number>, materials: readonly Material[]): Brush {
  if (numbers.length % 4 !== 0)
    throw new VoxleafError('input', 'A list of voxels has four numbers for each: x, y, z and material');
  checkLimit(numbers.length / 4, MAX_EDIT_VOXELS, 'voxels');
  const list = new Int32Array(numbers.length);
  const keys = new Set<number>();
  for (let at = 0; at < list.length; at += 4) {
    for (let axis = 0; axis < 3; axis++) list[at + axis] = Math.floor(checkCoordinate(numbers[at + axis]));
    list[at + 3] = materialId(materials, numbers[at + 3]);
    keys.add(chunkKeyAt(list[at], list[at + 1], list[at + 2]));
  }
  checkLimit(keys.size, MAX_EDIT_CHUNKS, 'chunks');
  return {
    keys: [...keys],
    paint(set) {
      for (let at = 0; at < list.length; at += 4) set(list[at], list[at + 1], list[at + 2], list[at + 3]);
    },
  };
}

function shapeBrush(around: Box, material: number, contains: (x: number, y: number, z: number) => boolean): Brush {
  const min = vec3((axis) => Math.floor(checkCoordinate(around.min[axis])));
  const max = vec3((axis) => Math.ceil(checkCoordinate(around.max[axis])));
  checkLimit(boxVolume({ min, max }), MAX_EDIT_VOXELS, 'voxels');
  const keys = chunkKeysIn({ min, max });
  checkLimit(keys.length, MAX_EDIT_CHUNKS, 'chunks');
  return {
    keys,
    paint(set) {
      for (let z = min[2]; z < max[2]; z++)
        for (let y = min[1]; y < max[1]; y++)
          for (let x = min[0]; x < max[0]; x++) if (contains(x, y, z)) set(x, y, z, material);
    },
  };
}

function checkCoordinate(value: number): number {
  if (!Number.isFinite(value)) throw new VoxleafError('input', `An edit cannot be at the coordinate ${value}`);
  if (Math.abs(value) <= MAX_COORDINATE) return value;
  throw new VoxleafError('limit', `An edit must lie within ${MAX_COORDINATE} of the origin, not at ${value}`);
}

function checkLimit(count: number, limit: number, unit: string): void {
  if (count > limit) throw new VoxleafError('limit', `One edit covers at most ${limit} ${unit}, not ${count}`);
}
