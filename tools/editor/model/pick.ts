import { AXES, type Box, type Level, type Material, type RayHit, type Vec3, boxesOverlap, vec3 } from 'voxleaf';

export interface Ray {
  origin: Vec3;
  /** A unit vector. */
  direction: Vec3;
}

export interface VoxelHit extends RayHit {
  /** The open voxel in front of the face that was hit. For a shape or the lid of a cut wall, it is the voxel itself. */
  cell: Vec3;
}

const pointOn = ({ origin, direction }: Ray, distance: number): Vec3 =>
  vec3((axis) => origin[axis] + distance * direction[axis]);

/** Finds where a ray meets the horizontal plane at a height. */
export function crossLevel(ray: Ray, height: number): Vec3 | undefined {
  const distance = (height - ray.origin[1]) / ray.direction[1];
  return distance > 0 && distance < Infinity ? pointOn(ray, distance) : undefined;
}

/** Finds how far along an axis from `anchor` a ray passes closest, unless the ray is parallel to that axis. */
export function alongAxis({ origin, direction }: Ray, anchor: Vec3, axis: number): number | undefined {
  const across = 1 - direction[axis] ** 2;
  if (across < 1e-3) return undefined;
  const offset = vec3((other) => origin[other] - anchor[other]);
  const ahead = AXES.reduce<number>((sum, other) => sum + offset[other] * direction[other], 0);
  return (offset[axis] - ahead * direction[axis]) / across;
}

/** Rays pass through water and invisible lamps, which would be in the way of too much. */
const stopsAt = ({ solid, kind }: Material): boolean => solid || kind !== 'translucent';

/** Finds the first voxel on a ray that lies under the cut. */
export function pickVoxel(level: Level, cut: number, ray: Ray): VoxelHit | undefined {
  const { origin, direction } = ray;
  const toCut = (cut - origin[1]) / direction[1];
  const isAbove = origin[1] >= cut;
  if (isAbove && direction[1] >= 0) return undefined;
  const skipped = isAbove ? toCut + 1e-6 : 0;
  const maxDistance = direction[1] > 0 ? toCut : Infinity;
  const hit = level.peekRaycast(pointOn(ray, skipped), direction, { stopsAt, maxDistance });
  if (!hit) return undefined;
  const isLid = isAbove && hit.distance === 0;
  const { voxel, normal } = hit;
  const cell = isLid || level.materials[hit.material].shape ? voxel : vec3((axis) => voxel[axis] + normal[axis]);
  return { ...hit, distance: skipped + hit.distance, normal: isLid ? [0, 1, 0] : normal, cell };
}

/** Searches in a spiral from `near` for a floor under the cut that has room for a body. */
export function standingPlace(
  level: Level,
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
    const origin: Vec3 = [Math.floor(x) + 0.5, Math.min(cut, level.bounds.max[1]) + 1, Math.floor(z) + 0.5];
    const hit = pickVoxel(level, cut, { origin, direction: [0, -1, 0] });
    if (!hit) continue;
    const [vx, vy, vz] = hit.voxel;
    const body: Box = {
      min: [vx - reach, vy + 1, vz - reach],
      max: [vx + reach + 1, vy + 1 + Math.ceil(height), vz + reach + 1],
    };
    const isBlocked =
      level.readVoxels(body).some((id) => level.materials[id].solid) ||
      obstacles.some((box) => boxesOverlap(box, body));
    if (!isBlocked) return hit.point;
  }
  return undefined;
}
