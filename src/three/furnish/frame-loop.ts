import { FramePacer } from './frame-pacer.js';

export interface FrameSettings {
  /** Multisampling. It is fixed when a renderer is made, so a change needs `createRenderer`. */
  antialias: boolean;
  /** The most frames a second; 0 for the display's rate. */
  frameCap: number;
  /** The number of frames that the frame time is averaged over; 1 for none. */
  smoothing: number;
  /** How many frames the GPU may have unfinished. Fewer means less input lag; 0 leaves it to the browser. */
  framesInFlight: number;
}

/** What `WebGLRenderer` and `WebGPURenderer` have in common. */
export interface LoopRenderer {
  domElement: HTMLCanvasElement;
  xr: { isPresenting: boolean };
  setAnimationLoop(callback: ((time: number) => void) | null): unknown;
  getContext(): unknown;
  dispose(): unknown;
}

export interface FrameLoopOptions<Renderer> extends Partial<FrameSettings> {
  /** Makes a renderer that is ready to draw, when `antialias` changes. Its canvas takes the old one's place. */
  createRenderer?: (options: { antialias: boolean }) => Renderer | Promise<Renderer>;
}

interface GpuCanvas {
  getConfiguration(): { device: { queue: { onSubmittedWorkDone(): Promise<unknown> } } };
}

/** Gives a test of whether the GPU has finished everything submitted so far. */
function fence(renderer: LoopRenderer): () => boolean {
  const context = renderer.getContext();
  if (context instanceof WebGL2RenderingContext) {
    const sync = context.fenceSync(context.SYNC_GPU_COMMANDS_COMPLETE, 0);
    context.flush();
    return () => {
      // A fence from before a lost context is no longer a fence, and would never signal.
      if (!sync || !context.isSync(sync)) return true;
      if (context.getSyncParameter(sync, context.SYNC_STATUS) === context.UNSIGNALED) return false;
      context.deleteSync(sync);
      return true;
    };
  }
  let done = false;
  const finish = (): void => void (done = true);
  (context as GpuCanvas).getConfiguration().device.queue.onSubmittedWorkDone().then(finish, finish);
  return () => done;
}

/**
 * Runs a renderer's animation loop under a frame cap and a limit on frames in flight.
 *
 * ```ts
 * const loop = new FrameLoop(renderer, (seconds) => { world.update(camera); renderer.render(scene, camera); });
 * loop.settings.frameCap = 30;
 * ```
 */
export class FrameLoop<Renderer extends LoopRenderer = LoopRenderer> {
  /** Live: a change holds from the next frame. */
  readonly settings: FrameSettings;
  renderer: Renderer;
  private readonly frame: (seconds: number, renderer: Renderer) => void;
  private readonly createRenderer: FrameLoopOptions<Renderer>['createRenderer'];
  private readonly pacer = new FramePacer();
  private inFlight: (() => boolean)[] = [];
  /** The setting that the renderer was made with, or undefined if it is to be made again. */
  private antialias: boolean | undefined;
  private replacing = false;
  private stopped = false;

  constructor(
    renderer: Renderer,
    frame: (seconds: number, renderer: Renderer) => void,
    {
      antialias = false,
      frameCap = 0,
      smoothing = 1,
      framesInFlight = 0,
      createRenderer,
    }: FrameLoopOptions<Renderer> = {},
  ) {
    this.settings = { antialias, frameCap, smoothing, framesInFlight };
    this.antialias = antialias;
    this.renderer = renderer;
    this.frame = frame;
    this.createRenderer = createRenderer;
    renderer.setAnimationLoop(this.tick);
  }

  stop(): void {
    this.stopped = true;
    this.renderer.setAnimationLoop(null);
  }

  /** @internal Calls `createRenderer` again, though `antialias` has not changed. */
  renewRenderer(): void {
    this.antialias = undefined;
  }

  private readonly tick = (time: number): void => {
    const { antialias, frameCap, smoothing, framesInFlight } = this.settings;
    if (antialias !== this.antialias && !this.replacing) void this.replaceRenderer(antialias);
    while (this.inFlight[0]?.()) this.inFlight.shift();
    const gpuIsBehind = framesInFlight > 0 && this.inFlight.length >= framesInFlight;
    // A headset shows every frame, drawn or not.
    if (!this.renderer.xr.isPresenting && (gpuIsBehind || !this.pacer.isDue(time, frameCap))) return;
    this.frame(this.pacer.take(time, frameCap, smoothing), this.renderer);
    if (framesInFlight > 0 && !this.stopped) this.inFlight.push(fence(this.renderer));
  };

  private async replaceRenderer(antialias: boolean): Promise<void> {
    if (!this.createRenderer) return;
    this.antialias = antialias;
    this.replacing = true;
    try {
      const next = await this.createRenderer({ antialias });
      const old = this.renderer;
      old.setAnimationLoop(null);
      old.domElement.replaceWith(next.domElement);
      old.dispose();
      this.renderer = next;
      this.inFlight = [];
      if (!this.stopped) next.setAnimationLoop(this.tick);
    } finally {
      this.replacing = false;
    }
  }
}
