import type { Level, Sky } from 'voxleaf';
import { type Preset, SkyDome, VoxelWorld, applyPreset } from 'voxleaf/three';
import type { Task } from '../ui/progress.js';
import { Stage } from '../ui/stage.js';
import { WalkMode } from '../ui/walk-mode.js';
import type { SavedEdits } from './saved-edits.js';
import type { Pack } from './sources.js';

export interface Graphics extends Preset {
  webgpu: boolean;
}

/** A level that is open, with what is needed to show it. */
export interface Opened {
  name: string;
  level: Level;
  assets: Pack['assets'];
  edits: SavedEdits;
}

const DEFAULT_SKY: Sky = { top: 0x4a86d8, horizon: 0xc9def2, bottom: 0x55657a, brightness: 1 };

/** One level as it is shown by one renderer. Switching between WebGL and WebGPU starts a new visit. */
export class Visit {
  readonly opened: Opened;
  readonly stage: Stage;
  readonly world: VoxelWorld;
  readonly walk: WalkMode;
  readonly webgpu: boolean;
  /** While this is set, no frame is drawn, which leaves the processor to a bake or a load. */
  paused = false;
  /** The default sky, for a level that has none of its own. */
  private readonly sky: SkyDome | undefined;

  /** Resolves when the first picture is complete. The walker's position and the settings are copied from `from`. */
  static async begin(opened: Opened, graphics: Graphics, { signal, report }: Task, from?: Visit): Promise<Visit> {
    const onProgress = ({ loaded, total }: { loaded: number; total: number }): void =>
      report('Loading rooms', total > 0 ? loaded / total : undefined);
    const stage = await Stage.create(document.body, graphics);
    let visit: Visit | undefined;
    try {
      const options = { ...graphics, ...opened.assets, now: stage.now, signal, start: false as const };
      visit = new Visit(opened, stage, await VoxelWorld.load(opened.level, options), graphics);
      if (from) visit.continueFrom(from);
      await visit.walk.arrive({ signal, onProgress });
      signal.throwIfAborted();
    } catch (error) {
      (visit ?? stage).dispose();
      throw error;
    }
    stage.onFrame = (seconds) => visit.paused || visit.walk.frame(seconds);
    return visit;
  }

  private constructor(opened: Opened, stage: Stage, world: VoxelWorld, graphics: Graphics) {
    this.opened = opened;
    this.stage = stage;
    this.world = world;
    this.webgpu = graphics.webgpu;
    world.on('error', opened.edits.showError);
    stage.scene.add(world);
    if (!world.furnishings.sky) stage.scene.add((this.sky = new SkyDome(DEFAULT_SKY)));
    this.walk = new WalkMode(stage, world, opened.name);
    this.walk.hands.digger = opened.edits.digger;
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
    applyPreset(this.world, preset, this.stage.loop);
  }

  /** Frees the world and the renderer, but leaves the level open. */
  dispose(): void {
    this.walk.dispose();
    this.sky?.dispose();
    void this.world.dispose();
    this.stage.dispose();
  }

  continueFrom({ walk, world, skyBrightness }: Visit): void {
    walk.frozen = false;
    const { position, yaw, pitch, height, mode, speed } = walk.walker;
    Object.assign(this.walk.walker, { yaw, pitch, height, mode, speed }).teleport(position);
    Object.assign(this.walk.view, { culling: walk.view.culling, comparison: walk.view.comparison });
    this.walk.boxes.visible = walk.boxes.visible;
    this.world.wireframe = world.wireframe;
    this.world.materials.lightFloor = world.materials.lightFloor;
    this.skyBrightness = skyBrightness;
  }
}
