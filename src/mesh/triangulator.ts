import * as Bits from '../voxels/bits.js';
import type { Box } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import * as Materials from '../voxels/materials.js';
import * as Grid from './piece-grid.js';
import * as Points from './points.js';
import { Quad } from './quads.js';
import { Scratch, fixedInts } from './scratch.js';
import * as Seams from './seams.js';
import { blendShades } from './shade.js';
import * as Format from './vertex-format.js';

const { lowestBit } = Bits;
const { SHAPE_UNITS } = Materials;
const { cellAt, grid, isInside } = Grid;
const { stride } = grid;
const { OFF_LATTICE, along, coordinate, uAxis, vAxis } = Points;
const { CORNER, ACROSS, UP, MATERIAL, SIDE, SHADE, U_SLOPE, V_SLOPE, TWIST, FIELDS } = Quad;
const { cornersAlong, passesFineCorner, sharedAlong, split } = Seams;
const { SIDE_SHIFT, VERTEX_WORDS } = Format;

const CACHE_BITS = 14;
/** The most vertices on half of a quad's outline. */
const MAX_HALF = 2 * CHUNK_SIZE * SHAPE_UNITS + 1;

/** The triangles of the piece in the grid. */
export const triangles = { vertices: new Scratch(), indices: new Scratch() };
const { vertices, indices } = triangles;

/** The latest vertex with each hash. An entry is checked before use, so it needs no clearing. */
const cache = new Int32Array(1 << CACHE_BITS);
/** What turns a point's coordinates into a vertex's. */
const offset = fixedInts(3);
let vertexCount = 0;

// The outline of a quad in two halves, each up to the high corner. The first starts at the low corner, and runs along u
// and then v. The second starts after it, and runs along v and then u.
const outlinePoints = new Int32Array(2 * MAX_HALF);
const outlineVertices = new Int32Array(2 * MAX_HALF);

export function startTriangles(box: Box): void {
  const origin = Format.regionOrigin(box);
  for (let axis = 0; axis < 3; axis++) offset[axis] = (box.min[axis] - 1 - origin[axis]) * SHAPE_UNITS;
  vertexCount = vertices.length = indices.length = 0;
}

/**
 * Cuts quads of one side into triangles that have a vertex at every seam point on their outline, and share equal
 * vertices. The seams must be loaded.
 */
export function cutQuads(quads: Int32Array, from: number, to: number): void {
  if (from === to) return;
  const side = quads[from + SIDE];
  const u = uAxis(side >> 1);
  const v = vAxis(side >> 1);
  const uStep = stride[u];
  const vStep = stride[v];
  // u × v points along +x, -y and +z.
  const mirrored = 1 ^ (side & 1) ^ ((side >> 1) & 1);
  const { hasShapes } = grid;
  for (let at = from; at < to; at += FIELDS) {
    const corner = quads[at + CORNER];
    const across = quads[at + ACROSS];
    const up = quads[at + UP];
    const width = coordinate(across, u) >> 4;
    const height = coordinate(up, v) >> 4;
    const cell = cellAt(corner);
    const rightCell = cell + Math.imul(width, uStep);
    const topCell = cell + Math.imul(height, vStep);
    const inside = isInside(corner, corner + across + up);
    vertices.reserve(2 * VERTEX_WORDS * MAX_HALF);
    indices.reserve(6 * MAX_HALF);

    // Most quads can be split only on the lattice, where a word holds all the cuts of an edge.
    if (
      hasShapes &&
      (!inside ||
        (corner | across | up) & OFF_LATTICE ||
        passesFineCorner(cell, uStep, width) ||
        passesFineCorner(topCell, uStep, width) ||
        passesFineCorner(cell, vStep, height) ||
        passesFineCorner(rightCell, vStep, height))
    ) {
      cutFine(quads, at, inside, mirrored);
      continue;
    }
    let bottom = cornersAlong(cell, uStep, width);
    let top = cornersAlong(topCell, uStep, width);
    let left = cornersAlong(cell, vStep, height);
    let right = cornersAlong(rightCell, vStep, height);
    if (!inside && width > 1) {
      bottom |= sharedAlong(corner, u, width);
      top |= sharedAlong(corner + up, u, width);
    }
    if (!inside && height > 1) {
      left |= sharedAlong(corner, v, height);
      right |= sharedAlong(corner + across, v, height);
    }
    if ((bottom | top | left | right) === 0) cutWhole(quads, at, width, height, mirrored);
    else cutSplit(quads, at, width, height, bottom, top, left, right, mirrored);
  }
}

