import { loadShading } from './load-shading.js';
import * as THREE from 'three';
import { VoxelWorld, type WorldOptions } from '../../src/three/index.js';
import { FRAME_MS, SimulatedNetwork } from './picture-network.js';
import type { Pose } from './picture-path.js';

// The picture test, for use inside a page: a world that streams and culls must draw, pixel for pixel, what a second
// world draws with everything resident and culling off. A third world, the baseline, shows what the same frames cost
// with frustum culling alone.

/** How long a mesh worker takes over a job on the simulated clock: about two frames. */
const MESH_MS = 30;

export type Backend = 'webgl' | 'webgpu';

/** `camera` is the pass of a frame's own camera, and `secondary` is that of a mirror or any other camera. */
export type PassKind = 'camera' | 'secondary' | 'shadow';

/** One of the worlds, in a scene of its own. */
export interface Side {
  scene: THREE.Scene;
  world: VoxelWorld;
  role: 'tested' | 'reference' | 'baseline';
}

export interface PictureOptions {
  backend?: Backend;
  width?: number;
  height?: number;
  reversedDepth?: boolean;
  /**
   * Takes depth from a varying. Chromium's software rasteriser gets the depth of thin triangles so wrong that, in a
   * level of millions, specks of hidden ones show through the reference's walls.
   */
  logarithmicDepth?: boolean;
  shadows?: boolean;
  /** Adds the baseline, under WebGL. `expectOccluded` needs it. */
  baseline?: boolean;
  /** For every world. */
  world?: WorldOptions;
  /** The reference's pack, where the one under test has been tampered with. */
  referencePack?: Uint8Array;
}

/** Added up over the frames compared so far. */
export interface Tally {
  frames: number;
  differingPixels: number;
  /** Frames whose `missingLeaves` was not empty. */
  framesWithHoles: number;
  /** That reached the renderer, in all passes. */
  triangles: number;
  referenceTriangles: number;
  /** The triangles of the world under test and of the baseline, in each kind of pass. */
  passes: Partial<Record<PassKind, { tested: number; baseline: number }>>;
  /** The mesh jobs that took simulated time. */
  delayedMeshJobs: number;
  mostDrawCalls: number;
  /** In the plainest frame. A blank picture would match a blank reference. */
  fewestColours: number;
}

async function createRenderer(options: PictureOptions) {
  const parameters = {
    reversedDepthBuffer: options.reversedDepth ?? false,
    logarithmicDepthBuffer: options.logarithmicDepth ?? false,
  };
  const renderer = options.backend === 'webgpu' ? await startWebGpu(parameters) : new THREE.WebGLRenderer(parameters);
  renderer.setSize(options.width ?? 160, options.height ?? 90);
  renderer.shadowMap.enabled = options.shadows ?? false;
  renderer.info.autoReset = false;
  return renderer;
}

async function startWebGpu(parameters: { reversedDepthBuffer: boolean }) {
  const { WebGPURenderer } = await import('three/webgpu');
  const renderer = await new WebGPURenderer(parameters).init();
  if (!('isWebGPUBackend' in renderer.backend)) throw new Error('WebGPU is not available');
  return renderer as unknown as THREE.WebGLRenderer;
}

export class Picture {
  readonly camera: THREE.PerspectiveCamera;
  readonly tally: Tally = {
    frames: 0,
    differingPixels: 0,
    framesWithHoles: 0,
    triangles: 0,
    referenceTriangles: 0,
    passes: {},
    delayedMeshJobs: 0,
    mostDrawCalls: 0,
    fewestColours: Infinity,
  };
  /** Of the last frame: the world under test, then the reference. */
  pixels: Uint32Array[] = [];
  private readonly context: OffscreenCanvasRenderingContext2D;

  static async open(pack: Uint8Array, options: PictureOptions = {}) {
    const renderer = await createRenderer(options);
    const network = new SimulatedNetwork(pack);
    const shared = { ...network.options, ...options.world };
    const stopDelaying = network.delayMeshing(MESH_MS);
    const load = async (role: Side['role'], input: string | Uint8Array, own?: WorldOptions): Promise<Side> => {
      const world = await VoxelWorld.load(input, { ...shared, ...own });
      const scene = new THREE.Scene().add(world);
      scene.background = new THREE.Color(0xff00ff);
      return { scene, world, role };
    };
    const loads = [
      load('tested', network.url),
      load('reference', options.referencePack ?? pack, { culling: 'off', start: false }),
    ];
    if (options.baseline) loads.push(load('baseline', network.url, { culling: 'frustum' }));
    const sides = await network.during(Promise.all(loads));
    for (const { world } of sides) await loadShading(world.materials, renderer);
    return new Picture(renderer, network, sides, options, stopDelaying);
  }

  private constructor(
    public renderer: THREE.WebGLRenderer,
    readonly network: SimulatedNetwork,
    /** The world under test, the reference, then any baseline. Give all the same lights, objects and edits. */
    readonly sides: Side[],
    private readonly options: PictureOptions,
    private readonly stopDelaying: () => void,
  ) {
    const { width, height } = renderer.domElement;
    this.camera = new THREE.PerspectiveCamera(75, width / height, 0.05, 1000);
    this.context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  }

