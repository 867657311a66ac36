import { PerspectiveCamera } from 'three';
import { type Level, type Vec3, boxSize } from 'voxleaf';

export interface Pose {
  position: Vec3;
  lookAt: Vec3;
}

export const FRAME_MS = 1000 / 60;

/** Makes a camera that sees to the far end of the level, so that no view distance affects the figures. */
export function cameraFor({ bounds, content }: Level, aspect = 16 / 9): PerspectiveCamera {
  return new PerspectiveCamera(70, aspect, content.start.height / 30, 2 * Math.hypot(...boxSize(bounds)) + 100);
}

export function setPose(camera: PerspectiveCamera, { position, lookAt }: Pose): PerspectiveCamera {
  camera.position.set(...position);
  camera.lookAt(...lookAt);
  return camera;
}

export const turnedSlightly = ({ position, lookAt: [x, y, z] }: Pose): Pose => ({
  position,
  lookAt: [x + 0.01, y, z + 0.01],
});

/** Opens every door, because tours pass through them and the section graph cannot use them as occluders. */
export function openDoors(level: Level): void {
  for (const { name } of level.content.doors) level.setDoor(name, true);
}
