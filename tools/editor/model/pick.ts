import { AXES, type Box, type RayHit, type Vec3, VoxelRay, boxContains, boxesOverlap, vec3 } from 'voxleaf';
import type { VoxelModel } from 'voxleaf/bake';

export interface Ray {
  origin: Vec3;
  /** Of unit length. */
  direction: Vec3;
}

export interface VoxelHit extends RayHit {
  /** The voxel that was pointed at: the open one in front of the face, or on the lid of a cut wall the one under it. */
  cell: Vec3;
}

export const pointOn = ({ origin, direction }: Ray, distance: number): Vec3 =>
  vec3((axis) => origin[axis] + distance * direction[axis]);

/** Where a ray enters and leaves a box. The first is negative from inside. */
export function crossBox({ origin, direction }: Ray, { min, max }: Box): [enter: number, leave: number] | undefined {
  let [enter, leave] = [-Infinity, Infinity];
  for (const axis of AXES) {
    const [a, b] = [(min[axis] - origin[axis]) / direction[axis], (max[axis] - origin[axis]) / direction[axis]];
    enter = Math.max(enter, Math.min(a, b));
    leave = Math.min(leave, Math.max(a, b));
  }
  return enter <= leave && leave > 0 ? [enter, leave] : undefined;
}

/** Where a ray meets the level plane at a height. */
export function crossLevel(ray: Ray, height: number): Vec3 | undefined {
  const distance = (height - ray.origin[1]) / ray.direction[1];
  return distance > 0 && distance < Infinity ? pointOn(ray, distance) : undefined;
}

/** How far along an axis from `anchor` a ray passes closest. Undefined where it runs along that axis. */
export function alongAxis({ origin, direction }: Ray, anchor: Vec3, axis: number): number | undefined {
  const across = 1 - direction[axis] ** 2;
  if (across < 1e-3) return undefined;
  const offset = vec3((other) => origin[other] - anchor[other]);
  const ahead = AXES.reduce<number>((sum, other) => sum + offset[other] * direction[other], 0);
  return (offset[axis] - ahead * direction[axis]) / across;
}

const stepper = new VoxelRay();

/** Water and invisible lamps are in the way of too much. */
const stopsRay = ({ kind, solid, shape }: VoxelModel['materials'][number]): boolean =>
  kind !== 'air' && shape?.length !== 0 && (solid || kind !== 'translucent');

/** The first voxel on a ray that lies in `bounds` and under the cut. */
export function pickVoxel({ voxels, materials }: VoxelModel, bounds: Box, cut: number, ray: Ray): VoxelHit | undefined {
  const shown: Box = { min: bounds.min, max: [bounds.max[0], Math.min(bounds.max[1], cut), bounds.max[2]] };
  const [enter, leave] = crossBox(ray, shown) ?? [0, 0];
  const skipped = Math.max(0, enter - 1);
  stepper.start(...pointOn(ray, skipped), ...ray.direction);
  for (stepper.step(); skipped + stepper.distance < leave; stepper.step()) {
    const { x, y, z, side } = stepper;
    const material = voxels.get(x, y, z);
    if (!boxContains(shown, x, y, z) || !stopsRay(materials[material])) continue;
    const voxel: Vec3 = [x, y, z];
    const normal = vec3((axis) => (axis === side >> 1 ? 2 * (side & 1) - 1 : 0));
    const { shape } = materials[material];
    // The faces of a shape belong to its own voxel, and a carpet is walked on at its own height.
    const isInside = shape !== undefined || y + normal[1] >= cut;
    const cell = isInside ? voxel : vec3((axis) => voxel[axis] + normal[axis]);
    const distance = skipped + stepper.distance;
    const point = pointOn(ray, distance);
    if (shape && normal[1] > 0) point[1] = y + Math.max(...shape.map((box) => box[4])) / 16;
    return { distance, point, normal, voxel, material, cell };
  }
  return undefined;
}

/** Feet on a floor under the cut with room for a body, as near to a point as can be found. */
export function standingPlace(
  model: VoxelModel,
  bounds: Box,
  cut: number,
  near: Vec3,
  height: number,
  obstacles: Box[] = [],
): Vec3 | undefined {
  const GOLDEN_ANGLE = 2.4;
  const reach = Math.floor(height / 6);
  for (let step = 0; step < 200; step++) {
    const radius = (Math.sqrt(step) * height) / 3;
    const [x, z] = [near[0] + radius * Math.cos(step * GOLDEN_ANGLE), near[2] + radius * Math.sin(step * GOLDEN_ANGLE)];
    const origin: Vec3 = [Math.floor(x) + 0.5, Math.min(cut, bounds.max[1]) + 1, Math.floor(z) + 0.5];
    const hit = pickVoxel(model, bounds, cut, { origin, direction: [0, -1, 0] });
    if (!hit) continue;
    const [vx, vy, vz] = hit.voxel;
    const body: Box = {
      min: [vx - reach, vy + 1, vz - reach],
      max: [vx + reach + 1, vy + 1 + Math.ceil(height), vz + reach + 1],
    };
    const isBlocked =
      model.voxels.read(body).some((id) => model.materials[id].solid) ||
      obstacles.some((box) => boxesOverlap(box, body));
    if (!isBlocked) return hit.point;
  }
  return undefined;
}
