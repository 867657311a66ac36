import { type Box, type Vec3, boxesOverlap, intersectBox, vec3 } from './box.js';
import { AIR, type Material, SHAPE_UNITS, type ShapeBox } from './materials.js';

/** What a body can bump into. */
export interface CollisionWorld {
  readonly materials: readonly Material[];
  /** Where given, there is only air outside it. */
  readonly bounds?: Box;
  /** The material id, or undefined while the voxel is not loaded. */
  peekVoxel(x: number, y: number, z: number): number | undefined;
  /** Returns at least the closed doors that overlap a box, or all of them. */
  closedDoors(near?: Box): Iterable<Box>;
}

/** Boxes closer than this touch. It absorbs rounding, so that a body can slide along what it rests against. */
export const SKIN = 1e-6;

/** The boxes of a shape that stands at a voxel, in the level's coordinates. With a `height`, all reach up to it. */
export const shapeBoxes = (shape: readonly ShapeBox[], voxel: Vec3, height?: number): Box[] =>
  shape.map((part) => ({
    min: vec3((axis) => voxel[axis] + part[axis] / SHAPE_UNITS),
    max: vec3((axis) => voxel[axis] + (axis === 1 && height ? height : part[axis + 3] / SHAPE_UNITS)),
  }));

/** Calls `visit` with each solid box that overlaps `region`. A voxel that is not loaded is solid, and `loaded` is false. */
export function forEachSolid(world: CollisionWorld, region: Box, visit: (solid: Box, loaded: boolean) => void): void {
  for (const door of world.closedDoors(region)) if (boxesOverlap(door, region)) visit(door, true);
  // A fence in the voxel below can reach into the region.
  const searched: Box = { min: [region.min[0], region.min[1] - 1, region.min[2]], max: region.max };
  const { min, max } = world.bounds ? intersectBox(searched, world.bounds) : searched;
  for (let z = Math.floor(min[2]); z < max[2]; z++)
    for (let y = Math.floor(min[1]); y < max[1]; y++)
      for (let x = Math.floor(min[0]); x < max[0]; x++) {
        const id = world.peekVoxel(x, y, z);
        if (id === AIR) continue;
        const material = id === undefined ? undefined : world.materials[id];
        if (material && !material.solid) continue;
        if (material?.shape) {
          for (const solid of shapeBoxes(material.shape, [x, y, z], material.collisionHeight))
            if (boxesOverlap(solid, region)) visit(solid, true);
        } else if (y + 1 > region.min[1]) visit({ min: [x, y, z], max: [x + 1, y + 1, z + 1] }, id !== undefined);
      }
}
