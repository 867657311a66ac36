import { FULL_SKY } from '../light/light-value.js';
import { type Box, boxSize } from '../voxels/box.js';
import { AIR } from '../voxels/materials.js';

/** Turns dense copies of a box into sunlit air from a height up. Meshing them then puts a lid on every cut wall. */
export function cutAway(box: Box, voxels: Uint16Array, light: Uint16Array, cutHeight: number): void {
  const [width, height, depth] = boxSize(box);
  const kept = Math.max(0, cutHeight - box.min[1]);
  for (let z = 0; z < depth && kept < height; z++) {
    const [from, to] = [width * (kept + height * z), width * height * (z + 1)];
    voxels.fill(AIR, from, to);
    light.fill(FULL_SKY, from, to);
  }
}
