import { Box3, type Camera, type Frustum, type FrustumArray, LOD, Mesh, type Object3D, Vector3 } from 'three';
import type { Box } from '../../voxels/box.js';

export type PassFrustum = Frustum | FrustumArray;

/** Returns what a pass is to draw. Shadow passes have no camera. */
export type BeginPass = (frustum: PassFrustum, camera: Camera | undefined) => Object3D;

/**
 * Learns of each render pass while the renderer is still collecting what to draw, and slips in that pass's stage.
 * Both renderers walk the scene the same way: they hand an `LOD` the camera, except in shadow passes, then ask
 * each mesh whether it is in the frustum, and only then read that mesh's children.
 */
export class PassProbe extends LOD {
  private camera: Camera | undefined;

  /** `bounds` are what `Box3.setFromObject` finds. */
  constructor(world: Object3D, { min, max }: Box, begin: BeginPass) {
    super();
    const gate = new Mesh();
    gate.geometry.boundingBox = new Box3(new Vector3(...min), new Vector3(...max));
    gate.castShadow = true;
    gate.intersectsFrustum = (frustum) => {
      const stage = begin(frustum, this.camera);
      this.camera = undefined;
      stage.parent = gate;
      stage.updateMatrixWorld(true);
      gate.children[0] = stage;
      return false;
    };
    // Stops a ray from going on into whichever stage was drawn last.
    gate.raycast = () => false;
    gate.layers = this.layers = world.layers;
    this.add(gate);
  }

  override update(camera: Camera): void {
    this.camera = camera;
  }
}
