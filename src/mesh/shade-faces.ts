import { FULL_SKY } from '../light/light-value.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import * as Grid from './piece-grid.js';
import * as Format from './piece-mesh.js';
import * as Points from './points.js';
import { fixedInts } from './scratch.js';

const { OCCLUDER } = Grid.Kind;
const { cellAt, grid } = Grid;
const { voxels, kinds, stride } = grid;
const { CORNER_BIAS, FACE_WORDS, voxelsAlong } = Format;
const { LOW, HIGH, STYLE, FIRST_FACE } = Format.Quad;
const { along, uAxis, vAxis } = Points;

const light = new Uint16Array(Grid.MAX_CELLS);

// A sample is what one voxel adds to a corner: its light, with a byte for each channel, or else a count of one. A corner
// has the same layout. Its light is in thirds of a level, and its top two bits count the occluders around it.
//
//   blocked:2 sky:6 | green:8 | red:8 | blue:8
const EACH_BYTE = 0x01010101;
/** Two channels that lie 16 bits apart are multiplied together. */
const PAIR = 0x3f003f;
const LIGHT = 0x3fffffff;
const FLAT = CORNER_BIAS * EACH_BYTE;

/** The corners of one quad's faces, in rows along u. */
const corners = fixedInts((CHUNK_SIZE + 1) ** 2);
/** The samples of the row of voxels before the current one. */
const lastSamples = fixedInts(CHUNK_SIZE + 2);

/** By how many of a corner's four voxels are blocked: the 64ths that turn the sum of the rest into their mean in thirds. */
const MEAN_FACTORS = fixedInts(4);
MEAN_FACTORS.set([48, 64, 96, 192]);

/** Moves sky and green, the high half of each byte of a light value, into bytes of their own. */
const spread = (value: number): number => (value | (value << 12)) & 0x0f0f0f0f;

/** This uses a mask, because a branch on what is blocked cannot be predicted. */
function sampleAt(cell: number): number {
  const blocked = kinds[cell] & OCCLUDER;
  return (spread(light[cell]) & (blocked - 1)) | (blocked << 30);
}

function cornerOf(sum: number): number {
  const factor = MEAN_FACTORS[sum >>> 30];
  const greenBlue = ((Math.imul(sum & PAIR, factor) + 0x200020) >> 6) & PAIR;
  const skyRed = ((Math.imul((sum >> 8) & PAIR, factor) + 0x200020) >> 6) & PAIR;
  return greenBlue | (skyRed << 8) | (sum & (3 << 30));
}

/** Takes the light of the piece in the grid. With none, everything is lit as by the open sky. */
export function loadLight(source: Uint16Array | undefined): void {
  if (source && source.length !== grid.cellCount)
    throw new RangeError(`A piece and its apron have ${grid.cellCount} values of light, not ${source.length}`);
  if (source) light.set(source);
  else light.fill(FULL_SKY, 0, grid.cellCount);
}

/** Writes the faces of the quad at an offset in `quads`. `colors` is indexed by material. */
export function shadeQuad(
  quads: Int32Array,
  at: number,
  colors: Int32Array,
  smooth: boolean,
  occluded: boolean,
  faces: Uint32Array,
): void {
  const low = quads[at + LOW];
  const side = quads[at + STYLE] & 7;
  const axis = side >> 1;
  const width = voxelsAlong(low, quads[at + HIGH], uAxis(axis));
  const height = voxelsAlong(low, quads[at + HIGH], vAxis(axis));
  const uStep = stride[uAxis(axis)];
  const vStep = stride[vAxis(axis)];
  // A face inside a shaped voxel has that voxel both in front of it and behind it.
  const front = cellAt(low - along(axis, ~side & 1));
  const toBack = cellAt(low - along(axis, side & 1)) - front;
  findCorners(front, uStep, vStep, width, height);

  const uneven = smooth ? 0 : -1;
  const occlusionMask = occluded ? 255 : 0;
  let face = Math.imul(quads[at + FIRST_FACE], FACE_WORDS);
  for (let j = 0, corner = 0, start = front; j < height; j++, corner++, start += vStep) {
    let c0 = corners[corner];
    let c2 = corners[corner + width + 1];
    for (let cell = start, end = corner + width; corner < end; cell += uStep, face += FACE_WORDS) {
      const c1 = corners[++corner];
      const c3 = corners[corner + width + 1];
      const own = spread(light[cell]);
      // The count of occluders in the top bits takes no part, so it is masked off afterwards.
      const bias = (FLAT - Math.imul(own, 3)) | 0;
      const d0 = (c0 + bias) & LIGHT;
      const d1 = (c1 + bias) & LIGHT;
      const d2 = (c2 + bias) & LIGHT;
      const d3 = (c3 + bias) & LIGHT;
      let near = d0 | (d1 << 3);
      let far = d2 | (d3 << 3);
      // A difference overflows only while light is still spreading, or beside a cut. The face is then lit evenly.
      if (((d0 | d1 | d2 | d3 | uneven) & 0x38f8f8f8) !== 0) near = far = 9 * FLAT;
      const occluders = ((c0 >>> 30) | ((c1 >>> 30) << 2) | ((c2 >>> 30) << 4) | ((c3 >>> 30) << 6)) & occlusionMask;
      faces[face] = near | ((own & 0x03030303) << 6);
      faces[face + 1] = far | ((own & 0x0c0c0c0c) << 4);
      faces[face + 2] = colors[voxels[cell + toBack]] | (occluders << 24);
      c0 = c1;
      c2 = c3;
    }
  }
}

/** Writes the one face of a model's quad, which is lit evenly by the light in its voxel. */
export function shadeModelQuad(quads: Int32Array, at: number, color: number, faces: Uint32Array): void {
  const face = Math.imul(quads[at + FIRST_FACE], FACE_WORDS);
  const own = spread(light[cellAt(quads[at + LOW])]);
  faces[face] = (9 * FLAT) | ((own & 0x03030303) << 6);
  faces[face + 1] = (9 * FLAT) | ((own & 0x0c0c0c0c) << 4);
  faces[face + 2] = color;
}

/** Each corner is the mean of the open voxels among the four in front of it. */
function findCorners(front: number, uStep: number, vStep: number, width: number, height: number): void {
  for (let i = 0, cell = front - uStep - vStep; i < width + 2; i++, cell += uStep) lastSamples[i] = sampleAt(cell);
  for (let j = 0, corner = 0, start = front - uStep; j <= height; j++, start += vStep) {
    let before = (lastSamples[0] + (lastSamples[0] = sampleAt(start))) | 0;
    for (let i = 1, cell = start + uStep; i < width + 2; i++, cell += uStep) {
      const after = (lastSamples[i] + (lastSamples[i] = sampleAt(cell))) | 0;
      corners[corner++] = cornerOf((before + after) | 0);
      before = after;
    }
  }
  const lastU = Math.imul(width - 1, uStep);
  const lastV = Math.imul(height - 1, vStep);
  const lastRow = Math.imul(height, width + 1);
  closeCorner(0, front, -uStep, -vStep);
  closeCorner(width, front + lastU, uStep, -vStep);
  closeCorner(lastRow, front + lastV, -uStep, vStep);
  closeCorner(lastRow + width, front + lastU + lastV, uStep, vStep);
}

/** Light does not squeeze between two occluders that touch diagonally. Only a quad's own corners can lie there. */
function closeCorner(corner: number, cell: number, toU: number, toV: number): void {
  if (kinds[cell + toU] & kinds[cell + toV] & OCCLUDER) corners[corner] = Math.imul(spread(light[cell]), 3) | (3 << 30);
}
