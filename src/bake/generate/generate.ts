import { MAX_CELLS } from '../../import/limits.js';
import type { Vec3 } from '../../voxels/box.js';
import { MAX_EXTENT } from '../../voxels/chunk-store.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import { Canvas } from './canvas.js';
import { buildCaves } from './caves.js';
import { buildRooms } from './rooms.js';
import { buildTerrain } from './terrain.js';

export const GENERATOR_KINDS = ['rooms', 'caves', 'terrain'] as const;

export type GeneratorKind = (typeof GENERATOR_KINDS)[number];

export interface GenerateOptions {
  /** The size in voxels. The model's low corner is the origin. */
  size?: Readonly<Vec3>;
  /** A 32-bit whole number, 1 by default. */
  seed?: number;
}

const GENERATORS: Record<GeneratorKind, { size: Vec3; build: (canvas: Canvas) => void }> = {
  rooms: { size: [128, 28, 128], build: buildRooms },
  caves: { size: [160, 64, 160], build: buildCaves },
  terrain: { size: [256, 80, 256], build: buildTerrain },
};

/**
 * Makes a level from a seed. The same arguments give the same voxels on every platform.
 *
 * @example
 * const pack = await bake(generate('rooms', { size: [256, 28, 256], seed: 7 }));
 */
export function generate(kind: GeneratorKind, options: GenerateOptions = {}): VoxelModel {
  if (!GENERATOR_KINDS.includes(kind))
    throw new VoxleafError('input', `unknown kind "${kind}": choose from ${GENERATOR_KINDS.join(', ')}`);
  const { size = GENERATORS[kind].size, seed = 1 } = options;
  checkSize(size);
  if (!Number.isInteger(seed) || seed < -(2 ** 31) || seed >= 2 ** 32)
    throw new VoxleafError('input', `the seed must be a 32-bit whole number, not ${seed}`);
  const canvas = new Canvas(size, seed);
  GENERATORS[kind].build(canvas);
  return { voxels: canvas.voxels, materials: canvas.materials };
}

function checkSize(size: readonly number[]): void {
  const text = size.join(',');
  if (size.length !== 3 || !size.every((edge) => Number.isInteger(edge) && edge >= 1))
    throw new VoxleafError('input', `the size must be three whole numbers of at least 1, not ${text}`);
  if (Math.max(...size) > MAX_EXTENT)
    throw new VoxleafError('limit', `the size ${text} is past the limit of ${MAX_EXTENT} voxels an axis`);
  if (size[0] * size[1] * size[2] > MAX_CELLS)
    throw new VoxleafError('limit', `the size ${text} is past the limit of ${MAX_CELLS} cells`);
}
