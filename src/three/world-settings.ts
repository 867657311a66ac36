import type { Level } from '../level/level.js';
import { VoxleafError } from '../voxels/errors.js';

/** Every field can be changed while the world runs. Lengths are in voxels and times in milliseconds. */
export interface WorldSettings {
  /** Leaves farther than this from a camera are not drawn for it. Its far plane always applies too. */
  viewDistance: number;
  /** How often the current leaf is checked, and what stays resident is decided. */
  checkInterval: number;
  /** The fastest that a camera is expected to move, in voxels a second. What it can reach is prefetched. */
  speed: number;
  /** Loads started in a sixtieth of a second. A load is a leaf of up to 8,192 voxels; a larger one counts as more. */
  loadsPerFrame: number;
  /** The main thread's time, in a sixtieth of a second, for leaves that an eye must move to see. */
  prefetchTime: number;
  /** Voxels relit in a frame after an edit. */
  lightStepsPerFrame: number;
  /** Bytes of meshes to keep resident. What is drawn stays, even past this. */
  memoryBudget: number;
  /** How long a leaf that is no longer wanted stays resident, while there is room for it. */
  unloadDelay: number;
  /** Blends voxel light across faces. */
  smoothLight: boolean;
  ambientOcclusion: boolean;
  colouredLight: boolean;
  /** Draws translucent faces from far to near. */
  sortTranslucent: boolean;
  textureFilter: 'nearest' | 'linear';
}

/** A little more than the walker's sprint, in body heights a second. */
const SPRINT = 5;

const AT_LEAST_ZERO = ['checkInterval', 'speed', 'memoryBudget', 'unloadDelay'] as const;
const ABOVE_ZERO = ['viewDistance', 'loadsPerFrame', 'prefetchTime', 'lightStepsPerFrame'] as const;

export function createSettings(level: Level, given: Partial<WorldSettings>): WorldSettings {
  const settings: WorldSettings = {
    viewDistance: given.viewDistance ?? Infinity,
    checkInterval: given.checkInterval ?? 500,
    speed: given.speed ?? SPRINT * level.content.start.height,
    loadsPerFrame: given.loadsPerFrame ?? 16,
    prefetchTime: given.prefetchTime ?? 0.5,
    lightStepsPerFrame: given.lightStepsPerFrame ?? 4096,
    memoryBudget: given.memoryBudget ?? 256 * 2 ** 20,
    unloadDelay: given.unloadDelay ?? 10_000,
    smoothLight: given.smoothLight ?? true,
    ambientOcclusion: given.ambientOcclusion ?? true,
    colouredLight: given.colouredLight ?? true,
    sortTranslucent: given.sortTranslucent ?? true,
    textureFilter: given.textureFilter ?? 'nearest',
  };
  for (const name of AT_LEAST_ZERO) check(name, settings[name] >= 0, 'of at least 0', settings[name]);
  for (const name of ABOVE_ZERO) check(name, settings[name] > 0, 'above 0', settings[name]);
  return settings;
}

function check(name: string, isRight: boolean, limit: string, value: number): void {
  if (!isRight) throw new VoxleafError('input', `${name} must be a number ${limit}, not ${value}`);
}
