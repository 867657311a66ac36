import { type Box, type Vec3, boxSize, intersectBox, vec3 } from '../../voxels/box.js';
import { chunkBox } from '../../voxels/chunk-store.js';
import { shapeBoxes } from '../../voxels/collision.js';
import type { LevelState } from '../level-state.js';

/** Boxes that fill the loaded solid voxels that a box overlaps. Whole cubes are merged within each chunk. */
export function colliderBoxes({ chunks, materials }: LevelState, { min, max }: Box): Box[] {
  const region = { min: vec3((axis) => Math.floor(min[axis])), max: vec3((axis) => Math.ceil(max[axis])) };
  const boxes: Box[] = [];
  for (const key of chunks.directory.keysIn(region)) {
    if (!chunks.voxels.chunks.has(key)) continue;
    const part = intersectBox(region, chunkBox(key));
    const [width, height, depth] = boxSize(part);
    const voxels = chunks.voxels.read(part);
    const rows = new Int32Array(height * depth);
    for (let row = 0; row < rows.length; row++)
      for (let x = 0; x < width; x++) {
        const { solid, shape, collisionHeight } = materials[voxels[row * width + x]];
        if (!solid) continue;
        if (shape)
          boxes.push(
            ...shapeBoxes(shape, shifted(part.min, [x, row % height, Math.floor(row / height)]), collisionHeight),
          );
        else rows[row] |= 1 << x;
      }
    mergeCubes(rows, height, (low, high) => boxes.push({ min: shifted(part.min, low), max: shifted(part.min, high) }));
  }
  return boxes;
}

const shifted = (point: Vec3, by: Vec3): Vec3 => vec3((axis) => point[axis] + by[axis]);

/** Takes boxes out of `rows` (bit x of word y + height × z), each grown along x, then z, then y. */
function mergeCubes(rows: Int32Array, height: number, emit: (min: Vec3, max: Vec3) => void): void {
  const depth = rows.length / height;
  const isFilled = (run: number, y: number, z0: number, z1: number): boolean => {
    for (let z = z0; z < z1; z++) if ((rows[y + height * z] & run) !== run) return false;
    return true;
  };
  for (let y0 = 0; y0 < height; y0++)
    for (let z0 = 0; z0 < depth; z0++)
      for (let row = rows[y0 + height * z0]; row !== 0; row = rows[y0 + height * z0]) {
        const lowest = row & -row;
        // Adding the lowest bit carries through the first run of ones, and clears it.
        const run = row & ~(row + lowest);
        let z1 = z0 + 1;
        while (z1 < depth && isFilled(run, y0, z1, z1 + 1)) z1++;
        let y1 = y0 + 1;
        while (y1 < height && isFilled(run, y1, z0, z1)) y1++;
        for (let z = z0; z < z1; z++) for (let y = y0; y < y1; y++) rows[y + height * z] &= ~run;
        emit([31 - Math.clz32(lowest), y0, z0], [32 - Math.clz32(run), y1, z1]);
      }
}
