import type { Camera, Object3D } from 'three';
import type { VisibleLeaves } from '../stream/visible-leaves.js';

/** What one camera or light sees. It is the same object from frame to frame. */
export interface PassView {
  /** Undefined in a shadow pass. */
  readonly camera: Camera | undefined;
  /** Whether the game calls `world.update` with this camera. It is false for a mirror, for example. */
  readonly isUpdated: boolean;
  /** What to draw, in the world's culling mode. */
  readonly visible: VisibleLeaves;
  /** What `full` culling finds, whatever the mode. Whatever must be the same in every mode goes by this. */
  readonly unoccluded: VisibleLeaves;
}

/** Content that is streamed and culled along with the voxels, such as props and lights. */
export interface ContentLayer {
  /** The memory that it has loaded for resident leaves, which counts towards `memoryBudget`. */
  readonly bytes: number;
  /** Called when a leaf becomes resident. Start loading what belongs to it. */
  leafLoaded(leaf: number): void;
  /** Called when a leaf is unloaded. Free what belongs to it. */
  leafUnloaded(leaf: number): void;
  /** Called by each `world.update`. `cameras` has a view for each camera of this frame or the last, mirrors too. */
  update(view: PassView, cameras: readonly PassView[]): void;
  /**
   * Called inside `renderer.render`, once for each pass. Only this pass draws the children of `drawList`, which is in
   * the level's coordinates. Passes nest and upload late, so whatever differs between them, such as instance matrices,
   * needs a buffer for each draw list.
   */
  render(view: PassView, drawList: Object3D): void;
  /**
   * Called by `world.ready`, for the camera and then for each shadow, after their leaves have loaded. Resolve once
   * what is in the view and in `awaitedLeaves` can be drawn.
   */
  ready(view: PassView, awaitedLeaves: Iterable<number>): Promise<void>;
  dispose(): void;
}
