import type GUI from 'lil-gui';
import { PRESETS, type Preset, type PresetName } from 'voxleaf/three';
import type { Graphics, LevelScene } from './level-scene.js';

const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];
const VIEW_DISTANCES = {
  ...Object.fromEntries([32, 64, 128, 256, 512, 1024].map((far) => [far, far])),
  unlimited: Infinity,
};

const matches = (graphics: Graphics, name: PresetName): boolean =>
  Object.entries(PRESETS[name]).every(([key, value]) => graphics[key as keyof Preset] === value);

/** Adds a folder with the presets and each of their settings. `onChange` is called after every change. */
export function addGraphicsFolder(gui: GUI, graphics: Graphics, scene: LevelScene, onChange: () => void): GUI {
  const choice = {
    get preset(): PresetName | 'custom' {
      return PRESET_NAMES.find((name) => matches(graphics, name)) ?? 'custom';
    },
    set preset(name) {
      if (name !== 'custom') Object.assign(graphics, PRESETS[name]);
    },
  };
  const folder = gui.addFolder('Graphics').close();
  folder.add(choice, 'preset', PRESET_NAMES).name('Preset');
  folder.add(scene, 'skyBrightness', 0, 1, 0.01).name('Sky brightness');
  folder.add(scene.world.materials, 'lightFloor', 0, 1, 0.01).name('Least light');
  folder.add(graphics, 'webgpu').name('WebGPU');
  folder.add(graphics, 'viewDistance', VIEW_DISTANCES).name('View distance');
  folder.add(graphics, 'loadsPerFrame', 1, 64, 1).name('Loads a frame');
  folder.add(graphics, 'lightStepsPerFrame', 256, 32_768, 256).name('Light steps a frame');
  folder.add(graphics, 'smoothLight').name('Smooth light');
  folder.add(graphics, 'colouredLight').name('Coloured light');
  folder.add(graphics, 'sortTranslucent').name('Sort translucent');
  folder.add(graphics, 'textureFilter', ['nearest', 'linear']).name('Texture filter');
  folder.add(graphics, 'antialias').name('Anti-aliasing');
  folder.add(graphics, 'frameCap', { none: 0, '30 fps': 30, '60 fps': 60, '120 fps': 120 }).name('Frame cap');
  folder.add(graphics, 'smoothing', 1, 16, 1).name('Frame smoothing');
  folder.add(graphics, 'framesInFlight', 1, 4, 1).name('Frames in flight');
  return folder.onChange(() => {
    for (const controller of folder.controllers) controller.updateDisplay();
    onChange();
  });
}
