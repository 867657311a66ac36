import { grown } from '../voxels/grown.js';

// The fields of a quad: a rectangle of merged faces.
/** The point at its low corner. */
export const CORNER = 0;
/** Its lengths along u and v, in sixteenths. */
export const WIDTH = 1;
export const HEIGHT = 2;
export const MATERIAL = 3;
export const SIDE = 4;
/**
 * The shade `i` voxels along u and `j` along v from the low corner of its first voxel is
 * `SHADE + i * U_SLOPE + j * V_SLOPE + i * j * TWIST`. Only a single face has a twist.
 */
export const SHADE = 5;
export const U_SLOPE = 6;
export const V_SLOPE = 7;
export const TWIST = 8;
export const QUAD_FIELDS = 9;

export function setFaces(
  quads: Int32Array,
  at: number,
  corner: number,
  width: number,
  height: number,
  material: number,
  side: number,
): void {
  quads[at + CORNER] = corner;
  quads[at + WIDTH] = width;
  quads[at + HEIGHT] = height;
  quads[at + MATERIAL] = material;
  quads[at + SIDE] = side;
}

export function setShades(
  quads: Int32Array,
  at: number,
  shade: number,
  uSlope: number,
  vSlope: number,
  twist: number,
): void {
  quads[at + SHADE] = shade;
  quads[at + U_SLOPE] = uSlope;
  quads[at + V_SLOPE] = vSlope;
  quads[at + TWIST] = twist;
}

/** A list of 32-bit numbers that keeps its storage from one piece to the next. */
export class Scratch {
  values = new Int32Array(4096);
  length = 0;

  /** Makes room for `extra` more, and returns the storage. */
  reserve(extra: number): Int32Array<ArrayBuffer> {
    if (this.length + extra > this.values.length) this.values = grown(this.values, this.length + extra);
    return this.values;
  }
}
