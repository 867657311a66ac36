import { DirectionalLight, Vector3 } from 'three';
import type { Light } from '../../pack/content.js';
import { type Box, boxSize, vec3 } from '../../voxels/box.js';

const direction = new Vector3();

/** A directional light, whose shadow covers the whole level. */
export class Sun extends DirectionalLight {
  private readonly radius: number;

  constructor(
    private readonly data: Light,
    private readonly bounds: Box,
  ) {
    super();
    this.radius = Math.hypot(...boxSize(bounds)) / 2 + 1;
    this.add(this.target);
    this.shadow.mapSize.setScalar(2048);
    this.refresh(1, 1);
  }

  /** Follows its description. `scale` is the size of a voxel in the scene. */
  refresh(daylight: number, scale: number): void {
    const { data, bounds, radius, shadow } = this;
    this.name = data.name ?? '';
    this.color.setHex(data.color);
    this.intensity = data.intensity * daylight;
    this.castShadow = data.shadows;
    this.target.position.copy(direction.fromArray(data.direction).setLength(radius));
    this.position.fromArray(vec3((axis) => (bounds.min[axis] + bounds.max[axis]) / 2)).sub(direction);
    const half = radius * scale;
    if (shadow.camera.far === 2 * half) return;
    Object.assign(shadow.camera, { left: -half, right: half, bottom: -half, top: half, near: 0, far: 2 * half });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = half / 2048;
  }
}
