import { MathUtils, type PerspectiveCamera, Vector3 } from 'three';
import { type Level, type Vec3, boxSize, vec3 } from 'voxleaf';
import type { Walker } from 'voxleaf/three';

/** A model that is fewer body heights across than this has no space to walk in. */
const NARROWEST_INSIDE = 4;
/** Open ground that is at least this many body heights across is walked on, not looked at. */
const WALKABLE_WIDTH = 32;
/** A level that is longer than this many voxels would take too long to load as a whole. */
const LONGEST_ORBITED = 512;

const back = new Vector3();

/** Whether a level is a model with no inside and no wide ground, in which an author has placed nothing. */
export async function isBestSeenFromOutside(level: Level): Promise<boolean> {
  const { start, leaves, doors, props, lights, entities, tour } = level.content;
  if ([leaves, doors, props, lights, entities, tour].some(({ length }) => length > 0)) return false;
  const { min, max } = level.bounds;
  const [width, , depth] = boxSize(level.bounds);
  const across = Math.min(width, depth) / start.height;
  if (Math.max(width, depth) > LONGEST_ORBITED) return false;
  if (across < NARROWEST_INSIDE) return true;

  const mostHit = async (rays: [Vec3, Vec3][]): Promise<boolean> =>
    (await Promise.all(rays.map((ray) => level.raycast(...ray)))).filter(Boolean).length > rays.length / 2;
  const grid = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dz) => [dx, dz]));
  const eye = start.position.with(1, start.position[1] + 0.9 * start.height) as Vec3;
  // The nine rays go up and all around, so most of them hit in a room, even one with no roof.
  if (await mostHit(grid.map(([dx, dz]) => [eye, [dx, dx || dz ? 0 : 1, dz]]))) return false;
  const above = ([dx, dz]: number[]): Vec3 => [
    min[0] + width * (0.5 + dx / 3),
    max[1],
    min[2] + depth * (0.5 + dz / 3),
  ];
  return across < WALKABLE_WIDTH || !(await mostHit(grid.map((place) => [above(place), [0, -1, 0]])));
}

/** Keeps the whole level in the middle of the picture, so that looking around turns it. */
export class Orbit {
  readonly caption = 'Drag to turn the model. Move to walk on it.';

  constructor(
    private readonly level: Level,
    private readonly walker: Walker,
    private readonly camera: PerspectiveCamera,
  ) {
    walker.yaw = Math.PI / 5;
    walker.pitch = -Math.PI / 7;
  }

  /** Returns true, since an orbit never ends by itself. */
  advance(_seconds: number): boolean {
    const { walker, camera } = this;
    const { bounds } = this.level;
    const halfView = Math.tan(MathUtils.degToRad(camera.fov / 2)) * Math.min(1, camera.aspect);
    const distance = Math.hypot(...boxSize(bounds)) / 2 / Math.sin(Math.atan(halfView));
    back.setFromSphericalCoords(distance, Math.PI / 2 + walker.pitch, walker.yaw);
    walker.teleportEye(vec3((axis) => (bounds.min[axis] + bounds.max[axis]) / 2 + back.getComponent(axis)));
    return true;
  }
}
