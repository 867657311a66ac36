import { type ArrayCamera, type Camera, type Frustum, Matrix4, WebGPUCoordinateSystem } from 'three';
import { matrixOfFrustum } from './frustum-matrix.js';

/** The projection of each eye of a camera, or of a render pass, at one moment. */
export class Lens {
  count = 0;
  /** From the scene to clip space, for each eye. */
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

  copy({ count, matrices, zeroToOne, reversedDepth }: Lens): void {
    for (let eye = 0; eye < count; eye++) this.matrixAt(eye).copy(matrices[eye]);
    this.count = count;
    this.zeroToOne = zeroToOne;
    this.reversedDepth = reversedDepth;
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

  /** The frustum of one eye, to the last bit as a renderer works it out. */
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
