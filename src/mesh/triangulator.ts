import type { Box } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import { SHAPE_UNITS } from '../voxels/materials.js';
import { OFF_LATTICE, type PieceGrid, along, coordinate, uAxis, vAxis } from './piece-grid.js';
import * as Quad from './quads.js';
import type { Seams } from './seams.js';
import { blendShades } from './shade.js';
import { SIDE_SHIFT, VERTEX_WORDS, regionOrigin } from './vertex-format.js';

const CACHE_BITS = 13;
const MAX_CHAIN = 2 * CHUNK_SIZE * SHAPE_UNITS;

/** Cuts quads into triangles that have a vertex at every seam point on their outline, and share equal vertices. */
export class Triangulator {
  readonly vertices = new Quad.Scratch();
  readonly indices = new Quad.Scratch();
  /** The latest vertex with each hash. An entry is checked before use, so it needs no clearing. */
  private readonly cache = new Int32Array(1 << CACHE_BITS);
  // The outline from the low corner to the high one: along u and then v, and along v and then u.
  private readonly uFirst = new Int32Array(MAX_CHAIN);
  private readonly vFirst = new Int32Array(MAX_CHAIN);
  /** What turns a point's coordinates into a vertex's. */
  private readonly offset = new Int32Array(3);
  private readonly grid: PieceGrid;
  private readonly seams: Seams;
  // Of the quad being cut.
  private material = 0;
  private mirrored = false;

  constructor(grid: PieceGrid, seams: Seams) {
    this.grid = grid;
    this.seams = seams;
  }

  /** Starts a piece whose quads are all known. */
  start(box: Box, quads: Quad.Scratch): void {
    const origin = regionOrigin(box);
    for (let axis = 0; axis < 3; axis++) this.offset[axis] = (box.min[axis] - 1 - origin[axis]) * SHAPE_UNITS;
    this.vertices.length = this.indices.length = 0;
    this.seams.load(quads);
  }

  /** Cuts the quad that starts at `at`. */
  cut(quads: Int32Array, at: number): void {
    const side = quads[at + Quad.SIDE];
    const u = uAxis(side >> 1);
    const v = vAxis(side >> 1);
    const corner = quads[at + Quad.CORNER];
    const width = quads[at + Quad.WIDTH];
    const height = quads[at + Quad.HEIGHT];
    const across = along(u, width);
    const up = along(v, height);
    const inside = this.grid.isInside(corner, corner + across + up);
    this.material = quads[at + Quad.MATERIAL] << 16;
    // u × v points along +x, -y and +z.
    this.mirrored = (side & 1) === ((side >> 1) & 1);
    this.vertices.reserve(2 * VERTEX_WORDS * MAX_CHAIN);
    this.indices.reserve(6 * MAX_CHAIN);

    const { seams, uFirst, vFirst } = this;
    const single = width === SHAPE_UNITS && height === SHAPE_UNITS;
    let uCount = 2;
    let vCount = 2;
    if (seams.isCoarse(inside)) {
      if (!single) {
        uCount = seams.splitCoarse(corner, u, width, inside, uFirst, 0);
        uCount = seams.splitCoarse(corner + across, v, height, inside, uFirst, uCount);
        vCount = seams.splitCoarse(corner, v, height, inside, vFirst, 0);
        vCount = seams.splitCoarse(corner + up, u, width, inside, vFirst, vCount);
      }
      if (uCount + vCount === 4) return this.cutWhole(quads, at, across, up);
    } else {
      if (single && seams.isPlain(corner, u, v, inside)) return this.cutWhole(quads, at, across, up);
      uCount = seams.split(corner, u, width, inside, uFirst, 0);
      uCount = seams.split(corner + across, v, height, inside, uFirst, uCount);
      vCount = seams.split(corner, v, height, inside, vFirst, 0);
      vCount = seams.split(corner + up, u, width, inside, vFirst, vCount);
    }
    this.zip(quads, at, uCount - 1, vCount - 1);
  }

  /** Cuts a quad of whole faces that has no seam point but its corners. */
  private cutWhole(quads: Int32Array, at: number, across: number, up: number): void {
    const corner = quads[at + Quad.CORNER];
    const shade = quads[at + Quad.SHADE] | (quads[at + Quad.SIDE] << SIDE_SHIFT);
    const uChange = Math.imul(quads[at + Quad.U_SLOPE], quads[at + Quad.WIDTH] >> 4);
    const vChange = Math.imul(quads[at + Quad.V_SLOPE], quads[at + Quad.HEIGHT] >> 4);
    const twist = quads[at + Quad.TWIST];
    const low = this.vertex(corner, shade);
    const a = this.vertex(corner + across, (shade + uChange) | 0);
    const b = this.vertex(corner + up, (shade + vChange) | 0);
    this.halve(low, a, b, this.vertex(corner + across + up, (shade + uChange + vChange + twist) | 0), twist);
  }

