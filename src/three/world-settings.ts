import type { Level } from '../level/level.js';
import type { StreamSettings } from '../stream/stream-settings.js';
import { VoxleafError } from '../voxels/errors.js';
import type { TextureFilter } from './material/texture-filter.js';
import type { VoxelMaterials } from './material/voxel-materials.js';

/** Every field can be changed while the world runs. Lengths are in voxels, and times in milliseconds. */
export interface WorldSettings extends StreamSettings {
  /** Leaves farther than this from a camera are not drawn for it. Its far plane always applies too. */
  viewDistance: number;
  /** How many voxels are relit in a frame after an edit. */
  lightStepsPerFrame: number;
  /** Draws translucent faces from far to near. */
  sortTranslucent: boolean;
  /** Without this, lamps shine white. It is the same value as `materials.colouredLight`. */
  colouredLight: boolean;
  /** This is the same value as `materials.textureFilter`. */
  textureFilter: TextureFilter;
}

/** This is a little more than the walker's sprint, in body heights a second. */
const SPRINT = 5;

const AT_LEAST_ZERO = ['checkInterval', 'speed', 'memoryBudget', 'unloadDelay', 'pixelError'] as const;
const ABOVE_ZERO = ['viewDistance', 'loadsPerFrame', 'prefetchTime', 'lightStepsPerFrame'] as const;

/** Scales a view distance that is meant for a body of `referenceHeight`, if the level's body is taller. */
export const viewDistanceOf = ({ content }: Level, distance = Infinity, referenceHeight = Infinity): number =>
  distance * Math.max(1, content.start.height / referenceHeight);

export function createSettings(
  level: Level,
  materials: VoxelMaterials,
  given: Partial<WorldSettings> & { referenceHeight?: number },
): WorldSettings {
  const settings: WorldSettings = {
    viewDistance: viewDistanceOf(level, given.viewDistance, given.referenceHeight),
    maxHeight: given.maxHeight ?? Infinity,
    checkInterval: given.checkInterval ?? 500,
    speed: given.speed ?? SPRINT * level.content.start.height,
    loadsPerFrame: given.loadsPerFrame ?? 16,
    prefetchTime: given.prefetchTime ?? 0.5,
    lightStepsPerFrame: given.lightStepsPerFrame ?? 4096,
    memoryBudget: given.memoryBudget ?? 256 * 2 ** 20,
    unloadDelay: given.unloadDelay ?? 3000,
    pixelError: given.pixelError ?? 6,
    smoothLight: given.smoothLight ?? true,
    ambientOcclusion: given.ambientOcclusion ?? true,
    sortTranslucent: given.sortTranslucent ?? true,
    get colouredLight() {
      return materials.colouredLight;
    },
    set colouredLight(coloured) {
      materials.colouredLight = coloured;
    },
    get textureFilter() {
      return materials.textureFilter;
    },
    set textureFilter(filter) {
      materials.textureFilter = filter;
    },
  };
  for (const name of AT_LEAST_ZERO) check(name, settings[name] >= 0, 'of at least 0', settings[name]);
  for (const name of ABOVE_ZERO) check(name, settings[name] > 0, 'above 0', settings[name]);
  return settings;
}

function check(name: string, isRight: boolean, limit: string, value: number): void {
  if (!isRight) throw new VoxleafError('input', `${name} must be a number ${limit}, not ${value}`);
}
