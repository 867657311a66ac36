import { Box3, type Camera, LOD, Mesh, type Object3D, type Scene, Sphere, Vector3 } from 'three';
import type { Box } from '../../voxels/box.js';
import type { PassFrustum } from './frustums.js';
import { type ReportError, incompatibility } from './renderers.js';

/** Returns what a pass is to draw. A shadow pass has no camera. */
export type BeginPass = (frustum: PassFrustum, camera: Camera | undefined) => Object3D;

/**
 * Learns of each render pass while the renderer is still collecting objects, and inserts the draw list of that pass.
 * Both renderers walk the scene in the same way: they give an `LOD` the camera, except in shadow passes, then ask each
 * mesh whether it is in the frustum, and only then read that mesh's children.
 */
export class PassHook extends LOD {
  private camera: Camera | undefined;
  private readonly notUpdated = incompatibility('The renderer did not call LOD.update');

  /** `bounds` is the box that `Box3.setFromObject` will find. */
  constructor(
    world: Object3D,
    { min, max }: Box,
    begin: BeginPass,
    private readonly report: ReportError,
  ) {
    super();
    const anchor = new Mesh();
    anchor.geometry.boundingBox = new Box3(new Vector3(...min), new Vector3(...max));
    anchor.castShadow = true;
    anchor.intersectsFrustum = (frustum) => {
      const drawList = begin(frustum, this.camera);
      this.camera = undefined;
      drawList.parent = anchor;
      drawList.updateMatrixWorld(true);
      anchor.children[0] = drawList;
      return false;
    };
    // The anchor always answers that it is outside the frustum, so it is drawn only if the renderer did not ask.
    anchor.geometry.boundingSphere = new Sphere(undefined, Infinity);
    const notAsked = incompatibility('The renderer did not call intersectsFrustum, as it does not in a BundleGroup');
    anchor.onBeforeRender = () => report(notAsked);
    // Apps often clear this flag on a whole scene, which would stop the question too.
    Object.defineProperty(anchor, 'frustumCulled', { get: () => true, set: () => {} });
    // This stops a ray from going on into whichever draw list was used last.
    anchor.raycast = () => false;
    anchor.layers = this.layers = world.layers;
    this.add(anchor);
  }

  override update(camera: Camera): void {
    this.camera = camera;
  }

  /**
   * Call this from `onBeforeRender` of a shadow pass's meshes. WebGL shadow passes do not call that, and WebGPU ones
   * override the material, so any other call comes from a camera that was taken for a light.
   */
  checkShadowDraw(scene: Scene): void {
    if (!scene.overrideMaterial) this.report(this.notUpdated);
  }
}