  get world() {
    return this.sides[0].world;
  }

  place({ position, lookAt }: Pose, camera: THREE.Camera = this.camera) {
    camera.position.set(...position);
    camera.lookAt(...lookAt);
    camera.updateMatrixWorld();
  }

  /** A start or a teleport. */
  async ready(camera: THREE.Camera = this.camera) {
    await this.network.during(Promise.all(this.sides.map(({ world }) => world.ready(camera))));
  }

  /**
   * Draws one frame on every side, compares the first two, and lets a sixtieth of a second pass. Returns the pixels that
   * differ. `draw` takes the place of updating and rendering the camera.
   */
  async frame(camera: THREE.Camera = this.camera, draw?: (side: Side) => void) {
    const { renderer, tally } = this;
    // WebGPURenderer draws a shadow map once an animation frame.
    if ('isWebGPURenderer' in renderer) await new Promise(requestAnimationFrame);
    this.pixels = this.sides.flatMap((side) => {
      renderer.info.reset();
      const stopCounting = this.countPasses(side, camera);
      if (draw) draw(side);
      else {
        side.world.update(camera);
        renderer.render(side.scene, camera);
      }
      stopCounting();
      if (side.role === 'baseline') return [];
      const {
        triangles,
        calls,
        drawCalls = calls,
      } = renderer.info.render as THREE.WebGLInfo['render'] & { drawCalls?: number };
      tally[side.role === 'reference' ? 'referenceTriangles' : 'triangles'] += triangles;
      if (side.role === 'tested') tally.mostDrawCalls = Math.max(tally.mostDrawCalls, drawCalls);
      return [this.read()];
    });
    const differing = countDiffering(this.pixels[0], this.pixels[1]);
    tally.frames++;
    tally.delayedMeshJobs = this.network.delayedMeshJobs;
    tally.differingPixels += differing;
    tally.framesWithHoles += Number(this.world.missingLeaves.length > 0);
    tally.fewestColours = Math.min(tally.fewestColours, new Set(this.pixels[1]).size);
    await this.network.advance(FRAME_MS, this.world);
    return differing;
  }

  /** Waits for the first pose only: the rest streams through `update`. */
  async walk(poses: Pose[], beforeFrame?: (frame: number) => void | Promise<void>) {
    this.place(poses[0]);
    await this.ready();
    for (const [frame, pose] of poses.entries()) {
      this.place(pose);
      await beforeFrame?.(frame);
      await this.frame();
    }
    return this.tally;
  }

  /** WebGL gets its context back. A `WebGPURenderer` cannot get its device back, so a new one takes over. */
  async loseContext(meanwhile: () => Promise<void>) {
    const { renderer } = this;
    if ('isWebGPURenderer' in renderer) {
      renderer.dispose();
      await meanwhile();
      this.renderer = await createRenderer(this.options);
      return;
    }
    const next = (type: string) =>
      new Promise((done) => renderer.domElement.addEventListener(type, () => setTimeout(done)));
    renderer.forceContextLoss();
    await next('webglcontextlost');
    await meanwhile();
    renderer.forceContextRestore();
    await next('webglcontextrestored');
  }

  /** The last frame's two pictures, side by side, as a PNG file to look at. */
  async png() {
    const { width, height } = this.context.canvas;
    const context = new OffscreenCanvas(2 * width, height).getContext('2d')!;
    this.pixels.forEach((pixels, side) =>
      context.putImageData(new ImageData(new Uint8ClampedArray(pixels.slice().buffer), width), side * width, 0),
    );
    return new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
  }

  async dispose() {
    await Promise.all(this.sides.map(({ world }) => world.dispose()));
    this.stopDelaying();
    this.renderer.dispose();
  }

  /** Adds what a side draws to `tally.passes`, until the function that it returns is called. */
  private countPasses({ role }: Side, main: THREE.Camera) {
    if (!this.options.baseline || role === 'reference') return () => {};
    const { renderer } = this;
    const draw = renderer.renderBufferDirect.bind(renderer);
    const eyes = main instanceof THREE.ArrayCamera ? main.cameras : [main];
    renderer.renderBufferDirect = (camera, scene, ...rest) => {
      const before = renderer.info.render.triangles;
      draw(camera, scene, ...rest);
      // WebGLRenderer draws its shadow maps with no scene.
      const kind = !scene ? 'shadow' : eyes.includes(camera) ? 'camera' : 'secondary';
      (this.tally.passes[kind] ??= { tested: 0, baseline: 0 })[role] += renderer.info.render.triangles - before;
    };
    return () => void (renderer.renderBufferDirect = draw);
  }

  private read() {
    const { context } = this;
    context.drawImage(this.renderer.domElement, 0, 0);
    return new Uint32Array(context.getImageData(0, 0, context.canvas.width, context.canvas.height).data.buffer);
  }
}

export const countDiffering = (a: Uint32Array, b: Uint32Array) =>
  a.reduce((count, pixel, at) => count + Number(pixel !== b[at]), 0);
