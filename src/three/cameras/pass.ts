import { type Camera, Frustum } from 'three';
import type { Demand } from '../../stream/demand.js';
import { VisibleLeaves } from '../../stream/visible-leaves.js';
import type { PassView } from '../content-layer.js';
import type { CameraVisibility } from './camera-visibility.js';
import type { ViewProjection } from './view-projection.js';

/** A camera that the game calls `world.update` with. */
export interface PlayerCamera {
  readonly camera: Camera;
  /** This is left as it is while the world is frozen. */
  readonly projection: ViewProjection;
  /** The position at the last update, in the level's coordinates. */
  readonly eye: Float64Array;
}

/** The view of one camera or light in one culling mode. Only the `CameraRegistry` writes its fields. */
export class Pass implements PassView {
  /** Undefined for a pass that is recognised by its frustum alone: a mirror, a cube face or a shadow. */
  player: PlayerCamera | undefined;
  camera: Camera | undefined;
  /** The frustum of its first eye. */
  readonly frustum = new Frustum();
  /** The last frame in which it was updated or rendered, and the last in which it was updated. */
  usedIn = -Infinity;
  updatedIn = -Infinity;
  private swept: { leaves: VisibleLeaves; version: number } | undefined;

  constructor(
    readonly visible: CameraVisibility,
    readonly demand: Demand,
  ) {}

  get isUpdated(): boolean {
    return this.player !== undefined;
  }

  get unoccluded(): VisibleLeaves {
    const { visible } = this;
    if (visible.mode === 'full') return visible;
    const swept = (this.swept ??= { leaves: new VisibleLeaves(visible.occluders), version: -1 });
    swept.leaves.cull(visible.views, 'full', swept.version !== visible.version);
    swept.version = visible.version;
    return swept.leaves;
  }
}
