import { type Box, type Material, vec3 } from 'voxleaf';

/** A section is Minecraft's unit of meshing and culling: a cube with this many voxels along each edge. */
export const SECTION_SIZE = 16;

/** Grows a box outwards to the nearest multiples of `size`. */
export const alignBox = ({ min, max }: Box, size = SECTION_SIZE): Box => ({
  min: vec3((axis) => size * Math.floor(min[axis] / size)),
  max: vec3((axis) => size * Math.ceil(max[axis] / size)),
});

/** Lists the cubes of an aligned grid that cover a box: x fastest, then y, then z. */
export function cubesOver(box: Box, size = SECTION_SIZE): Box[] {
  const { min, max } = alignBox(box, size);
  const cubes: Box[] = [];
  for (let z = min[2]; z < max[2]; z += size)
    for (let y = min[1]; y < max[1]; y += size)
      for (let x = min[0]; x < max[0]; x += size) cubes.push({ min: [x, y, z], max: [x + size, y + size, z + size] });
  return cubes;
}

export const isOpaqueCube = ({ kind, shape }: Material): boolean => kind === 'opaque' && !shape;
