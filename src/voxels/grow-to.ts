import type { Box } from './box.js';

/** Grows a box, in place, to hold a voxel. */
export function growTo({ min, max }: Box, x: number, y: number, z: number): void {
  min[0] = Math.min(min[0], x);
  min[1] = Math.min(min[1], y);
  min[2] = Math.min(min[2], z);
  max[0] = Math.max(max[0], x + 1);
  max[1] = Math.max(max[1], y + 1);
  max[2] = Math.max(max[2], z + 1);
}