/** Cuts a quad of whole faces that has no seam point but its corners. */
function cutWhole(quads: Int32Array, at: number, width: number, height: number, mirrored: number): void {
  const corner = quads[at + CORNER];
  const across = quads[at + ACROSS];
  const up = quads[at + UP];
  const material = quads[at + MATERIAL];
  const shade = quads[at + SHADE] | (quads[at + SIDE] << SIDE_SHIFT);
  const uChange = Math.imul(quads[at + U_SLOPE], width);
  const vChange = Math.imul(quads[at + V_SLOPE], height);
  const twist = quads[at + TWIST];
  const low = vertex(corner, material, shade);
  const a = vertex((corner + across) | 0, material, (shade + uChange) | 0);
  const b = vertex((corner + up) | 0, material, (shade + vChange) | 0);
  const high = vertex((corner + across + up) | 0, material, (shade + uChange + vChange + twist) | 0);
  halve(low, a, b, high, twist, mirrored);
}

/** Cuts a quad of whole faces, given a bit for each lattice point at which each of its edges is split. */
function cutSplit(
  quads: Int32Array,
  at: number,
  width: number,
  height: number,
  bottom: number,
  top: number,
  left: number,
  right: number,
  mirrored: number,
): void {
  const corner = quads[at + CORNER];
  const across = quads[at + ACROSS];
  const up = quads[at + UP];
  const material = quads[at + MATERIAL];
  const side = quads[at + SIDE];
  const uUnit = along(uAxis(side >> 1), SHAPE_UNITS);
  const vUnit = along(vAxis(side >> 1), SHAPE_UNITS);
  const uSlope = quads[at + U_SLOPE];
  const vSlope = quads[at + V_SLOPE];
  const shade = quads[at + SHADE] | (side << SIDE_SHIFT);
  const rightShade = (shade + Math.imul(uSlope, width | 0)) | 0;
  const topShade = (shade + Math.imul(vSlope, height | 0)) | 0;
  let count = addEdge(0, corner, uUnit, bottom | 1, material, shade, uSlope);
  const second = addEdge(count, corner + across, vUnit, right | 1, material, rightShade, vSlope) + 1;
  count = addEdge(second, corner, vUnit, left, material, shade, vSlope);
  count = addEdge(count, corner + up, uUnit, top | 1, material, topShade, uSlope);
  outlinePoints[count] = outlinePoints[second - 1] = corner + across + up;
  outlineVertices[count] = vertex(outlinePoints[count], material, (rightShade + topShade - shade) | 0);
  zip(second, count, mirrored);
}

/** Appends to the outline the point `i` voxels from `start`, for each bit `i` of `cuts`. Returns the new count. */
function addEdge(
  count: number,
  start: number,
  unit: number,
  cuts: number,
  material: number,
  shade: number,
  slope: number,
): number {
  for (let rest = cuts | 0; rest !== 0; rest &= rest - 1, count++) {
    const steps = lowestBit(rest);
    const point = (start + Math.imul(steps, unit | 0)) | 0;
    outlinePoints[count] = point;
    outlineVertices[count] = vertex(point, material, (shade + Math.imul(steps, slope | 0)) | 0);
  }
  return count;
}

