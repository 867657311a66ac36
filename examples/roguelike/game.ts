import { bloom } from 'three/addons/tsl/display/BloomNode.js';
import { fxaa } from 'three/addons/tsl/display/FXAANode.js';
import { ssao } from 'three/addons/tsl/display/SSAONode.js';
import { mrt, normalView, output, pass, renderOutput } from 'three/tsl';
import { ACESFilmicToneMapping, PerspectiveCamera, RenderPipeline, Scene, WebGPURenderer } from 'three/webgpu';
import type { WorldOptions } from 'voxleaf/three';
import { Floor } from './floor.js';

const FULL_HEALTH = 100;
const BITE_DAMAGE_A_SECOND = 8;

/** The player's progress from floor to floor, and an ordinary three.js renderer with ambient occlusion and bloom. */
export class Game {
  health = FULL_HEALTH;
  gems = 0;
  /** There is none while the next one is being made. */
  floor: Floor | undefined;
  readonly renderer: WebGPURenderer;
  readonly camera = new PerspectiveCamera(70, 1, 0.05, 80);
  /** Set the `value` of either to change the look. */
  readonly strengths: Record<'occlusion' | 'bloom', { value: number }>;
  private readonly scene = new Scene();
  private readonly pipeline: RenderPipeline;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly options?: WorldOptions,
  ) {
    const { scene, camera } = this;
    // It falls back to WebGL 2 in a browser that has no WebGPU.
    this.renderer = new WebGPURenderer({ canvas });
    this.renderer.toneMapping = ACESFilmicToneMapping;
    const scenePass = pass(scene, camera).setMRT(mrt({ output, normal: normalView }));
    const [color, normal, depth] = ['output', 'normal', 'depth'].map((name) => scenePass.getTextureNode(name));
    const [occlusion, glow] = [ssao(depth, normal, camera), bloom(color, 0.35, 0.6, 1)];
    this.strengths = { occlusion: occlusion.intensity, bloom: glow.strength };
    const shaded = color.mul(occlusion.getTextureNode().r).add(glow);
    // FXAA must come after tone mapping, which the pipeline would otherwise do last.
    this.pipeline = new RenderPipeline(this.renderer, fxaa(renderOutput(shaded)));
    this.pipeline.outputColorTransform = false;
  }

  resize(width: number, height: number): void {
    this.renderer.setSize(width, height);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
  }

  async enter(depth: number): Promise<void> {
    const last = this.floor;
    this.floor = undefined;
    await Promise.all([this.renderer.init(), last?.dispose()]);
    if (depth === 1) [this.health, this.gems] = [FULL_HEALTH, 0];
    this.floor = await Floor.enter(depth, this.scene, this.camera, this.options);
    this.floor.walker.connect(this.renderer.domElement);
  }

  /** Plays one frame. If the player leaves the floor in it, this resolves once the next floor is ready. */
  async update(seconds: number): Promise<void> {
    const { floor } = this;
    if (!floor) return;
    const { gems, biting, isAtPortal } = floor.update(seconds);
    floor.world.update(this.camera);
    this.gems += gems;
    this.health = Math.min(FULL_HEALTH, this.health + 10 * gems - BITE_DAMAGE_A_SECOND * biting * seconds);
    if (this.health <= 0) await this.enter(1);
    else if (isAtPortal) await this.enter(floor.depth + 1);
  }

  render(): void {
    if (this.floor) this.pipeline.render();
  }
}
