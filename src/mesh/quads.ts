import type { Scratch } from './scratch.js';
import { shadePlanes } from './shade.js';

/** The fields of a quad: a rectangle of merged faces. */
export const Quad = {
  /** The point at its low corner. */
  CORNER: 0,
  /** From there to its corners along u and along v. */
  ACROSS: 1,
  UP: 2,
  MATERIAL: 3,
  SIDE: 4,
  /** The plane of the face in its first voxel: see `shadePlanes`. Only a single face has a twist. */
  SHADE: 5,
  U_SLOPE: 6,
  V_SLOPE: 7,
  TWIST: 8,
  FIELDS: 9,
} as const;

const { CORNER, ACROSS, UP, MATERIAL, SIDE, SHADE, U_SLOPE, V_SLOPE, TWIST, FIELDS } = Quad;
const planes = shadePlanes;

/** `cell` is that of its first face in `shadePlanes`. */
export function addQuad(
  quads: Scratch,
  corner: number,
  across: number,
  up: number,
  material: number,
  side: number,
  cell: number,
): void {
  const values = quads.reserve(FIELDS);
  const at = quads.length;
  const plane = cell << 2;
  quads.length = at + FIELDS;
  values[at + CORNER] = corner;
  values[at + ACROSS] = across;
  values[at + UP] = up;
  values[at + MATERIAL] = material;
  values[at + SIDE] = side;
  values[at + SHADE] = planes[plane];
  values[at + U_SLOPE] = planes[plane + 1];
  values[at + V_SLOPE] = planes[plane + 2];
  values[at + TWIST] = planes[plane + 3];
}
