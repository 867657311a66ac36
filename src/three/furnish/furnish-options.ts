import type { Object3D } from 'three';
import type { Level } from '../../level/level.js';
import type { VoxelMaterials } from '../material/voxel-materials.js';
import type { Sight } from '../sight/sight.js';
import type { ModelOptions } from './fetch-model.js';

export interface FurnishOptions extends ModelOptions {
  /** The slots for point lights, and for spot lights. Every slot costs every pixel. Default: 4. */
  maxLights?: number;
  /** The clock of effects, in milliseconds. */
  now?: () => number;
}

export interface FurnishStats {
  /** Props in the last camera's pass, and their triangles. */
  drawn: number;
  triangles: number;
  /** Props that hold their models. */
  resident: number;
  total: number;
  /** Models in memory, LODs included, and those on their way. */
  models: number;
  loading: number;
}

/** What furnishings need of their `VoxelWorld`. */
export interface FurnishedWorld extends Object3D {
  readonly level: Level;
  readonly materials: VoxelMaterials;
  readonly settings: { viewDistance: number };
  readonly wireframe: boolean;
  createSight(): Sight;
}
