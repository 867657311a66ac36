import type { Box, Vec3 } from '../../voxels/box.js';

// Callers may pass three's `Vector3` and `Box3`, which are recognised by their shape.

/** A point or a direction: `[x, y, z]`, or an object such as a `Vector3`. */
export type Point = Readonly<Vec3> | { readonly x: number; readonly y: number; readonly z: number };

/** A `Box`, or an object such as a `Box3`. */
export interface BoxLike {
  readonly min: Point;
  readonly max: Point;
}

/** A point, or a box. */
export type Place = Point | BoxLike;

/** The arguments of a method that takes three numbers or one point. */
export type Coordinates = [x: number, y: number, z: number] | [point: Point];

/** This returns a copy, so the caller may reuse its vector while a query is waiting for chunks. */
export const toVec3 = (point: Point): Vec3 =>
  'x' in point ? [point.x, point.y, point.z] : [point[0], point[1], point[2]];

/** A `Vector3` has a method named `min`, so a box is told by the type of that member. */
export const toBox = (place: Place): Box =>
  'min' in place && typeof place.min === 'object'
    ? { min: toVec3(place.min), max: toVec3(place.max) }
    : { min: toVec3(place as Point), max: toVec3(place as Point) };

export const toXyz = (at: Coordinates): Vec3 => (typeof at[0] === 'object' ? toVec3(at[0]) : (at as Vec3));

/** The voxel that holds a point. */
export const toVoxel = (at: Coordinates): Vec3 => toXyz(at).map(Math.floor) as Vec3;
