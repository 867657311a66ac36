import {
  BackSide,
  BufferAttribute,
  type Camera,
  Color,
  Mesh,
  MeshBasicMaterial,
  type PerspectiveCamera,
  SphereGeometry,
  Vector3,
} from 'three';
import { boxAt } from '../../leaves/leaf-tree.js';
import type { Sky } from '../../pack/content.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';

const position = new Vector3();
const scale = new Vector3();

function gradientSphere({ top, horizon, bottom }: Sky): SphereGeometry {
  // Software rasterisers smear a triangle with a corner exactly beside the eye, so none is at a round angle.
  const geometry = new SphereGeometry(1, 8, 12).rotateY(0.1234).rotateX(0.0031).rotateZ(0.0023);
  const points = geometry.attributes.position;
  const colors = new Float32Array(3 * points.count);
  for (let vertex = 0; vertex < points.count; vertex++) {
    const height = points.getY(vertex);
    new Color(horizon)
      .lerp(new Color(height > 0 ? top : bottom), 1 - (1 - Math.abs(height)) ** 3)
      .toArray(colors, 3 * vertex);
  }
  return geometry.setAttribute('color', new BufferAttribute(colors, 3));
}

/** A gradient behind everything, around whichever camera draws it. Plain vertex colours suit both renderers. */
export class SkyDome extends Mesh<SphereGeometry, MeshBasicMaterial> {
  /** @internal */
  readonly horizon: number;
  private isVisible = true;
  /** It is drawn once in any case, so that its shader is ready before a window comes into view. */
  private drawn = false;

  constructor(sky: Sky) {
    super(
      gradientSphere(sky),
      new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, depthTest: false, depthWrite: false }),
    );
    this.name = 'sky';
    this.horizon = sky.horizon;
    this.renderOrder = -Number.MAX_SAFE_INTEGER;
  }

  /** @internal Leaves it out of a pass in which every line of sight ends on a wall within `range`. */
  cull({ leaves, count, eye, tree }: VisibleLeaves, range: number): void {
    this.isVisible = count === 0 || leaves[count - 1] >= tree.firstOutside;
    for (let at = 0; at < count && !this.isVisible; at++) {
      const boxes = tree.boxesOf(leaves[at]);
      let farthest = 0;
      for (let axis = 0, low = boxAt(leaves[at]); axis < 3; axis++, low++)
        farthest += Math.max(eye[axis] - boxes[low], boxes[low + 3] - eye[axis]) ** 2;
      this.isVisible = farthest >= range * range;
    }
  }

  override intersectsFrustum(): boolean {
    return this.isVisible || !this.drawn;
  }

  override onBeforeRender(_renderer: unknown, _scene: unknown, camera: Camera): void {
    this.drawn = true;
    const { near = 0.1, far = 1000 } = camera as Partial<PerspectiveCamera>;
    const radius = Math.min((near + far) / 2, 1e6) * camera.matrixWorld.getMaxScaleOnAxis();
    this.matrixWorld
      .extractRotation(this.matrixWorld)
      .scale(scale.setScalar(radius))
      .setPosition(position.setFromMatrixPosition(camera.matrixWorld));
  }

  override raycast(): void {}

  override dispose(): void {
    super.dispose();
    this.geometry.dispose();
    this.material.dispose();
  }
}
