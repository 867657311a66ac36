import { type Object3D, type PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import type { VoxelWorld } from 'voxleaf/three';
import { type Pose, setPose, turnedSlightly } from '../pose.js';

export type Resolution = [width: number, height: number];

export interface Frame {
  /** Triangles and draw calls are as the renderer counts them, with shadow passes included. */
  triangles: number;
  drawCalls: number;
  /** The time taken to choose the faces to draw, and to fill the index buffers with them. */
  cullMs: number;
  /** That, and the time in `render`, which uploads the buffers and issues the draw calls. */
  mainMs: number;
  /** The time from before culling until the picture is finished. */
  frameMs: number;
}

/** Draws and times one view by one method. */
export type DrawView = (pose: Pose) => Frame;

/** Renders one object with the viewer's settings, and times each frame until the GPU has finished it. */
export class TimedRenderer {
  private readonly renderer = new WebGLRenderer();
  private readonly scene = new Scene();
  private readonly pixel = new Uint8Array(4);

  constructor(
    object: Object3D,
    private readonly camera: PerspectiveCamera,
    [width, height]: Resolution,
  ) {
    this.scene.add(object);
    this.renderer.setSize(width, height);
    this.renderer.shadowMap.enabled = true;
    this.renderer.info.autoReset = false;
  }

  draw(pose: Pose, cull: () => void): Frame {
    const { renderer } = this;
    const gl = renderer.getContext();
    setPose(this.camera, pose);
    renderer.info.reset();
    const began = performance.now();
    cull();
    const cullMs = performance.now() - began;
    renderer.render(this.scene, this.camera);
    const mainMs = performance.now() - began;
    // Reading a pixel waits for the GPU, which `finish` does not do in Chromium.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, this.pixel);
    const frameMs = performance.now() - began;
    if (gl.isContextLost()) throw new Error('the WebGL context was lost');
    const { triangles, calls: drawCalls } = renderer.info.render;
    return { triangles, drawCalls, cullMs, mainMs, frameMs };
  }

  /** Warms a method up, so that its JavaScript and shaders are compiled and its buffers have their full size. */
  warmUp(poses: Pose[], cull: () => void): DrawView {
    const cullAt = (pose: Pose): void => {
      setPose(this.camera, pose);
      cull();
    };
    poses.forEach(cullAt);
    this.draw(poses[0], cull);
    return (pose) => {
      // Cull a slightly different view first, as the previous frame would, so that no method reuses another's result.
      cullAt(turnedSlightly(pose));
      return this.draw(pose, cull);
    };
  }
}

/** Does all of a frame's work on the voxels except rendering. Reading `stats.triangles` fills the index buffers. */
export function cullWorld(world: VoxelWorld, camera: PerspectiveCamera): number {
  world.update(camera);
  return world.stats.triangles;
}

export function rendererName(): string {
  const gl = document.createElement('canvas').getContext('webgl2');
  if (!gl) throw new Error('this browser has no WebGL 2');
  return String(gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
}

export const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);
