import { type Box, boxesOverlap, intersectBox, vec3 } from './box.js';
import { AIR, type Material, SHAPE_UNITS } from './materials.js';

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

/** Calls `visit` with each solid box that overlaps `region`. A voxel that is not loaded is solid, and `loaded` is false. */
export function forEachSolid(world: CollisionWorld, region: Box, visit: (solid: Box, loaded: boolean) => void): void {
  for (const door of world.closedDoors(region)) if (boxesOverlap(door, region)) visit(door, true);
  const { min, max } = world.bounds ? intersectBox(region, world.bounds) : region;
  for (let z = Math.floor(min[2]); z < max[2]; z++)
    for (let y = Math.floor(min[1]); y < max[1]; y++)
      for (let x = Math.floor(min[0]); x < max[0]; x++) {
        const id = world.peekVoxel(x, y, z);
        if (id === AIR || (id !== undefined && !world.materials[id].solid)) continue;
        const shape = id === undefined ? undefined : world.materials[id].shape;
        if (!shape) visit({ min: [x, y, z], max: [x + 1, y + 1, z + 1] }, id !== undefined);
        else
          for (const part of shape) {
            const corner = [x, y, z];
            const solid = {
              min: vec3((axis) => corner[axis] + part[axis] / SHAPE_UNITS),
              max: vec3((axis) => corner[axis] + part[axis + 3] / SHAPE_UNITS),
            };
            if (boxesOverlap(solid, region)) visit(solid, true);
          }
      }
}
