import { Matrix4, OrthographicCamera, PerspectiveCamera, Plane, Vector3, Vector4 } from 'three';
import type { CullView } from 'voxleaf/cull';
import { type Box, type Vec3, growBox, vec3 } from '../../src/voxels/box.js';
import { awkwardDirection, pointIn } from '../support/grids.js';

type Random = () => number;
export type IsOpaque = (x: number, y: number, z: number) => boolean;

/** A camera in voxels, right-handed and with depth from -1 to 1. */
export interface TestCamera {
  projection: Matrix4;
  world: Matrix4;
}

export function aimed(camera: PerspectiveCamera | OrthographicCamera, eye: Vec3, target: Vec3, roll = 0): TestCamera {
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.rotateZ(roll).updateMatrixWorld();
  return { projection: camera.projectionMatrix, world: camera.matrixWorld };
}

export const viewOf = ({ projection, world }: TestCamera): CullView => ({
  projection: projection.elements,
  world: world.elements,
});

/** Makes a plane in the world the near plane, as a mirror does. The eye must be behind it. */
export function clipAt({ projection, world }: TestCamera, plane: Plane): TestCamera {
  const { normal, constant } = plane.clone().applyMatrix4(world.clone().invert());
  const corner = new Vector4(Math.sign(normal.x), Math.sign(normal.y), 1, 1).applyMatrix4(projection.clone().invert());
  const row = new Vector4(normal.x, normal.y, normal.z, constant);
  row.multiplyScalar(2 / row.dot(corner));
  const oblique = projection.clone();
  for (let column = 0; column < 4; column++)
    oblique.elements[4 * column + 2] = row.getComponent(column) - oblique.elements[4 * column + 3];
  return { projection: oblique, world };
}

/** Any camera in or around a box: in walls, on the borders of voxels, along axes, off-centre or behind a mirror. */
export function randomCamera(random: Random, inner: Box): TestCamera {
  const outside = random() < 0.25;
  const onBorders = random() < 0.3;
  const point = pointIn(random, growBox(inner, outside ? 40 : 0));
  const eye = vec3((axis) => (onBorders && random() < 0.6 ? Math.round(point[axis]) : point[axis]));
  const isSquare = random() < 0.2;
  const turn = awkwardDirection(random).map((value) => (isSquare ? Math.round(2 * value) : value));
  const target = outside ? pointIn(random, inner) : vec3((axis) => eye[axis] + turn[axis]);
  const half = 0.01 + 30 * random() ** 3;
  const isParallel = random() < 0.3;
  const camera = isParallel
    ? new OrthographicCamera(-half, half, half, -half, 4 * random() - 2, 200)
    : new PerspectiveCamera(5 + 140 * random(), 1.5, 0.01 + 4 * random() ** 5, 200);
  if (random() < 0.3) camera.setViewOffset(100, 100, 60 * random(), 60 * random(), 40, 40);
  const plain = aimed(camera, eye, target, isSquare ? 0 : 6 * random());
  if (isParallel || random() < 0.7) return plain;
  const forward = camera.getWorldDirection(new Vector3());
  const axis = Math.floor(3 * random());
  const side = Math.sign(forward.getComponent(axis));
  if (Math.abs(forward.getComponent(axis)) < 0.3 || camera.view) return plain;
  const wall = Math.round(eye[axis] + side * (1 + 8 * random())) + (random() < 0.5 ? 0 : 0.01 * side);
  return clipAt(plain, new Plane(new Vector3().setComponent(axis, side), -side * wall));
}

/**
 * Points on the ray of a random pixel, found the slow way: by sorting every border that it crosses. There is one in
 * each voxel from the near plane on, and the last is on the first front face, which is where the ray enters a wall.
 */
export function pointsOnRay(
  random: Random,
  { projection, world }: TestCamera,
  around: Box,
  isOpaque: IsOpaque,
): Vec3[] {
  const [x, y] = [2 * random() - 1, 2 * random() - 1];
  const fromClip = projection.clone().invert();
  const [near, far] = [-1, 1].map((z) => new Vector4(x, y, z, 1).applyMatrix4(fromClip).applyMatrix4(world));
  if (near.w <= 0) return [];
  const origin = vec3((axis) => near.getComponent(axis) / near.w);
  const direction = vec3((axis) => far.getComponent(axis) - far.w * origin[axis]);
  const end = Math.min(far.w > 0 ? 0.999 / far.w : Infinity, 150 / Math.hypot(...direction));
  const crossings = [0, end];
  for (const axis of [0, 1, 2])
    for (let plane = around.min[axis]; plane <= around.max[axis]; plane++) {
      const distance = (plane - origin[axis]) / direction[axis];
      if (distance > 1e-9 * end && distance < end) crossings.push(distance);
    }
  crossings.sort((a, b) => a - b);
  const at = (distance: number) => vec3((axis) => origin[axis] + distance * direction[axis]);
  const points: Vec3[] = [];
  let wasOpen = false;
  for (let next = 1; next < crossings.length; next++) {
    const middle = at((crossings[next - 1] + crossings[next]) / 2);
    const opaque = isOpaque(...vec3((axis) => Math.floor(middle[axis])));
    if (opaque && wasOpen) return [...points, at(crossings[next - 1])];
    wasOpen = !opaque;
    points.push(middle);
  }
  return points;
}
