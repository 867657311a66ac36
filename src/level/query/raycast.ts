import { type Door, doorOccludes } from '../../pack/content.js';
import { AXES, type Box, type Vec3, boxOf, growBox, vec3 } from '../../voxels/box.js';
import { MAX_COORDINATE, chunkBox, chunkKeyAt } from '../../voxels/chunk-store.js';
import { shapeBoxes } from '../../voxels/collision.js';
import { VoxleafError } from '../../voxels/errors.js';
import { AIR, type Material, type ShapeBox } from '../../voxels/materials.js';
import { VoxelRay } from '../../voxels/voxel-ray.js';
import type { LevelState } from '../level-state.js';

export interface RayOptions {
  /** How far the ray goes, in voxels. There is no limit by default. */
  maxDistance?: number;
  /** Which materials stop the ray. By default all but air do. */
  stopsAt?: (material: Material) => boolean;
  /** Whether closed doors stop it, as they do by default. With `'occluding'`, those that can be seen through do not. */
  doors?: boolean | 'occluding';
}

export interface RayHit {
  distance: number;
  point: Vec3;
  /** The normal of the face that was hit, or zero if the ray starts inside. `voxel + normal` is the place to build. */
  normal: Vec3;
  voxel: Vec3;
  /** The material id, and 0 for a door. */
  material: number;
  /** The name of the closed door that was hit. */
  door?: string;
}

interface Ray {
  origin: Readonly<Vec3>;
  /** The direction has a length of 1. */
  direction: Vec3;
}

/** Where a ray enters and leaves a box, and the axis of the face that it enters by: -1 from inside. */
interface Crossing {
  enter: number;
  exit: number;
  axis: number;
}

/** A point this far past a face is in the voxel behind it. */
const NUDGE = 1e-7;

/** A ray that meets a missing chunk goes on for this many voxels, to find the next chunks to load with it. */
const LOAD_AHEAD = 128;

const stepper = new VoxelRay();

/** Casts through the loaded voxels. The others count as air, and their chunks are added to `missing`. */
export function castRay(
  state: LevelState,
  origin: Readonly<Vec3>,
  direction: Readonly<Vec3>,
  options: RayOptions = {},
  missing?: Set<number>,
): RayHit | undefined {
  const length = Math.hypot(...direction);
  if (!(length > 0 && Number.isFinite(length + Math.hypot(...origin))))
    throw new VoxleafError('input', 'A ray needs a finite origin, and a finite direction that is not zero');
  const ray = { origin, direction: vec3((axis) => direction[axis] / length) };
  const { maxDistance = Infinity, doors = true } = options;
  const voxel = hitVoxel(state, ray, maxDistance, options.stopsAt, missing);
  if (!doors) return voxel;
  const end = Math.min(voxel?.distance ?? maxDistance, 4 * MAX_COORDINATE + Math.hypot(...origin));
  const closed = state.doors.closedIn(growBox(boxOf(origin, pointAt(ray, end)), 1));
  const door = hitDoor(doors === 'occluding' ? closed.filter(doorOccludes) : closed, ray, end);
  return door && door.distance !== voxel?.distance ? door : voxel;
}

/** Repeats a query, loading the chunks that it lists as missing, until it lists none. */
export async function untilLoaded<Result>(state: LevelState, query: (missing: Set<number>) => Result): Promise<Result> {
  const missing = new Set<number>();
  const result = query(missing);
  return missing.size === 0 ? result : state.chunks.with([...missing].map(chunkBox), () => untilLoaded(state, query));
}

function hitDoor(doors: Iterable<Door>, ray: Ray, maxDistance: number): RayHit | undefined {
  let nearest: RayHit | undefined;
  for (const door of doors) {
    const crossing = cross(ray, door);
    if (crossing && crossing.enter <= (nearest?.distance ?? maxDistance))
      nearest = { ...hitAt(ray, crossing.enter, crossing.axis), door: door.name };
  }
  return nearest;
}

