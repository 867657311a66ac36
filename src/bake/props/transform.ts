import type { Prop } from '../../pack/content.js';
import { type Box, type Vec3, vec3 } from '../../voxels/box.js';

/** An affine 4 x 4 matrix, column by column as in glTF. */
export type Matrix = readonly number[];

export const IDENTITY: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const multiply = (a: Matrix, b: Matrix): Matrix =>
  IDENTITY.map((_, at) => {
    const [row, column] = [at & 3, at & 12];
    return a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3];
  });

function turn(axis: number, degrees: number): Matrix {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const angle = (degrees * Math.PI) / 180;
  const matrix = [...IDENTITY];
  matrix[5 * u] = matrix[5 * v] = Math.cos(angle);
  matrix[4 * u + v] = Math.sin(angle);
  matrix[4 * v + u] = -Math.sin(angle);
  return matrix;
}

export const propMatrix = ({ position, rotation, scale: [x, y, z] }: Prop): Matrix =>
  [
    [...IDENTITY.slice(0, 12), ...position, 1],
    ...rotation.map((degrees, axis) => turn(axis, degrees)),
    [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1],
  ].reduce(multiply);

export function transformBox({ min, max }: Box, matrix: Matrix): Box {
  const corner = (pick: (a: number, b: number) => number): Vec3 =>
    vec3((row) => {
      let value = matrix[12 + row];
      for (let axis = 0; axis < 3; axis++)
        value += pick(matrix[4 * axis + row] * min[axis], matrix[4 * axis + row] * max[axis]);
      return value;
    });
  return { min: corner(Math.min), max: corner(Math.max) };
}
