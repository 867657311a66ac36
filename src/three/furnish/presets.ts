import type { Level } from '../../level/level.js';
import { type WorldSettings, viewDistanceOf } from '../world-settings.js';
import type { FrameSettings } from './frame-loop.js';

type PresetSettings = Pick<
  WorldSettings,
  | 'viewDistance'
  | 'loadsPerFrame'
  | 'lightStepsPerFrame'
  | 'smoothLight'
  | 'colouredLight'
  | 'sortTranslucent'
  | 'textureFilter'
>;

/** A preset is flat, so that it can be spread into the options of a world, of a `FrameLoop` and of a renderer. */
export interface Preset extends PresetSettings, FrameSettings {
  /** The height of body that `viewDistance` is for. In a level with a taller one, the distance grows in proportion. */
  referenceHeight?: number;
}

export type PresetName = 'low' | 'medium' | 'high';

export const PRESETS: Readonly<Record<PresetName, Readonly<Preset>>> = {
  low: {
    referenceHeight: 1.8,
    viewDistance: 128,
    loadsPerFrame: 8,
    lightStepsPerFrame: 1024,
    smoothLight: false,
    colouredLight: false,
    sortTranslucent: false,
    textureFilter: 'nearest',
    antialias: false,
    frameCap: 30,
    smoothing: 8,
    framesInFlight: 3,
  },
  medium: {
    referenceHeight: 1.8,
    viewDistance: 512,
    loadsPerFrame: 16,
    lightStepsPerFrame: 4096,
    smoothLight: true,
    colouredLight: true,
    sortTranslucent: true,
    textureFilter: 'nearest',
    antialias: false,
    frameCap: 60,
    smoothing: 4,
    framesInFlight: 2,
  },
  high: {
    referenceHeight: 1.8,
    viewDistance: Infinity,
    loadsPerFrame: 32,
    lightStepsPerFrame: 16_384,
    smoothLight: true,
    colouredLight: true,
    sortTranslucent: true,
    textureFilter: 'linear',
    antialias: true,
    frameCap: 0,
    smoothing: 2,
    framesInFlight: 2,
  },
};

/** Sets a running world, and its frame loop, to a preset or to your own variant of one. */
export function applyPreset(
  world: { level: Level; settings: WorldSettings },
  preset: PresetName | Readonly<Preset>,
  loop?: { settings: FrameSettings },
): void {
  const { antialias, frameCap, smoothing, framesInFlight, referenceHeight, ...settings } =
    typeof preset === 'string' ? PRESETS[preset] : preset;
  const viewDistance = viewDistanceOf(world.level, settings.viewDistance, referenceHeight);
  Object.assign(world.settings, settings, { viewDistance });
  if (loop) Object.assign(loop.settings, { antialias, frameCap, smoothing, framesInFlight });
}
