import type { Level, Sky } from 'voxleaf';
import { type Preset, SkyDome, VoxelWorld, applyPreset } from 'voxleaf/three';
import type { Task } from '../ui/progress.js';
import { confineToModel } from '../ui/confine-props.js';
import { Display } from '../ui/display.js';
import { isBestSeenFromOutside } from '../ui/orbit.js';
import { WalkMode } from '../ui/walk-mode.js';
import type { SavedEdits } from './saved-edits.js';
import type { Pack } from './level-entries.js';

export interface Graphics extends Preset {
  webgpu: boolean;
}

/** A level that is open, with what is needed to show it. */
export interface OpenedLevel {
  name: string;
  level: Level;
  assets: Pack['assets'];
  edits: SavedEdits;
}

/** While a level loads, it is drawn only once in this many milliseconds, which leaves the processor to the load. */
const PREVIEW_INTERVAL = 500;

const DEFAULT_SKY: Sky = { top: 0x4a86d8, horizon: 0xc9def2, bottom: 0x55657a, brightness: 1 };

/** One level as it is shown by one renderer. Switching between WebGL and WebGPU starts a new scene. */
export class LevelScene {
  readonly opened: OpenedLevel;
  readonly display: Display;
  readonly world: VoxelWorld;
  readonly walk: WalkMode;
  readonly webgpu: boolean;
  /** While this is set, no frame is drawn, which leaves the processor to a bake or a load. */
  paused = false;
  /** The default sky, for a level that has none of its own. */
  private readonly sky: SkyDome | undefined;

  /** Resolves when the first picture is complete. The walker's position and the settings are copied from `from`. */
  static async create(
    opened: OpenedLevel,
    graphics: Graphics,
    { signal, report }: Task,
    from?: LevelScene,
  ): Promise<LevelScene> {
    const onProgress = ({ loaded, total }: { loaded: number; total: number }): void =>
      report('Loading rooms', total > 0 ? loaded / total : undefined);
    const display = await Display.create(document.body, graphics);
    let scene: LevelScene | undefined;
    try {
      const options = {
        ...graphics,
        ...opened.assets,
        onPropMaterial: confineToModel,
        now: display.now,
        signal,
        start: false as const,
      };
      scene = new LevelScene(opened, display, await VoxelWorld.load(opened.level, options), graphics, from);
      if (!from) scene.walk.orbiting = await isBestSeenFromOutside(opened.level);
      await scene.walk.arrive({ signal, onProgress });
      signal.throwIfAborted();
    } catch (error) {
      (scene ?? display).dispose();
      throw error;
    }
    display.onFrame = (seconds) => scene.paused || scene.walk.frame(seconds);
    return scene;
  }

  private constructor(opened: OpenedLevel, display: Display, world: VoxelWorld, graphics: Graphics, from?: LevelScene) {
    this.opened = opened;
    this.display = display;
    this.world = world;
    this.webgpu = graphics.webgpu;
    world.on('error', opened.edits.showError);
    display.scene.add(world);
    if (!world.furnishings.sky) display.scene.add((this.sky = new SkyDome(DEFAULT_SKY)));
    this.walk = new WalkMode(display, world, opened.name);
    this.walk.interaction.digger = opened.edits.digger;
    if (from) this.continueFrom(from);
    this.startPreview();
  }

  get skyBrightness(): number {
    return this.world.materials.skyBrightness;
  }

  set skyBrightness(brightness: number) {
    this.world.materials.skyBrightness = brightness;
    this.sky?.material.color.setScalar(brightness);
  }

  apply(graphics: Graphics): void {
    const { webgpu: _, ...preset } = graphics;
    applyPreset(this.world, preset, this.display.loop);
  }

  /** Frees the world and the renderer, but leaves the level open. */
  dispose(): void {
    this.walk.dispose();
    this.opened.edits.hostNotice.clear();
    this.sky?.dispose();
    void this.world.dispose();
    this.display.dispose();
  }

  private startPreview(): void {
    const { display, walk } = this;
    let drawnAt = display.now();
    display.onFrame = () => {
      if (display.now() < drawnAt + PREVIEW_INTERVAL) return;
      walk.preview();
      drawnAt = performance.now();
    };
  }

  private continueFrom({ walk, world, skyBrightness }: LevelScene): void {
    walk.frozen = false;
    this.walk.orbiting = walk.orbiting;
    const { position, yaw, pitch, height, mode, speed } = walk.walker;
    Object.assign(this.walk.walker, { yaw, pitch, height, mode, speed }).teleport(position);
    Object.assign(this.walk.view, { culling: walk.view.culling, comparison: walk.view.comparison });
    this.walk.boxes.visible = walk.boxes.visible;
    this.world.wireframe = world.wireframe;
    this.world.materials.lightFloor = world.materials.lightFloor;
    this.skyBrightness = skyBrightness;
  }
}
