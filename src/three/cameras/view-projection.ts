import { type ArrayCamera, type Camera, type Frustum, Matrix4, WebGPUCoordinateSystem } from 'three';
import { matrixOfFrustum } from '../adapter/frustums.js';

/** The view-projection matrix of each eye of a camera, or of a render pass, at one moment. */
export class ViewProjection {
  count = 0;
  /** The first `count` matrices lead from the scene to clip space. */
  readonly matrices: Matrix4[] = [];
  zeroToOne = false;
  reversedDepth = false;

  /** The camera's matrices must be up to date. */
  setFromCamera(camera: Camera): this {
    // The projection of an XR camera itself need not cover both of its eyes.
    const eyes = eyesOf(camera);
    this.count = eyes?.length ?? 1;
    for (let at = 0; at < this.count; at++) {
      const eye = eyes?.[at] ?? camera;
      this.matrixAt(at).multiplyMatrices(eye.projectionMatrix, eye.matrixWorldInverse);
      this.zeroToOne = eye.coordinateSystem === WebGPUCoordinateSystem;
      this.reversedDepth = eye.reversedDepth;
    }
    return this;
  }

  clear(): this {
    this.count = 0;
    this.zeroToOne = this.reversedDepth = false;
    return this;
  }

  addFrustum(frustum: Frustum): this {
    matrixOfFrustum(frustum, this.matrixAt(this.count++));
    return this;
  }

  /** Returns the frustum of one eye, equal in every bit to the one that a renderer computes. */
  frustumAt(eye: number, into: Frustum): Frustum {
    const system = this.zeroToOne ? WebGPUCoordinateSystem : undefined;
    return into.setFromProjectionMatrix(this.matrices[eye], system, this.reversedDepth);
  }

  private matrixAt(eye: number): Matrix4 {
    return (this.matrices[eye] ??= new Matrix4());
  }
}

/** Brings a camera's matrices up to date, as rendering would. Those of an XR camera's eyes are set by the renderer. */
export function updateCamera(camera: Camera): Camera {
  if (camera.matrixWorldAutoUpdate && !eyesOf(camera)) camera.updateWorldMatrix(true, false);
  return camera;
}

/** An XR camera has no eyes until its session's first frame. */
function eyesOf(camera: Camera): Camera[] | undefined {
  const { cameras } = camera as Partial<ArrayCamera>;
  return cameras?.length ? cameras : undefined;
}
