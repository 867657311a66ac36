import { type Box, type Vec3, vec3 } from '../../voxels/box.js';
import { SHAPE_UNITS, type ShapeBox } from '../../voxels/materials.js';

/** The boxes of a shape that stands at a voxel, in the level's coordinates. */
export const shapeBoxes = (shape: readonly ShapeBox[], voxel: Vec3): Box[] =>
  shape.map((part) => ({
    min: vec3((axis) => voxel[axis] + part[axis] / SHAPE_UNITS),
    max: vec3((axis) => voxel[axis] + part[axis + 3] / SHAPE_UNITS),
  }));
