import type { Level } from '../../../src/level/index.js';
import { PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { FrameLoop, PRESETS, applyPreset } from '../../../src/three/index.js';
import type { WorldSettings } from '../../../src/three/world-settings.js';
import type { Backend } from '../../support/picture.js';
import { createRenderer } from './renderer.js';

async function animationFrames(count: number) {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

/** The frames drawn while the GPU claims to finish none, and whether more follow once it does. */
export async function stallGpu(backend: Backend, framesInFlight: number) {
  const renderer = await createRenderer(backend);
  const { promise, resolve } = Promise.withResolvers<void>();
  const gl = WebGL2RenderingContext.prototype;
  const queue = Reflect.get(globalThis, 'GPUQueue').prototype;
  const getSyncParameter = Reflect.get(gl, 'getSyncParameter');
  gl.getSyncParameter = () => gl.UNSIGNALED;
  queue.onSubmittedWorkDone = () => promise;
  let frames = 0;
  const draw = () => {
    frames++;
    renderer.render(new Scene(), new PerspectiveCamera());
  };
  const loop = new FrameLoop(renderer, draw, { framesInFlight });
  await animationFrames(12);
  const whileStalled = frames;
  Object.assign(gl, { getSyncParameter });
  resolve();
  while (frames < whileStalled + 5) await animationFrames(1);
  loop.stop();
  const atStop = frames;
  await animationFrames(3);
  return { whileStalled, afterStop: frames - atStop };
}

export async function switchToHigh() {
  const create = ({ antialias }: { antialias: boolean }) => new WebGLRenderer({ antialias });
  const first = create(PRESETS.low);
  document.body.append(first.domElement);
  let drawnWith = first;
  const loop = new FrameLoop(first, (_, renderer) => (drawnWith = renderer), {
    ...PRESETS.low,
    createRenderer: create,
  });
  const world = { settings: {} as WorldSettings, level: { content: { start: { height: 1.8 } } } as Level };
  applyPreset(world, 'high', loop);
  while (drawnWith === first) await animationFrames(1);
  loop.stop();
  return {
    antialias: drawnWith.getContext().getContextAttributes()?.antialias,
    onPage: [...document.querySelectorAll('canvas')].map((canvas) => canvas === drawnWith.domElement),
    settings: { ...world.settings, ...loop.settings },
  };
}
