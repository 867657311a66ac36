import { type Camera, type PerspectiveCamera, Scene, Vector2, WebGLRenderer } from 'three';
import type { WebGPURenderer, WebGPURendererParameters } from 'three/webgpu';
import { FrameLoop, type FrameSettings } from 'voxleaf/three';
import { el } from './dom.js';
import { showError } from './notices.js';

export type Renderer = WebGLRenderer | WebGPURenderer;

export interface DisplayOptions extends Partial<FrameSettings> {
  webgpu?: boolean;
}

/** A higher pixel ratio costs many more pixels and looks little better. */
const MOST_PIXEL_RATIO = 2;

const BACKDROP = 0x10141c;

const size = new Vector2();

/** A renderer that fills an element, with its scene and its frame loop. */
export class Display {
  /** Listen here and not on the canvas, which is replaced when anti-aliasing changes. */
  readonly element = el('div', 'display');
  readonly scene = new Scene();
  readonly loop: FrameLoop<Renderer>;
  onFrame: ((seconds: number) => void) | undefined;
  /** When this frame began, in milliseconds. As a world's `now`, it gives two pictures of one frame the same effects. */
  readonly now = (): number => this.frameTime ?? performance.now();
  private frameTime: number | undefined;
  private wantsExactDepth = false;

  static async create(parent: HTMLElement, options: DisplayOptions = {}): Promise<Display> {
    const display = new Display(await createRenderer(options), options);
    parent.prepend(display.element);
    return display;
  }

  private constructor(renderer: Renderer, options: DisplayOptions) {
    this.element.append(renderer.domElement);
    this.loop = new FrameLoop(renderer, (seconds) => this.frame(seconds), {
      ...options,
      createRenderer: ({ antialias }) => createRenderer({ ...options, antialias }, this.wantsExactDepth),
    });
  }

  get renderer(): Renderer {
    return this.loop.renderer;
  }

  /**
   * A rasteriser's rounding can let slivers of hidden faces through a wall, most of all when it multisamples. With exact
   * depth it does not multisample, and takes each pixel's depth from the shader. The change takes a few frames.
   */
  get exactDepth(): boolean {
    const { renderer } = this;
    return 'capabilities' in renderer ? renderer.capabilities.logarithmicDepthBuffer : renderer.logarithmicDepthBuffer;
  }

  set exactDepth(isWanted: boolean) {
    if (isWanted !== this.wantsExactDepth) this.loop.renewRenderer();
    this.wantsExactDepth = isWanted;
  }

  /** The draw calls of the last `render`, shadow passes included. */
  get drawCalls(): number {
    const { render } = this.renderer.info;
    return 'drawCalls' in render ? render.drawCalls : render.calls;
  }

  /** Gives a camera the aspect ratio of the display. */
  fit(camera: PerspectiveCamera): void {
    const aspect = Math.max(1, this.element.clientWidth) / Math.max(1, this.element.clientHeight);
    if (camera.aspect === aspect) return;
    camera.aspect = aspect;
    camera.updateProjectionMatrix();
  }

  render(camera: Camera): void {
    this.renderer.info.reset();
    this.renderer.render(this.scene, camera);
  }

  dispose(): void {
    this.loop.stop();
    void this.renderer.dispose();
    this.element.remove();
  }

  private frame(seconds: number): void {
    this.resize();
    this.frameTime = performance.now();
    try {
      this.onFrame?.(seconds);
    } catch (error) {
      showError(error);
      throw error;
    } finally {
      this.frameTime = undefined;
    }
  }

  /** This runs just before drawing, since resizing clears a canvas. */
  private resize(): void {
    const { renderer, element } = this;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const [width, height] = [Math.max(1, element.clientWidth), Math.max(1, element.clientHeight)];
    renderer.getSize(size);
    if (size.x !== width || size.y !== height || renderer.getPixelRatio() !== ratio)
      renderer.setDrawingBufferSize(width, height, ratio);
  }
}

async function createRenderer({ webgpu, antialias = false }: DisplayOptions, exactDepth = false): Promise<Renderer> {
  const parameters = { antialias: antialias && !exactDepth, logarithmicDepthBuffer: exactDepth };
  const renderer = webgpu ? await createWebGpuRenderer(parameters) : new WebGLRenderer(parameters);
  renderer.setClearColor(BACKDROP);
  renderer.shadowMap.enabled = true;
  renderer.info.autoReset = false;
  return renderer;
}

async function createWebGpuRenderer(parameters: WebGPURendererParameters): Promise<WebGPURenderer> {
  // Left to itself, three would fall back to WebGL, while the panel said WebGPU.
  if (!(await navigator.gpu?.requestAdapter())) throw new Error('This browser has no WebGPU.');
  const { WebGPURenderer } = await import('three/webgpu');
  return new WebGPURenderer(parameters).init();
}
