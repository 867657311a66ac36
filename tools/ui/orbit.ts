import { MathUtils, type PerspectiveCamera, Vector3 } from 'three';
import { type Level, boxSize, vec3 } from 'voxleaf';
import type { Walker } from 'voxleaf/three';

/** Open ground that is at least this many body heights across is walked on, not looked at. */
const WALKABLE_WIDTH = 32;

const back = new Vector3();

/** Whether a level is a small model with no roof over its start and nothing that an author placed. */
export async function isBestSeenFromOutside(level: Level): Promise<boolean> {
  const { start, leaves, doors, props, lights, entities, tour } = level.content;
  if ([leaves, doors, props, lights, entities, tour].some(({ length }) => length > 0)) return false;
  const [width, , depth] = boxSize(level.bounds);
  if (Math.min(width, depth) >= WALKABLE_WIDTH * start.height) return false;
  const [x, y, z] = start.position;
  return !(await level.raycast([x, y + 0.9 * start.height, z], [0, 1, 0]));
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
