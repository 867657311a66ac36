import { type Camera, MathUtils, Vector3 } from 'three';
import type { Vec3 } from './terrain.js';

const VOXELS_PER_SECOND = 14;
const RADIANS_PER_PIXEL = 0.0025;

/** The camera stays this many voxels away from walls, so that its near plane does not cut them. */
const RADIUS = 0.3;

/** Flies the camera with the mouse and the keyboard. Call the function that it returns once a frame. */
export function flyControls(
  camera: Camera,
  canvas: HTMLElement,
  isSolid: (point: Vec3) => boolean,
): (seconds: number) => void {
  const held = new Set<string>();
  addEventListener('keydown', ({ code }) => held.add(code));
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());

  const { position, rotation } = camera;
  rotation.reorder('YXZ');
  canvas.addEventListener('click', () => canvas.requestPointerLock());
  canvas.addEventListener('mousemove', ({ movementX, movementY }) => {
    if (document.pointerLockElement !== canvas) return;
    rotation.y -= movementX * RADIANS_PER_PIXEL;
    rotation.x = MathUtils.clamp(rotation.x - movementY * RADIANS_PER_PIXEL, -1.55, 1.55);
  });

  const input = (plus: string, minus: string): number => Number(held.has(plus)) - Number(held.has(minus));
  const touchesWall = ({ x, y, z }: Vector3): boolean =>
    [0, 1, 2, 3, 4, 5, 6, 7].some((corner) =>
      isSolid([x, y, z].map((value, axis) => value + ((corner >> axis) & 1 ? RADIUS : -RADIUS)) as Vec3),
    );

  return (seconds) => {
    const step = new Vector3(input('KeyD', 'KeyA'), 0, input('KeyS', 'KeyW')).applyEuler(rotation);
    step.y += input('Space', 'ShiftLeft');
    step.setLength(Math.min(1, VOXELS_PER_SECOND * seconds));
    // Each axis moves by itself, so that the camera slides along walls.
    for (const axis of ['x', 'y', 'z'] as const) {
      const moved = position.clone();
      moved[axis] += step[axis];
      if (!touchesWall(moved)) position.copy(moved);
    }
  };
}
