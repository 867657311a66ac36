import { type Camera, Matrix4, type Object3D } from 'three';
import { type Occluders, VisibleLeaves } from '../../stream/visible-leaves.js';
import type { CullingMode } from '../../visibility/culler.js';
import { View } from '../../visibility/view.js';
import type { Box } from '../../voxels/box.js';
import { ViewProjection, updateCamera } from './view-projection.js';

/** Answers what a camera would see. It comes from `world.createSight()`. */
export interface VisibilityQuery {
  /** Culls for a camera as it stands now. The other members answer for the last call. */
  look(camera: Camera, mode: CullingMode): this;
  /** The number of visible leaves. */
  readonly count: number;
  has(leaf: number): boolean;
  /** Whether any part of a box, in the level's coordinates, may be seen. */
  sees(box: Box): boolean;
}

/** The object that places the level in the scene. */
export interface LevelObject extends Object3D {
  readonly settings: { readonly viewDistance: number; readonly maxHeight: number };
}

const clipFromLevel = new Matrix4();
const cameraProjection = new ViewProjection();

/** The visible leaves of a three.js camera or render pass, wherever the world stands in the scene. */
export class CameraVisibility extends VisibleLeaves implements VisibilityQuery {
  private readonly eyes: View[] = [];

  constructor(
    occluders: Occluders,
    private readonly world: LevelObject,
  ) {
    super(occluders);
  }

  look(camera: Camera, mode: CullingMode): this {
    const projection = cameraProjection.setFromCamera(updateCamera(camera));
    return this.lookThrough(projection, mode, this.world.settings.viewDistance);
  }

  lookThrough({ count, matrices, zeroToOne, reversedDepth }: ViewProjection, mode: CullingMode, range: number): this {
    const { eyes, world } = this;
    let moved = this.maxHeight !== world.settings.maxHeight;
    this.maxHeight = world.settings.maxHeight;
    for (let eye = 0; eye < count; eye++) {
      clipFromLevel.multiplyMatrices(matrices[eye], world.matrixWorld);
      if ((eyes[eye] ??= new View()).setMatrix(clipFromLevel.elements, zeroToOne, reversedDepth, range)) moved = true;
    }
    eyes.length = count;
    return this.cull(eyes, mode, moved);
  }
}
