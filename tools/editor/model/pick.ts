import { Plane, Ray, Vector3 } from 'three';
import { type Box, type Level, type Material, type RayHit, type Vec3, boxesOverlap, vec3 } from 'voxleaf';

export interface VoxelHit extends RayHit {
  /** The open voxel in front of the face that was hit. For a shape or the top of a cut wall, it is the voxel itself. */
  cell: Vec3;
}

const UP = new Vector3(0, 1, 0);

/** Finds where a ray meets the plane across an axis, by default the horizontal plane at a height. */
export const crossPlane = (ray: Ray, at: number, axis = 1): Vec3 | undefined =>
  ray.intersectPlane(new Plane(new Vector3().setComponent(axis, 1), -at), new Vector3())?.toArray();

/** Finds how far along an axis from `anchor` a ray passes closest, unless the ray is parallel to that axis. */
export function alongAxis({ origin, direction }: Ray, anchor: Vec3, axis: number): number | undefined {
  const [along, offset] = [direction.getComponent(axis), origin.clone().sub(new Vector3(...anchor))];
  const across = 1 - along ** 2;
  return across < 1e-3 ? undefined : (offset.getComponent(axis) - offset.dot(direction) * along) / across;
}

/** Rays pass through water and invisible lamps, so that what lies behind them can be picked. */
const stopsAt = ({ solid, kind }: Material): boolean => solid || kind !== 'translucent';

/** Finds the first voxel on a ray that lies under the cut. */
export function pickVoxel(level: Level, cut: number, ray: Ray): VoxelHit | undefined {
  const { origin, direction } = ray;
  const toCut = (cut - origin.y) / direction.y;
  const isAbove = origin.y >= cut;
  if (isAbove && direction.y >= 0) return undefined;
  const skipped = isAbove ? toCut + 1e-6 : 0;
  const maxDistance = direction.y > 0 ? toCut : Infinity;
  const hit = level.peekRaycast(ray.at(skipped, new Vector3()).toArray(), direction.toArray(), {
    stopsAt,
    maxDistance,
  });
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
    const origin = new Vector3(Math.floor(x) + 0.5, Math.min(cut, level.bounds.max[1]) + 1, Math.floor(z) + 0.5);
    const hit = pickVoxel(level, cut, new Ray(origin, UP.clone().negate()));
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
