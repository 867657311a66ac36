import { type PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import type { VoxelWorld } from 'voxleaf/three';

export type Resolution = [width: number, height: number];

export interface Frame {
  /** Triangles and draw calls are as the renderer counts them, with shadow passes included. */
  triangles: number;
  drawCalls: number;
  /** The time taken by `world.update` and by filling the index buffers with the faces to draw. */
  cullMs: number;
  /** The time from before `world.update` until the picture is finished. */
  frameMs: number;
}

/** Renders with the viewer's settings, and times each frame until the GPU has finished it. */
export class TimedRenderer {
  private readonly renderer = new WebGLRenderer();
  private readonly pixel = new Uint8Array(4);

  constructor([width, height]: Resolution) {
    this.renderer.setSize(width, height);
    this.renderer.shadowMap.enabled = true;
    this.renderer.info.autoReset = false;
  }

  draw(world: VoxelWorld, camera: PerspectiveCamera): Frame {
    const { renderer } = this;
    const gl = renderer.getContext();
    const scene = world.parent ?? new Scene().add(world);
    renderer.info.reset();
    const began = performance.now();
    cull(world, camera);
    const cullMs = performance.now() - began;
    renderer.render(scene, camera);
    // Reading a pixel waits for the GPU, which `finish` does not do in Chromium.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, this.pixel);
    const frameMs = performance.now() - began;
    if (gl.isContextLost()) throw new Error('the WebGL context was lost');
    return { triangles: renderer.info.render.triangles, drawCalls: renderer.info.render.calls, cullMs, frameMs };
  }
}

/** Does all of a frame's work on the voxels except rendering. Reading `stats.triangles` fills the index buffers. */
export function cull(world: VoxelWorld, camera: PerspectiveCamera): number {
  world.update(camera);
  return world.stats.triangles;
}

export function rendererName(): string {
  const gl = document.createElement('canvas').getContext('webgl2');
  if (!gl) throw new Error('this browser has no WebGL 2');
  return String(gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
}

export const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);
