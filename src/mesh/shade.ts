import { FULL_SKY } from '../light/light-value.js';
import { Kind, MAX_CELLS, grid } from './piece-grid.js';
import { uAxis, vAxis } from './points.js';
import { fixedInts } from './scratch.js';
import * as Format from './vertex-format.js';

// A shade is the last word of a vertex. Its fields never carry into each other, so shades add like vectors.

const { OCCLUDER } = Kind;
const { kinds, stride } = grid;
const { SKY_SHIFT, RED_SHIFT, GREEN_SHIFT, BLUE_SHIFT, OPENNESS_SHIFT } = Format;

/** Two fields that lie 16 bits apart, as green does above sky and blue above red, are worked on together. */
const PAIR = 0x3f003f;
const BLEND_SHIFTS = [SKY_SHIFT, RED_SHIFT, OPENNESS_SHIFT];
const OPEN = Format.FULLY_OPEN << OPENNESS_SHIFT;
/** What each of the three voxels around a corner takes from its openness. */
const OCCLUSION = (OPEN / 3) | 0;

/**
 * Four numbers for each cell that has a face: a shade, its slopes along u and v, and a twist. The shade `i` voxels
 * along u and `j` along v from the face's low corner is `shade + i * uSlope + j * vSlope + i * j * twist`.
 * Cell 0 lies in the apron, and stands for every face that is not shaded.
 */
const planes = new Int32Array(4 * MAX_CELLS);
export const shadePlanes = planes;

const light = new Uint16Array(MAX_CELLS);
/** How faces are being shaded. */
const shader = { lit: false, smooth: false, occlusion: 0 };

/** From a cell to the eight around it in the plane of a face, starting at the low corner and going on along u. */
const ring = fixedInts(8);
/** The shades at the corners of one face, in the same order. */
const corners = fixedInts(4);

// A sample is what a voxel adds to a corner: its light with a byte for each channel, or else `BLOCKED`.
//
//   blocked:2 sky:6 | green:8 | red:8 | blue:8
const BLOCKED = 1 << 30;

/** Moves sky and green, the high half of each byte of a light value, into bytes of their own. */
const spread = (value: number): number => (value | (value << 12)) & 0x0f0f0f0f;

/** By how many of a corner's four voxels are blocked: 128ths that turn the sum of the rest into their mean in quarters. */
const MEAN_FACTORS = fixedInts(4);
MEAN_FACTORS.set([128, 171, 256, 512]);

/** The light in the shade of a corner, from the sum of its samples. */
function meanOf(sum: number, blocked: number): number {
  const factor = MEAN_FACTORS[blocked];
  const greenBlue = (Math.imul(sum & PAIR, factor) + 0x400040) >> 7;
  const skyRed = (Math.imul((sum >> 8) & PAIR, factor) + 0x400040) >> 7;
  const colors = ((skyRed & 63) << RED_SHIFT) | ((greenBlue >> 16) << GREEN_SHIFT) | ((greenBlue & 63) << BLUE_SHIFT);
  return ((skyRed >> 16) << SKY_SHIFT) | colors;
}

planes[0] = meanOf(spread(FULL_SKY), 3) + OPEN;

/** Takes the light of the piece in the grid. With none, everything is lit as by the open sky. */
export function loadLight(source: Uint16Array | undefined, smooth: boolean): void {
  if (source && source.length !== grid.cellCount)
    throw new RangeError(`A piece and its apron have ${grid.cellCount} values of light, not ${source.length}`);
  if (source) light.set(source);
  shader.lit = source !== undefined;
  shader.smooth = shader.lit && smooth;
}

/** Sets which way the next faces look. Returns whether their shades can differ from that of cell 0. */
export function turnShader(side: number, ambientOcclusion: boolean): boolean {
  const u = stride[uAxis(side >> 1)];
  const v = stride[vAxis(side >> 1)];
  ring[0] = -u - v;
  ring[1] = -v;
  ring[2] = u - v;
  ring[3] = u;
  for (let index = 0; index < 4; index++) ring[index + 4] = -ring[index];
  shader.occlusion = ambientOcclusion ? OCCLUSION : 0;
  return ambientOcclusion || shader.lit;
}

/** Sets the plane of the face in `cell`, which has the open cell `front` before it. */
export function shadeFace(cell: number, front: number): void {
  const { smooth, occlusion } = shader;
  const own = spread(shader.lit ? light[front] : FULL_SKY);
  let before = sampleAt(front + ring[7]);
  for (let corner = 0; corner < 4; corner++) {
    const after = sampleAt(front + ring[(corner << 1) | 1]);
    const sum = sumOf(own, before, after, sampleAt(front + ring[corner << 1]));
    const blocked = sum >>> 30;
    corners[corner] = meanOf(smooth ? sum : own, smooth ? blocked : 3) + OPEN - Math.imul(blocked, occlusion);
    before = after;
  }
  planes[cell << 2] = corners[0];
  planes[(cell << 2) | 1] = corners[1] - corners[0];
  planes[(cell << 2) | 2] = corners[3] - corners[0];
  planes[(cell << 2) | 3] = corners[2] - corners[1] - corners[3] + corners[0];
}

/** Masks, here and below, since a branch on what is blocked cannot be predicted. */
function sampleAt(cell: number): number {
  const blocked = kinds[cell] & OCCLUDER;
  return (spread(light[cell]) & (blocked - 1)) | (blocked << 30);
}

/** Light does not squeeze between two voxels that touch diagonally, so two blocked ones block the far one too. */
function sumOf(own: number, u: number, v: number, far: number): number {
  const shut = u & v & BLOCKED;
  return (own + u + v + ((far & ((shut >> 30) - 1)) | shut)) | 0;
}

/** Whether the face in `other`, which is `i` voxels along u and `j` along v from that in `cell`, lies in its plane. */
export function liesInPlane(cell: number, other: number, i: number, j: number): boolean {
  const at = cell << 2;
  const to = other << 2;
  const uSlope = planes[at | 1];
  const vSlope = planes[at | 2];
  const shade = (planes[at] + Math.imul(i, uSlope) + Math.imul(j, vSlope)) | 0;
  return ((planes[to] ^ shade) | (planes[to | 1] ^ uSlope) | (planes[to | 2] ^ vSlope) | planes[to | 3]) === 0;
}

/** Whether a face has no twist, so that others can lie in its plane. */
export const isFlat = (cell: number): boolean => planes[(cell << 2) | 3] === 0;

/** The shade `u` and `v` sixteenths into a face whose corners have these shades. */
export function blendShades(low: number, alongU: number, alongV: number, high: number, u: number, v: number): number {
  let blend = 0;
  for (let index = 0; index < BLEND_SHIFTS.length; index++) {
    const shift = BLEND_SHIFTS[index];
    const near = ((low >>> shift) & PAIR) * (16 - u) + ((alongU >>> shift) & PAIR) * u;
    const far = ((alongV >>> shift) & PAIR) * (16 - u) + ((high >>> shift) & PAIR) * u;
    blend |= (((Math.imul(near, 16 - v) + Math.imul(far, v) + 0x800080) >> 8) & PAIR) << shift;
  }
  return blend;
}
