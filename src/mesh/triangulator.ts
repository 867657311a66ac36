import type { Box } from '../voxels/box.js';
import { CHUNK_SIZE } from '../voxels/chunk-store.js';
import { SHAPE_UNITS } from '../voxels/materials.js';
import { along, coordinate, uAxis, vAxis } from './piece-grid.js';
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
  private readonly seams: Seams;
  private readonly quads: Quad.Scratch;

  constructor(quads: Quad.Scratch, seams: Seams) {
    this.quads = quads;
    this.seams = seams;
  }

  /** Starts a piece whose quads are all known. */
  start(box: Box): void {
    const { seams } = this;
    const origin = regionOrigin(box);
    for (let axis = 0; axis < 3; axis++) this.offset[axis] = (box.min[axis] - 1 - origin[axis]) * SHAPE_UNITS;
    this.vertices.length = this.indices.length = 0;
    seams.clear();
    const quads = this.quads.values;
    for (let at = 0; at < this.quads.length; at += Quad.QUAD_FIELDS) {
      const axis = quads[at + Quad.SIDE] >> 1;
      const corner = quads[at + Quad.CORNER];
      const width = along(uAxis(axis), quads[at + Quad.WIDTH]);
      const height = along(vAxis(axis), quads[at + Quad.HEIGHT]);
      seams.addCorner(corner);
      seams.addCorner(corner + width);
      seams.addCorner(corner + height);
      seams.addCorner(corner + width + height);
    }
  }

  /**
   * Zips the two halves of a quad's outline together. Neither half has a point on the other's lines, but for the two
   * corners that they share, so no triangle is flat.
   */
  cut(at: number): void {
    const { seams, uFirst, vFirst } = this;
    const quads = this.quads.values;
    const side = quads[at + Quad.SIDE];
    const [u, v] = [uAxis(side >> 1), vAxis(side >> 1)];
    const corner = quads[at + Quad.CORNER];
    const [width, height] = [quads[at + Quad.WIDTH], quads[at + Quad.HEIGHT]];
    let uCount = seams.split(corner, u, width, uFirst, 0);
    uCount = seams.split(corner + along(u, width), v, height, uFirst, uCount) - 1;
    let vCount = seams.split(corner, v, height, vFirst, 0);
    vCount = seams.split(corner + along(v, height), u, width, vFirst, vCount) - 1;
    this.vertices.reserve(VERTEX_WORDS * (uCount + vCount + 2));
    this.indices.reserve(3 * (uCount + vCount));

    // u × v points along +x, -y and +z.
    const mirrored = (side & 1) === (side >> 1 === 1 ? 1 : 0);
    const low = this.vertex(at, corner, u, v);
    let a = this.vertex(at, uFirst[0], u, v);
    let b = this.vertex(at, vFirst[0], u, v);
    const high = this.vertex(at, uFirst[uCount], u, v);
    // The diagonal joins the brighter corners, or the shadow of one dark corner would streak across the face.
    if (uCount + vCount === 2 && quads[at + Quad.TWIST] > 0) {
      this.triangle(low, a, high, mirrored);
      this.triangle(low, high, b, mirrored);
      return;
    }
    this.triangle(low, a, b, mirrored);
    for (let i = 1, j = 1; i < uCount || j < vCount;) {
      const alongU = j === vCount || (i < uCount && reach(uFirst[i]) < reach(vFirst[j]));
      const next = this.vertex(at, alongU ? uFirst[i++] : vFirst[j++], u, v);
      this.triangle(a, next, b, mirrored);
      if (alongU) a = next;
      else b = next;
    }
    this.triangle(a, high, b, mirrored);
  }

  private triangle(a: number, b: number, c: number, mirrored: boolean): void {
    const { values, length } = this.indices;
    values[length] = a;
    values[length + 1] = mirrored ? c : b;
    values[length + 2] = mirrored ? b : c;
    this.indices.length = length + 3;
  }

  private vertex(at: number, point: number, u: number, v: number): number {
    const { offset, cache } = this;
    const quads = this.quads.values;
    const first = ((coordinate(point, 0) + offset[0]) & 0xffff) | ((coordinate(point, 1) + offset[1]) << 16);
    const second = ((coordinate(point, 2) + offset[2]) & 0xffff) | (quads[at + Quad.MATERIAL] << 16);
    const third = shadeAt(quads, at, point, u, v) | (quads[at + Quad.SIDE] << SIDE_SHIFT);

    const slot = (Math.imul(point, 0x9e3779b1) + Math.imul(second ^ third, 0x85ebca6b)) >>> (32 - CACHE_BITS);
    const { values, length } = this.vertices;
    const known = VERTEX_WORDS * cache[slot];
    if (known < length && values[known] === first && values[known + 1] === second && values[known + 2] === third)
      return cache[slot];
    values[length] = first;
    values[length + 1] = second;
    values[length + 2] = third;
    this.vertices.length = length + VERTEX_WORDS;
    return (cache[slot] = (length / VERTEX_WORDS) | 0);
  }
}

/** Grows along both halves of an outline. */
const reach = (point: number): number => coordinate(point, 0) + coordinate(point, 1) + coordinate(point, 2);

function shadeAt(quads: Int32Array, at: number, point: number, u: number, v: number): number {
  const corner = quads[at + Quad.CORNER];
  const alongU = coordinate(point, u) - (coordinate(corner, u) & ~15);
  const alongV = coordinate(point, v) - (coordinate(corner, v) & ~15);
  const [i, j] = [alongU >> 4, alongV >> 4];
  const low = latticeShade(quads, at, i, j);
  if (((alongU | alongV) & 15) === 0) return low;
  // Past the far edge of the quad these are not shades, but there they have no weight.
  const [nextU, nextV] = [latticeShade(quads, at, i + 1, j), latticeShade(quads, at, i, j + 1)];
  return blendShades(low, nextU, nextV, latticeShade(quads, at, i + 1, j + 1), alongU & 15, alongV & 15);
}

const latticeShade = (quads: Int32Array, at: number, i: number, j: number): number =>
  (quads[at + Quad.SHADE] +
    Math.imul(i, quads[at + Quad.U_SLOPE]) +
    Math.imul(j, quads[at + Quad.V_SLOPE]) +
    Math.imul(i * j, quads[at + Quad.TWIST])) |
  0;
