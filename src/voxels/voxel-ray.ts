/** Steps along a ray from voxel to voxel, always through a shared face. Reusable, so that casting allocates nothing. */
export class VoxelRay {
  x = 0;
  y = 0;
  z = 0;
  /** Where the ray entered this voxel, in lengths of its direction. */
  distance = 0.5;
  /** The side of this voxel that the ray came in by (see `SIDES`), or -1 in the first voxel. */
  side = -1;
  // Per axis: the distance of the next crossing, then the distance between crossings.
  private readonly crossings = new Float64Array(6);
  private readonly steps = new Int32Array(3);

  start(x: number, y: number, z: number, dx: number, dy: number, dz: number): this {
    this.x = this.startAxis(0, x, dx);
    this.y = this.startAxis(1, y, dy);
    this.z = this.startAxis(2, z, dz);
    this.distance = 0;
    this.side = -1;
    return this;
  }

  step(): void {
    const { crossings, steps } = this;
    const axis = crossings[0] < crossings[1] && crossings[0] < crossings[2] ? 0 : crossings[1] < crossings[2] ? 1 : 2;
    if (axis === 0) this.x += steps[0];
    else if (axis === 1) this.y += steps[1];
    else this.z += steps[2];
    this.distance = crossings[axis];
    this.side = 2 * axis + (steps[axis] < 0 ? 1 : 0);
    crossings[axis] += crossings[axis + 3];
  }

  private startAxis(axis: number, origin: number, direction: number): number {
    const voxel = Math.floor(origin);
    const between = Math.abs(1 / direction);
    this.steps[axis] = direction > 0 ? 1 : -1;
    this.crossings[axis] = direction === 0 ? Infinity : (direction > 0 ? voxel + 1 - origin : origin - voxel) * between;
    this.crossings[axis + 3] = between;
    return voxel | 0;
  }
}
