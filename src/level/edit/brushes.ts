import { type Box, type Vec3, boxOf, boxVolume, growBox, vec3 } from '../../voxels/box.js';
import { CHUNK_VOLUME, MAX_COORDINATE, chunkBox, chunkKeyAt, chunkKeysIn } from '../../voxels/chunk-store.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { Material } from '../../voxels/materials.js';

// These limits bound the memory that one edit and its undo list take.
const MAX_EDIT_VOXELS = 2 ** 22;
const MAX_EDIT_CHUNKS = 1024;

/** Four numbers for each voxel: x, y, z and the material id. */
export type VoxelList = Int32Array;

/** A checked edit of a box, a sphere or a list of voxels. It shares no memory with the arguments it was made from. */
export type Brush = {
  /** The keys of the chunks that it may write to. */
  keys: number[];
} & (
  | { type: 'list'; voxels: VoxelList }
  | { type: 'fill'; box: Box; material: number; sphere?: [x: number, y: number, z: number, radius: number] }
);

/** Calls `set` for each voxel of a brush. */
export function paint(brush: Brush, set: (x: number, y: number, z: number, material: number) => void): void {
  if (brush.type === 'list') {
    const { voxels } = brush;
    for (let at = 0; at < voxels.length; at += 4) set(voxels[at], voxels[at + 1], voxels[at + 2], voxels[at + 3]);
    return;
  }
  const { min, max } = brush.box;
  const [cx, cy, cz, radius] = brush.sphere ?? [0, 0, 0, Infinity];
  for (let z = min[2]; z < max[2]; z++)
    for (let y = min[1]; y < max[1]; y++)
      for (let x = min[0]; x < max[0]; x++)
        if ((x + 0.5 - cx) ** 2 + (y + 0.5 - cy) ** 2 + (z + 0.5 - cz) ** 2 <= radius ** 2)
          set(x, y, z, brush.material);
}

/** The id of a material that is given by its id or by its name. */
export function materialId(materials: readonly Material[], material: number | string): number {
  const id = typeof material === 'string' ? materials.findIndex(({ name }) => name === material) : material;
  if (!materials[id]) throw new VoxleafError('input', `The level has no material ${JSON.stringify(material)}`);
  return id;
}

/** Sets the voxels that a box overlaps. Its corners may come in either order. */
export function boxBrush(corners: Box, material: number): Brush & { type: 'fill' } {
  const around = boxOf(corners.min, corners.max);
  const min = vec3((axis) => Math.floor(checkCoordinate(around.min[axis])));
  const max = vec3((axis) => Math.ceil(checkCoordinate(around.max[axis])));
  checkLimit(boxVolume({ min, max }), MAX_EDIT_VOXELS, 'voxels');
  const keys = chunkKeysIn({ min, max });
  checkLimit(keys.length, MAX_EDIT_CHUNKS, 'chunks');
  return { type: 'fill', keys, box: { min, max }, material };
}

/** Sets the voxels whose centres lie in a sphere. */
export function sphereBrush([x, y, z]: Readonly<Vec3>, radius: number, material: number): Brush {
  if (!(radius >= 0)) throw new VoxleafError('input', `A sphere cannot have the radius ${radius}`);
  return { ...boxBrush(growBox(boxOf([x, y, z], [x, y, z]), radius), material), sphere: [x, y, z, radius] };
}

export function listBrush(numbers: ArrayLike<number>, materials: readonly Material[]): Brush {
  if (numbers.length % 4 !== 0)
    throw new VoxleafError('input', 'A list of voxels has four numbers for each: x, y, z and material');
  checkLimit(numbers.length / 4, MAX_EDIT_VOXELS, 'voxels');
  const voxels = new Int32Array(numbers.length);
  const keys = new Set<number>();
  for (let at = 0; at < voxels.length; at += 4) {
    for (let axis = 0; axis < 3; axis++) voxels[at + axis] = Math.floor(checkCoordinate(numbers[at + axis]));
    voxels[at + 3] = materialId(materials, numbers[at + 3]);
    keys.add(chunkKeyAt(voxels[at], voxels[at + 1], voxels[at + 2]));
  }
  checkLimit(keys.size, MAX_EDIT_CHUNKS, 'chunks');
  return { type: 'list', keys: [...keys], voxels };
}

/** Sets each voxel of a chunk for whose index `pick` returns a material id. It returns -1 to leave a voxel alone. */
export function chunkBrush(key: number, pick: (index: number) => number, materials: readonly Material[]): Brush {
  const [x, y, z] = chunkBox(key).min;
  const list: number[] = [];
  for (let index = 0; index < CHUNK_VOLUME; index++) {
    const material = pick(index);
    if (material >= 0) list.push(x + (index & 31), y + ((index >> 5) & 31), z + (index >> 10), material);
  }
  return listBrush(list, materials);
}

function checkCoordinate(value: number): number {
  if (!Number.isFinite(value)) throw new VoxleafError('input', `An edit cannot be at the coordinate ${value}`);
  if (Math.abs(value) <= MAX_COORDINATE) return value;
  throw new VoxleafError('limit', `An edit must lie within ${MAX_COORDINATE} of the origin, not at ${value}`);
}

function checkLimit(count: number, limit: number, unit: string): void {
  if (count > limit) throw new VoxleafError('limit', `One edit covers at most ${limit} ${unit}, not ${count}`);
}