  /**
   * Joins the two halves of an outline, given how many points each has between the low and the high corner. Neither
   * half has such a point on the other's lines, so no triangle is flat.
   */
  private zip(quads: Int32Array, at: number, uCount: number, vCount: number): void {
    const { uFirst, vFirst } = this;
    const corner = quads[at + Quad.CORNER];
    const low = this.vertex(corner, shadeAt(quads, at, corner));
    let a = this.vertex(uFirst[0], shadeAt(quads, at, uFirst[0]));
    let b = this.vertex(vFirst[0], shadeAt(quads, at, vFirst[0]));
    const high = this.vertex(uFirst[uCount], shadeAt(quads, at, uFirst[uCount]));
    if (uCount + vCount === 2) return this.halve(low, a, b, high, quads[at + Quad.TWIST]);
    this.triangle(low, a, b);
    for (let i = 1, j = 1; i < uCount || j < vCount;) {
      const alongU = j === vCount || (i < uCount && reach(uFirst[i]) < reach(vFirst[j]));
      const point = alongU ? uFirst[i++] : vFirst[j++];
      const next = this.vertex(point, shadeAt(quads, at, point));
      this.triangle(a, next, b);
      if (alongU) a = next;
      else b = next;
    }
    this.triangle(a, high, b);
  }

  /** The diagonal joins the brighter corners, or the shadow of one dark corner would streak across the face. */
  private halve(low: number, a: number, b: number, high: number, twist: number): void {
    this.triangle(low, a, twist > 0 ? high : b);
    this.triangle(twist > 0 ? low : a, high, b);
  }

  private triangle(a: number, b: number, c: number): void {
    const { values, length } = this.indices;
    values[length] = a;
    values[length + 1] = this.mirrored ? c : b;
    values[length + 2] = this.mirrored ? b : c;
    this.indices.length = length + 3;
  }

  private vertex(point: number, shade: number): number {
    const { offset, cache } = this;
    const first = (((point & 1023) + offset[0]) & 0xffff) | ((((point >> 10) & 1023) + offset[1]) << 16);
    const second = (((point >> 20) + offset[2]) & 0xffff) | this.material;
    const slot = (Math.imul(point, 0x9e3779b1) + Math.imul(second ^ shade, 0x85ebca6b)) >>> (32 - CACHE_BITS);
    const { values, length } = this.vertices;
    const known = VERTEX_WORDS * cache[slot];
    if (known < length && values[known] === first && values[known + 1] === second && values[known + 2] === shade)
      return cache[slot];
    values[length] = first;
    values[length + 1] = second;
    values[length + 2] = shade;
    this.vertices.length = length + VERTEX_WORDS;
    return (cache[slot] = (length / VERTEX_WORDS) | 0);
  }
}

/** Grows along both halves of an outline. */
const reach = (point: number): number => (point & 1023) + ((point >> 10) & 1023) + (point >> 20);

/** The last word of a quad's vertex at this point. */
function shadeAt(quads: Int32Array, at: number, point: number): number {
  const side = quads[at + Quad.SIDE];
  const even = (quads[at + Quad.U_SLOPE] | quads[at + Quad.V_SLOPE] | quads[at + Quad.TWIST]) === 0;
  return (even ? quads[at + Quad.SHADE] : slopedShade(quads, at, point)) | (side << SIDE_SHIFT);
}

function slopedShade(quads: Int32Array, at: number, point: number): number {
  const axis = quads[at + Quad.SIDE] >> 1;
  const fromVoxel = point - (quads[at + Quad.CORNER] & ~OFF_LATTICE);
  const alongU = coordinate(fromVoxel, uAxis(axis));
  const alongV = coordinate(fromVoxel, vAxis(axis));
  const twist = quads[at + Quad.TWIST];
  const uSlope = quads[at + Quad.U_SLOPE] + Math.imul(alongV >> 4, twist);
  const vSlope = quads[at + Quad.V_SLOPE];
  const low = (quads[at + Quad.SHADE] + Math.imul(alongU >> 4, uSlope) + Math.imul(alongV >> 4, vSlope)) | 0;
  if (((alongU | alongV) & 15) === 0) return low;
  // Past the far edge of the quad these are not shades, but there they have no weight.
  const above = low + vSlope + Math.imul(alongU >> 4, twist);
  return blendShades(low, low + uSlope, above, above + uSlope + twist, alongU & 15, alongV & 15);
}