function hitVoxel(
  { bounds, chunks, materials }: LevelState,
  ray: Ray,
  maxDistance: number,
  stopsAt: RayOptions['stopsAt'],
  missing?: Set<number>,
): RayHit | undefined {
  const inside = cross(ray, bounds);
  if (!inside) return undefined;
  // Starting a voxel early, the ray steps into the bounds through a face like any other.
  const skipped = Math.max(0, inside.enter - 1);
  let end = Math.min(maxDistance, inside.exit) - skipped;
  for (stepper.start(...pointAt(ray, skipped), ...ray.direction); stepper.distance <= end; stepper.step()) {
    const { x, y, z } = stepper;
    const id = chunks.peekVoxel(x, y, z);
    if (id === undefined && missing) {
      missing.add(chunkKeyAt(x, y, z));
      end = Math.min(end, stepper.distance + LOAD_AHEAD);
    }
    if (id === undefined || id === AIR || stopsAt?.(materials[id]) === false) continue;
    const { shape } = materials[id];
    const entry = shape
      ? crossShape(ray, shape, [x, y, z])
      : { enter: skipped + stepper.distance, axis: stepper.side >> 1 };
    if (entry && entry.enter <= maxDistance)
      return { ...hitAt(ray, entry.enter, entry.axis), voxel: [x, y, z], material: id };
  }
  return undefined;
}

function crossShape(ray: Ray, shape: readonly ShapeBox[], voxel: Vec3): Crossing | undefined {
  let nearest: Crossing | undefined;
  for (const box of shapeBoxes(shape, voxel)) {
    const crossing = cross(ray, box);
    if (crossing && (!nearest || crossing.enter < nearest.enter)) nearest = crossing;
  }
  return nearest;
}

function cross({ origin, direction }: Ray, { min, max }: Box): Crossing | undefined {
  let enter = 0;
  let exit = Infinity;
  let entryAxis = -1;
  for (const axis of AXES) {
    if (direction[axis] === 0) {
      if (origin[axis] < min[axis] || origin[axis] >= max[axis]) return undefined;
      continue;
    }
    const low = (min[axis] - origin[axis]) / direction[axis];
    const high = (max[axis] - origin[axis]) / direction[axis];
    exit = Math.min(exit, Math.max(low, high));
    if (Math.min(low, high) <= enter) continue;
    enter = Math.min(low, high);
    entryAxis = axis;
  }
  return enter < exit ? { enter, exit, axis: entryAxis } : undefined;
}

const pointAt = ({ origin, direction }: Ray, distance: number): Vec3 =>
  vec3((axis) => origin[axis] + distance * direction[axis]);

function hitAt(ray: Ray, distance: number, entryAxis: number): RayHit {
  const behind = pointAt(ray, distance + NUDGE);
  return {
    distance,
    point: pointAt(ray, distance),
    normal: vec3((axis) => (axis === entryAxis ? -Math.sign(ray.direction[axis]) : 0)),
    voxel: vec3((axis) => Math.floor(behind[axis])),
    material: AIR,
  };
}

/**
 * Whether nothing opaque lies between two points, or undefined if that depends on chunks that are not loaded, which are
 * then added to `missing`. A point on a surface can be seen.
 */
export function testLineOfSight(state: LevelState, from: Vec3, to: Vec3, missing: Set<number>): boolean | undefined {
  const direction = vec3((axis) => to[axis] - from[axis]);
  const distance = Math.hypot(...direction);
  if (distance <= 2 * NUDGE) return true;
  const origin = vec3((axis) => from[axis] + (NUDGE * direction[axis]) / distance);
  const options: RayOptions = {
    maxDistance: distance - 2 * NUDGE,
    doors: 'occluding',
    stopsAt: ({ kind }) => kind === 'opaque',
  };
  if (castRay(state, origin, direction, options, missing)) return false;
  return missing.size === 0 || undefined;
}
