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
import type { Sky } from '../../pack/content.js';

const position = new Vector3();
const scale = new Vector3();

function gradientSphere({ top, horizon, bottom }: Sky): SphereGeometry {
  const geometry = new SphereGeometry(1, 8, 12);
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
  constructor(sky: Sky) {
    super(
      gradientSphere(sky),
      new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, depthTest: false, depthWrite: false }),
    );
    this.name = 'sky';
    this.frustumCulled = false;
    this.renderOrder = -Number.MAX_SAFE_INTEGER;
  }

  override onBeforeRender(_renderer: unknown, _scene: unknown, camera: Camera): void {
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
