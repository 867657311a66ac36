import type { View } from '../visibility/view.js';
import { VoxleafError } from '../voxels/errors.js';
import type { Placement } from './placement.js';

/** A perspective or orthographic camera, left- or right-handed. Matrices are 16 numbers, with the translation last. */
export interface CullView {
  /** From the camera's space to clip space: three's `projectionMatrix.elements`. */
  projection: ArrayLike<number>;
  /** From the camera's space to the world: three's `matrixWorld.elements`. */
  world: ArrayLike<number>;
  /** Whether clip depth runs from 0 to 1, as in WebGPU. By default it runs from -1 to 1, as in WebGL. */
  zeroToOne?: boolean;
  /** Whether clip depth runs from 1 at the near plane to 0. A perspective projection shows this by itself. */
  reversedDepth?: boolean;
  /** Nothing farther than this from the camera is seen, in world units. By default only the far plane limits the view. */
  distance?: number;
}

/** The members of a three.js camera that `threeView` reads. */
export interface ThreeCamera {
  projectionMatrix: { elements: ArrayLike<number> };
  matrixWorld: { elements: ArrayLike<number> };
  coordinateSystem?: number;
  reversedDepth?: boolean;
}

/** The value of three's `WebGPUCoordinateSystem`. */
const WEBGPU_COORDINATES = 2001;

/** Describes a three.js camera, with its depth range. Its matrices must be up to date. */
export const threeView = (camera: ThreeCamera): CullView => ({
  projection: camera.projectionMatrix.elements,
  world: camera.matrixWorld.elements,
  zeroToOne: camera.coordinateSystem === WEBGPU_COORDINATES,
  reversedDepth: camera.reversedDepth,
});

const cameraFromVoxels = new Float64Array(9);
const clipFromVoxels = new Float64Array(16);
const position = new Float64Array(3);

/** Sets a view, which is in voxels, from a camera in the world. */
export function setView(view: View, camera: CullView, { voxelSize, origin }: Placement): void {
  const { projection, world, zeroToOne = false, distance = Infinity } = camera;
  checkMatrix(projection, 'projection');
  checkMatrix(world, 'world');
  if (!(voxelSize > 0 && voxelSize < Infinity))
    throw new VoxleafError('input', `voxelSize must be positive, not ${voxelSize}`);
  if (!(distance >= 0)) throw new VoxleafError('input', `distance must not be negative, but it is ${distance}`);
  invertAxes(world, voxelSize);
  // The camera's position stays out of the matrix, where it would cost precision far from the origin.
  for (let row = 0; row < 4; row++) {
    for (let column = 0; column < 3; column++) {
      let sum = 0;
      for (let term = 0; term < 3; term++) sum += projection[4 * term + row] * cameraFromVoxels[3 * column + term];
      clipFromVoxels[4 * column + row] = sum;
    }
    clipFromVoxels[12 + row] = projection[12 + row];
  }
  for (let axis = 0; axis < 3; axis++) position[axis] = (world[12 + axis] - origin[axis]) / voxelSize;
  if (!position.every(Number.isFinite)) throw new VoxleafError('input', 'origin must be three finite numbers');
  // A perspective projection puts the eye at a negative clip depth, unless depth is reversed.
  const reversed = camera.reversedDepth ?? (projection[15] === 0 && projection[14] > 0);
  view.setMatrix(clipFromVoxels, zeroToOne, reversed, distance / voxelSize, position);
}

function checkMatrix(matrix: ArrayLike<number>, name: string): void {
  let isValid = matrix?.length === 16;
  for (let at = 0; isValid && at < 16; at++) isValid = Number.isFinite(matrix[at]);
  if (!isValid) throw new VoxleafError('input', `A view's ${name} matrix must be 16 finite numbers`);
}

/** Sets `cameraFromVoxels` to `scale` times the inverse of a matrix's upper left 3 × 3 part, by its cofactors. */
function invertAxes(matrix: ArrayLike<number>, scale: number): void {
  for (let column = 0; column < 3; column++)
    for (let row = 0; row < 3; row++) {
      const a = 4 * ((row + 1) % 3);
      const b = 4 * ((row + 2) % 3);
      const next = (column + 1) % 3;
      const last = (column + 2) % 3;
      cameraFromVoxels[3 * column + row] = matrix[a + next] * matrix[b + last] - matrix[a + last] * matrix[b + next];
    }
  const determinant =
    matrix[0] * cameraFromVoxels[0] + matrix[1] * cameraFromVoxels[3] + matrix[2] * cameraFromVoxels[6];
  if (determinant === 0) throw new VoxleafError('input', "A view's world matrix must have an inverse");
  for (let at = 0; at < 9; at++) cameraFromVoxels[at] *= scale / determinant;
}
