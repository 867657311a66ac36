import type { WorldSettings } from '../world-settings.js';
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

/** Flat, so that one can be spread into the options of a world, of a `FrameLoop` and of a renderer. */
export interface Preset extends PresetSettings, FrameSettings {}

export type PresetName = 'low' | 'medium' | 'high';

export const PRESETS: Readonly<Record<PresetName, Readonly<Preset>>> = {
  low: {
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
  world: { settings: WorldSettings },
  preset: PresetName | Readonly<Preset>,
  loop?: { settings: FrameSettings },
): void {
  const { antialias, frameCap, smoothing, framesInFlight, ...settings } =
    typeof preset === 'string' ? PRESETS[preset] : preset;
  Object.assign(world.settings, settings);
  if (loop) Object.assign(loop.settings, { antialias, frameCap, smoothing, framesInFlight });
}
