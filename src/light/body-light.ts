import { type Box, growBox, intersectBox, vec3, voxelBox } from '../voxels/box.js';
import { brighter } from './light-value.js';

export const centreVoxel = ({ min, max }: Box): Box =>
  voxelBox(...vec3((axis) => Math.floor((min[axis] + max[axis]) / 2)));

/** The voxels that `bodyLight` may read. */
export function bodyLightBox(body: Box): Box {
  const min = vec3((axis) => Math.floor(body.min[axis]));
  const touched = { min, max: vec3((axis) => Math.max(min[axis] + 1, Math.ceil(body.max[axis]))) };
  return intersectBox(growBox(centreVoxel(body), 2), touched);
}

/** The light at the centre of a body. If that is in a wall, the brightest of its voxels near there. */
export const bodyLight = (body: Box, readLight: (box: Box) => Uint16Array): number =>
  readLight(centreVoxel(body))[0] || readLight(bodyLightBox(body)).reduce(brighter, 0);
