import { COLOR_SHIFTS, FULL_SKY, SKY_SHIFT as LIGHT_SKY_SHIFT, lightChannel } from '../light/light-value.js';
import { OCCLUDER, type PieceGrid, uAxis, vAxis } from './piece-grid.js';
import { BLUE_SHIFT, FULLY_OPEN, GREEN_SHIFT, OPENNESS_SHIFT, RED_SHIFT, SKY_SHIFT } from './vertex-format.js';

// A shade is the last word of a vertex. Its fields never carry into each other, so shades add like vectors.

const [RED, GREEN, BLUE] = COLOR_SHIFTS;
const LIGHT_FIELDS = [SKY_SHIFT, RED_SHIFT, GREEN_SHIFT, BLUE_SHIFT];
/** Green lies 16 bits above sky, and blue above red, so they are blended two at a time. */
const PAIR = 0x3f003f;
const BLEND_SHIFTS = [SKY_SHIFT, RED_SHIFT, OPENNESS_SHIFT];
const OPEN = FULLY_OPEN << OPENNESS_SHIFT;
/** What each of the three voxels around a corner takes from its openness. */
const OCCLUSION = OPEN / 3;

/** A voxel's light as a quarter of a shade. */
const quarterOf = (light: number): number =>
  (lightChannel(light, LIGHT_SKY_SHIFT) << SKY_SHIFT) |
  (lightChannel(light, RED) << RED_SHIFT) |
  (lightChannel(light, GREEN) << GREEN_SHIFT) |
  (lightChannel(light, BLUE) << BLUE_SHIFT);

/** The shade of a vertex under the open sky. */
export const PLAIN_SHADE = 4 * quarterOf(FULL_SKY) + OPEN;

/** The mean of `count` voxels, from the sum of their quarters. */
function meanOf(sum: number, count: number): number {
  if (count !== 3) return sum << (2 - (count >> 1));
  let mean = 0;
  for (const shift of LIGHT_FIELDS) mean |= (((4 * ((sum >> shift) & 63) + 1) / 3) | 0) << shift;
  return mean;
}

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

/** Whether each of the four shades from `other` on is `change` more than its like from `first` on. */
export function shadesDifferBy(shades: Int32Array, first: number, other: number, change: number): boolean {
  for (let corner = 0; corner < 4; corner++)
    if (shades[other + corner] - shades[first + corner] !== change) return false;
  return true;
}

/** Works out the shades at the corners of faces. */
export class CornerShader {
  private readonly grid: PieceGrid;
  private readonly smoothLight: boolean;
  private uStep = 0;
  private vStep = 0;
  private occlusion = 0;

  constructor(grid: PieceGrid, smoothLight: boolean) {
    this.grid = grid;
    this.smoothLight = smoothLight;
  }

  /** Sets which way the next faces look. Returns whether their shades can differ from `PLAIN_SHADE`. */
  turn(side: number, ambientOcclusion: boolean): boolean {
    this.uStep = this.grid.stride[uAxis(side >> 1)];
    this.vStep = this.grid.stride[vAxis(side >> 1)];
    this.occlusion = ambientOcclusion ? OCCLUSION : 0;
    return ambientOcclusion || this.grid.light !== undefined;
  }

  /** Writes four shades, u running fastest, for the face that has the open cell `front` before it. */
  shade(front: number, shades: Int32Array, at: number): void {
    const { uStep, vStep, occlusion } = this;
    const { voxels, kinds, light } = this.grid;
    const own = light ? light[front] : FULL_SKY;
    const evenShade = 4 * quarterOf(own) + OPEN;
    const blends = this.smoothLight && light;
    for (let corner = 0; corner < 4; corner++) {
      const uCell = front + (2 * (corner & 1) - 1) * uStep;
      const vCell = front + ((corner & 2) - 1) * vStep;
      const farCell = uCell + vCell - front;
      const uBlocked = kinds[voxels[uCell]] & OCCLUDER;
      const vBlocked = kinds[voxels[vCell]] & OCCLUDER;
      // Light does not squeeze between two voxels that touch diagonally.
      const farBlocked = (uBlocked & vBlocked) | (kinds[voxels[farCell]] & OCCLUDER);
      const blocked = uBlocked + vBlocked + farBlocked;
      let shade = evenShade;
      if (blends) {
        // Masks, since a branch on what is blocked cannot be predicted. A blocked voxel adds no light.
        const u = blends[uCell] & (uBlocked - 1);
        const v = blends[vCell] & (vBlocked - 1);
        const far = blends[farCell] & (farBlocked - 1);
        const differs = ((u ^ own) & (uBlocked - 1)) | ((v ^ own) & (vBlocked - 1)) | ((far ^ own) & (farBlocked - 1));
        if (differs !== 0)
          shade = meanOf(quarterOf(own) + quarterOf(u) + quarterOf(v) + quarterOf(far), 4 - blocked) + OPEN;
      }
      shades[at + corner] = shade - blocked * occlusion;
    }
  }
}
