// Where a tile of coarse voxels meets finer ground, the tile is the more solid of the two, so its side can lie bare.
// A skirt is the faces that close that side. Like all faces they are owned by the voxels in front of them, which are a
// slab just outside the tile.
//
//            ┌───────
//   skirt ─▶ │ tile
//   ──┐   ┌──┤
//     └───┘  │
import { type Box, boxContains } from '../voxels/box.js';
import { AIR } from '../voxels/materials.js';

/** Returns the four slabs around a tile. */
export function skirtBoxes(tile: Box): Box[] {
  return [0, 2].flatMap((axis) =>
    [tile.min[axis] - 1, tile.max[axis]].map((at) => ({
      min: tile.min.with(axis, at) as Box['min'],
      max: tile.max.with(axis, at + 1) as Box['max'],
    })),
  );
}

/**
 * Turns dense copies of a slab and its apron into what gives the skirt's faces and no others. It keeps only the tile's
 * own occluders, and of those only the ones beside a voxel that is open at some finer level of detail.
 */
export function isolateSkirt(
  tile: Box,
  around: Box,
  voxels: Uint16Array,
  light: Uint16Array,
  occluders: Uint8Array,
): void {
  const { min, max } = around;
  const [width, height] = [max[0] - min[0], max[1] - min[1]];
  const source = voxels.slice();
  for (let z = min[2], at = 0; z < max[2]; z++)
    for (let y = min[1]; y < max[1]; y++)
      for (let x = min[0]; x < max[0]; x++, at++) {
        const front = at + (width === 3 ? min[0] + 1 - x : (min[2] + 1 - z) * width * height);
        const isBuried = occluders[source[front]] === 1 && light[front] === 0;
        if (isBuried || !boxContains(tile, x, y, z)) voxels[at] = AIR;
      }
}
