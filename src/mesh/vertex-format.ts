import { type Box, type Vec3, vec3 } from '../voxels/box.js';
import { SHAPE_UNITS } from '../voxels/materials.js';

// A vertex is six signed 16-bit numbers:
//
//   x | y | z | material | sky:6 red:6 side:3 | green:6 blue:6 openness:3
//   position in sixteenths `-------------- its shade, as one word ------'
//
// The GPU reads all six as normalised, the one small format that every three.js backend takes from one buffer.
// The last three keep their sign bit clear, so that a shader gets them back exactly.

export const VERTEX_WORDS = 3;
export const VERTEX_BYTES = 12;

/** What the GPU divides each number by. */
export const NORMALISED_ONE = 32_767;

/** The scale of a mesh that holds these vertices. It sits at their `regionOrigin`. */
export const VERTEX_SCALE = NORMALISED_ONE / SHAPE_UNITS;

/** Where each field of a shade starts. */
export const SKY_SHIFT = 0;
export const RED_SHIFT = 6;
export const SIDE_SHIFT = 12;
export const GREEN_SHIFT = 16;
export const BLUE_SHIFT = 22;
export const OPENNESS_SHIFT = 28;

/** Light is in quarters of a level. */
export const FULL_LIGHT = 60;

/** The openness of a vertex with no ambient occlusion. */
export const FULLY_OPEN = 6;

/** How much of its colour a vertex keeps at openness 0. */
export const DARKEST_CORNER = 0.36;

/** The most whole chunks on both sides of an origin that 16 bits reach. */
const REGION_SIZE = 4032;

/** What the vertices of a piece are relative to. Regions are centred on the origin, so most levels have one. */
export const regionOrigin = (piece: Box): Vec3 =>
  vec3((axis) => Math.floor(piece.min[axis] / REGION_SIZE + 0.5) * REGION_SIZE);
