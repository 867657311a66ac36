import type { Camera, Object3D } from 'three';
import type { CullingMode } from '../visibility/culler.js';

/**
 * What one camera or light can see, in the level's coordinates: a `VisibleSet`, or the union of several for an
 * `ArrayCamera`. Each camera and each render pass keeps one from frame to frame, so it can key a map.
 */
export interface Seen {
  /** The first `count` are the leaves in sight, ascending. */
  readonly leaves: Int32Array;
  readonly count: number;
  /** Grows whenever any answer may have changed. While it stands still there is nothing to redo. */
  readonly version: number;
  readonly mode: CullingMode;
  /** The (first) eye. */
  readonly eye: Float64Array;
  has(leaf: number): boolean;
  /** Whether any part of the box may be seen. Always true with culling `off`. */
  seesBox(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean;
}

/** Something that streams and culls along with the voxels. */
export interface WorldPart {
  leafLoaded?(leaf: number): void;
  leafUnloaded?(leaf: number): void;
  /** From each `world.update(camera)`. Split screen updates several cameras a frame. */
  update?(seen: Seen, camera: Camera): void;
  /**
   * Before each render pass (a camera, a mirror, one face of a shadow map) collects what it draws. `stage` is drawn
   * by this pass alone, in the level's coordinates, and comes with the same `seen` every time. Passes nest and their
   * uploads are deferred, so whatever differs between passes, such as instance matrices, needs its own buffer in each.
   * A shadow pass has no camera.
   */
  render?(seen: Seen, stage: Object3D, camera?: Camera): void;
  /** From `world.ready(camera)`, for the camera and then for each shadow, after their leaves have loaded. */
  ready?(seen: Seen, camera?: Camera): Promise<void>;
  dispose(): void;
}
