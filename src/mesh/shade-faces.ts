import { FULL_SKY } from '../light/light-value.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import * as Grid from './piece-grid.js';
import * as Format from './piece-mesh.js';
import * as Points from './points.js';
import { fixedInts } from './scratch.js';

const { OCCLUDER } = Grid.Kind;
const { cellAt, grid } = Grid;
const { voxels, kinds, stride } = grid;
const { cornerCount, heightOf, widthOf } = Format;
const { EVEN, LIGHT, OCCLUDERS } = Format.Corner;
const { LOW, STYLE, FACES } = Format.Quad;
const { along, uAxis, vAxis } = Points;

const light = new Uint16Array(Grid.MAX_CELLS);

// A sample is what one voxel adds to a corner, in the layout of a corner: its light in whole levels, or else a count of
// one occluder.

/** Two channels that lie 16 bits apart are multiplied together. */
const PAIR = 0x3f003f;

/** The samples of the row of voxels before the current one. */
const lastSamples = fixedInts(CHUNK_SIZE + 2);

/** By how many of a corner's four voxels are blocked: the 64ths that turn the sum of the rest into their mean in thirds. */
const MEAN_FACTORS = fixedInts(4);
MEAN_FACTORS.set([48, 64, 96, 192]);

/** Moves sky and green, the high half of each byte of a light value, into bytes of their own. */
const spread = (value: number): number => (value | (value << 12)) & 0x0f0f0f0f;

const thirdsAt = (cell: number): number => Math.imul(spread(light[cell]), 3);

/** This uses a mask, because a branch on what is blocked cannot be predicted. */
function sampleAt(cell: number): number {
  const blocked = kinds[cell] & OCCLUDER;
  return (spread(light[cell]) & (blocked - 1)) | (blocked << 30);
}

function cornerOf(sum: number): number {
  const factor = MEAN_FACTORS[sum >>> 30];
  const greenBlue = ((Math.imul(sum & PAIR, factor) + 0x200020) >> 6) & PAIR;
  const skyRed = ((Math.imul((sum >> 8) & PAIR, factor) + 0x200020) >> 6) & PAIR;
  return greenBlue | (skyRed << 8) | (sum & OCCLUDERS);
}

/** Takes the light of the piece in the grid. With none, everything is lit as by the open sky. */
export function loadLight(source: Uint16Array | undefined): void {
  if (source && source.length !== grid.cellCount)
    throw new RangeError(`A piece and its apron have ${grid.cellCount} values of light, not ${source.length}`);
  if (source) light.set(source);
  else light.fill(FULL_SKY, 0, grid.cellCount);
}

/**
 * Writes the corners and materials of the quad at an offset in `quads`. `faces` must be zero there. The quad of a fluid
 * comes with `fluids`, which gives the fluid in each material.
 */
export function shadeQuad(
  quads: Int32Array,
  at: number,
  smooth: boolean,
  occluded: boolean,
  fluids: Uint16Array | undefined,
  faces: Int32Array,
): void {
  const low = quads[at + LOW];
  const side = quads[at + STYLE] & 7;
  const first = quads[at + FACES];
  const axis = side >> 1;
  const width = widthOf(quads, at);
  const height = heightOf(quads, at);
  const uStep = stride[uAxis(axis)];
  const vStep = stride[vAxis(axis)];
  const end = first + cornerCount(width, height);
  // A face inside a shaped voxel has that voxel both in front of it and behind it.
  const front = cellAt(low - along(axis, ~side & 1));
  const back = cellAt(low - along(axis, side & 1));
  findCorners(front, uStep, vStep, width, height, faces, first);
  if (!occluded) for (let corner = first; corner < end; corner++) faces[corner] &= LIGHT;
  if (!smooth) lightEvenly(front, uStep, vStep, width, height, faces, first);
  for (let j = 0, face = 0, start = back; j < height; j++, start += vStep)
    for (let i = 0, cell = start; i < width; i++, cell += uStep, face++)
      faces[end + (face >> 1)] |= (fluids ? fluids[voxels[cell]] : voxels[cell]) << (face << 4);
}

/** Writes the one face of a model's quad, which is lit evenly by the light in its voxel. */
export function shadeModelQuad(quads: Int32Array, at: number, faces: Int32Array): void {
  const first = quads[at + FACES];
  const cell = cellAt(quads[at + LOW]);
  faces[first] = faces[first + 1] = faces[first + 2] = faces[first + 3] = thirdsAt(cell);
  faces[first + 4] = voxels[cell];
}

/** Each corner is the mean of the open voxels among the four in front of it. */
function findCorners(
  front: number,
  uStep: number,
  vStep: number,
  width: number,
  height: number,
  faces: Int32Array,
  first: number,
): void {
  for (let i = 0, cell = front - uStep - vStep; i < width + 2; i++, cell += uStep) lastSamples[i] = sampleAt(cell);
  for (let j = 0, corner = first, start = front - uStep; j <= height; j++, start += vStep) {
    let before = (lastSamples[0] + (lastSamples[0] = sampleAt(start))) | 0;
    for (let i = 1, cell = start + uStep; i < width + 2; i++, cell += uStep) {
      const after = (lastSamples[i] + (lastSamples[i] = sampleAt(cell))) | 0;
      faces[corner++] = cornerOf((before + after) | 0);
      before = after;
    }
  }
  const lastU = Math.imul(width - 1, uStep);
  const lastV = Math.imul(height - 1, vStep);
  const lastRow = first + Math.imul(height, width + 1);
  closeCorner(faces, first, front, -uStep, -vStep);
  closeCorner(faces, first + width, front + lastU, uStep, -vStep);
  closeCorner(faces, lastRow, front + lastV, -uStep, vStep);
  closeCorner(faces, lastRow + width, front + lastU + lastV, uStep, vStep);
}

/** Light does not squeeze between two occluders that touch diagonally. Only a quad's own corners can lie there. */
function closeCorner(faces: Int32Array, corner: number, cell: number, toU: number, toV: number): void {
  if (kinds[cell + toU] & kinds[cell + toV] & OCCLUDER) faces[corner] = thirdsAt(cell) | OCCLUDERS;
}

/** Gives the first corner of each face the light of the voxel in front of that face. */
function lightEvenly(
  front: number,
  uStep: number,
  vStep: number,
  width: number,
  height: number,
  faces: Int32Array,
  first: number,
): void {
  for (let j = 0, corner = first; j < height; j++, corner++)
    for (let i = 0; i < width; i++, corner++)
      faces[corner] = (faces[corner] & OCCLUDERS) | EVEN | thirdsAt(front + i * uStep + j * vStep);
}
