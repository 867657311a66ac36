import type { ReadFile } from '../import/read-source.js';
import { QUALITIES, type Quality } from '../leaves/quality.js';
import type { LevelDesign } from '../pack/content.js';
import { VoxleafError } from '../voxels/errors.js';
import type { VoxelModel } from '../voxels/voxel-model.js';
import { coreCount } from '../workers/platform.js';
import type { PlacedProps } from './prop-bounds.js';

export interface BakeSource extends VoxelModel {
  design?: Partial<LevelDesign>;
  /** Props that have been measured already, such as those of a pack. They replace the props of `design`. */
  placed?: Omit<PlacedProps, 'warnings'>;
  /** Problems that were found while the source was read. The bake passes them to `onWarning`. */
  warnings?: readonly string[];
}

export interface BakeProgress {
  step: 'props' | 'light' | 'leaves' | 'visibility' | 'pack';
  /** How much of the whole bake is done. It never falls, and ends at 1. */
  fraction: number;
}

export interface BakeOptions {
  /** 'normal' by default. */
  quality?: Quality;
  /** The most threads that compute the PVS at once, by default one for each core. With 1, no worker is started. */
  threads?: number;
  /** Reads the models of props. */
  readFile?: ReadFile;
  signal?: AbortSignal;
  onProgress?: (progress: BakeProgress) => void;
  /** Is called for each problem that does not stop the bake, such as a missing model. The default is `console.warn`. */
  onWarning?: (message: string) => void;
}

export type BakeSettings = BakeOptions & Required<Pick<BakeOptions, 'quality' | 'threads' | 'onWarning'>>;

export function settingsOf(options: BakeOptions): BakeSettings {
  const { quality = 'normal', threads = coreCount(), onWarning = console.warn } = options;
  if (!QUALITIES.includes(quality))
    throw new VoxleafError('input', `unknown quality "${quality}": choose from ${QUALITIES.join(', ')}`);
  if (!Number.isInteger(threads) || threads < 1)
    throw new VoxleafError('input', `threads must be a whole number of at least 1, not ${threads}`);
  return { ...options, quality, threads, onWarning };
}