/** Cuts any quad. */
function cutFine(quads: Int32Array, at: number, inside: boolean, mirrored: number): void {
  const corner = quads[at + CORNER];
  const across = quads[at + ACROSS];
  const up = quads[at + UP];
  const side = quads[at + SIDE];
  const u = uAxis(side >> 1);
  const v = vAxis(side >> 1);
  const width = coordinate(across, u);
  const height = coordinate(up, v);
  outlinePoints[0] = corner;
  let count = split(corner, u, width, inside, outlinePoints, 1);
  const second = split(corner + across, v, height, inside, outlinePoints, count);
  count = split(corner, v, height, inside, outlinePoints, second);
  count = split(corner + up, u, width, inside, outlinePoints, count);

  const even = (quads[at + U_SLOPE] | quads[at + V_SLOPE] | quads[at + TWIST]) === 0;
  for (let index = 0; index < count; index++) {
    if (index === second - 1) continue;
    const point = outlinePoints[index];
    const shade = even ? quads[at + SHADE] : slopedShade(quads, at, point);
    outlineVertices[index] = vertex(point, quads[at + MATERIAL], shade | (side << SIDE_SHIFT));
  }
  if (count > 5) zip(second, count - 1, mirrored);
  else
    halve(outlineVertices[0], outlineVertices[1], outlineVertices[3], outlineVertices[4], quads[at + TWIST], mirrored);
}

/**
 * Joins the halves of the outline, given where the second starts and ends. Neither half has a point between the low
 * and the high corner on the other's lines, so no triangle is flat. Each step is to the nearer of the two next points,
 * and the high corner is the farthest of all, so neither half is overrun.
 */
function zip(second: number, last: number, mirrored: number): void {
  let a = 1;
  let b = second | 0;
  triangle(outlineVertices[0], outlineVertices[a], outlineVertices[b], mirrored);
  for (let steps = last - 3; steps > 0; steps--) {
    const alongFirst = (reach(outlinePoints[a + 1]) - reach(outlinePoints[b + 1])) >> 31;
    const next = outlineVertices[b + ((a - b) & alongFirst) + 1];
    triangle(outlineVertices[a], next, outlineVertices[b], mirrored);
    a -= alongFirst;
    b += 1 + alongFirst;
  }
}

/** The diagonal joins the brighter corners, or the shadow of one dark corner would streak across the face. */
function halve(low: number, a: number, b: number, high: number, twist: number, mirrored: number): void {
  triangle(low, a, twist > 0 ? high : b, mirrored);
  triangle(twist > 0 ? low : a, high, b, mirrored);
}

function triangle(a: number, b: number, c: number, mirrored: number): void {
  const { values, length } = indices;
  values[length] = a;
  values[length + 1 + mirrored] = b;
  values[length + 2 - mirrored] = c;
  indices.length = length + 3;
}

function vertex(point: number, material: number, shade: number): number {
  const first = (((point & 1023) + offset[0]) & 0xffff) | ((((point >> 10) & 1023) + offset[1]) << 16);
  const second = (((point >> 20) + offset[2]) & 0xffff) | (material << 16);
  const slot = (Math.imul(point, 0x9e3779b1) + Math.imul(second ^ shade, 0x85ebca6b)) >>> (32 - CACHE_BITS);
  const { values, length } = vertices;
  const known = Math.imul(VERTEX_WORDS, cache[slot]);
  if (values[known] === first && values[known + 1] === second && values[known + 2] === shade && known < length)
    return cache[slot];
  values[length] = first;
  values[length + 1] = second;
  values[length + 2] = shade;
  vertices.length = length + VERTEX_WORDS;
  return (cache[slot] = vertexCount++);
}

/** Grows along both halves of an outline. */
const reach = (point: number): number => (point & 1023) + ((point >> 10) & 1023) + (point >> 20);

function slopedShade(quads: Int32Array, at: number, point: number): number {
  const axis = quads[at + SIDE] >> 1;
  const fromVoxel = point - (quads[at + CORNER] & ~OFF_LATTICE);
  const alongU = coordinate(fromVoxel, uAxis(axis));
  const alongV = coordinate(fromVoxel, vAxis(axis));
  const twist = quads[at + TWIST];
  const uSlope = quads[at + U_SLOPE] + Math.imul(alongV >> 4, twist);
  const vSlope = quads[at + V_SLOPE];
  const low = (quads[at + SHADE] + Math.imul(alongU >> 4, uSlope) + Math.imul(alongV >> 4, vSlope)) | 0;
  if (((alongU | alongV) & 15) === 0) return low;
  // Past the far edge of the quad these are not shades, but there they have no weight.
  const above = low + vSlope + Math.imul(alongU >> 4, twist);
  return blendShades(low, low + uSlope, above, above + uSlope + twist, alongU & 15, alongV & 15);
}
