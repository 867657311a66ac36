import { BufferAttribute, type BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute } from 'three';
import { type ListedQuad, MODEL_SIDE } from '../../mesh/block-models.js';
import { type PieceShape, Quad, heightOf, scaleAlong, widthOf } from '../../mesh/piece-mesh.js';
import { along, coordinate, uAxis, vAxis } from '../../mesh/points.js';
import type { Box } from '../../voxels/box.js';
import {
  CORNER_SHIFT,
  LAST_U_SHIFT,
  LAST_V_SHIFT,
  PINNED_SHIFT,
  UV_UNITS,
  U_SHIFT,
  V_SHIFT,
} from '../material/shading.js';
import { flagRange } from './upload.js';

type QuadList = Pick<PieceShape, 'box' | 'quads' | 'scale'>;

/** Returns 1 if a point lies on a side of a piece's box that is pinned. */
const pinOf = ({ min, max }: Box, pinnedSides: number, point: number, side: number): number =>
  (pinnedSides >> side) &
  Number(coordinate(point, side >> 1) === 16 * (side & 1 ? max[side >> 1] - min[side >> 1] + 1 : 1));

/** Four vertices for each quad, with the attributes that any three.js material reads, and `voxelData` for ours. */
export class QuadVertices {
  private readonly positions: Float32Array;
  /** Each word is a normal of three signed bytes. WebGPU aligns vertices to four bytes. */
  private readonly normals: Int32Array;
  private readonly data: Uint32Array;
  private readonly buffers: [BufferAttribute, InterleavedBuffer, BufferAttribute];

  /** Gives a geometry the attributes of `capacity` quads. */
  constructor(
    geometry: BufferGeometry,
    readonly capacity: number,
    private readonly modelQuads: readonly ListedQuad[] = [],
  ) {
    const position = new BufferAttribute((this.positions = new Float32Array(12 * capacity)), 3);
    const normals = new InterleavedBuffer(new Int8Array((this.normals = new Int32Array(4 * capacity)).buffer), 4);
    const data = new BufferAttribute((this.data = new Uint32Array(8 * capacity)), 2);
    this.buffers = [position, normals, data];
    geometry.setAttribute('position', position);
    geometry.setAttribute('normal', new InterleavedBufferAttribute(normals, 3, 0, true));
    geometry.setAttribute('voxelData', data);
  }

  get bytes(): number {
    return this.positions.byteLength + this.normals.byteLength + this.data.byteLength;
  }

  /**
   * Writes the quad at an offset in a mesh's `quads` into a slot. `texel` is where its faces start in the atlas, and
   * `pinnedSides` is as in `Piece`.
   */
  write(slot: number, mesh: QuadList, at: number, texel: number, pinnedSides: number): void {
    const { positions, normals, data } = this;
    const { quads, scale = 1 } = mesh;
    const low = quads[at + Quad.LOW];
    const high = quads[at + Quad.HIGH];
    const style = quads[at + Quad.STYLE];
    if ((style & 7) === MODEL_SIDE) return this.writeModelQuad(4 * slot, this.modelQuads[style >> 3], mesh, low, texel);
    const { min } = mesh.box;
    const axis = (style & 7) >> 1;
    const across = (high - low) & along(uAxis(axis), 1023);
    const up = high - low - across;
    const size = ((widthOf(quads, at) - 1) << LAST_U_SHIFT) | ((heightOf(quads, at) - 1) << LAST_V_SHIFT);
    for (let corner = 0, vertex = 4 * slot; corner < 4; corner++, vertex++) {
      const point = low + (corner & 1 ? across : 0) + (corner & 2 ? up : 0);
      positions[3 * vertex] = (min[0] - 1 + coordinate(point, 0) / 16) * scale;
      positions[3 * vertex + 1] = min[1] - 1 + coordinate(point, 1) / 16;
      positions[3 * vertex + 2] = (min[2] - 1 + coordinate(point, 2) / 16) * scale;
      normals[vertex] = ((style & 1 ? 127 : -127) & 255) << (8 * axis);
      data[2 * vertex] = texel;
      data[2 * vertex + 1] = style | size | (corner << CORNER_SHIFT);
      if (pinnedSides === 0) continue;
      const alongU = pinOf(mesh.box, pinnedSides, point, 2 * uAxis(axis) + (corner & 1));
      const alongV = pinOf(mesh.box, pinnedSides, point, 2 * vAxis(axis) + (corner >> 1));
      data[2 * vertex + 1] |= (alongU | (alongV << 1)) << PINNED_SHIFT;
    }
  }

  /** Marks the quads in a range of slots for upload. */
  flag(from: number, to: number): void {
    for (const buffer of this.buffers) {
      const numbers = buffer.array.length / this.capacity;
      flagRange(buffer, numbers * from, numbers * (to - from));
    }
  }

  private writeModelQuad(
    first: number,
    { corners, uv, normal, surface }: ListedQuad,
    { box, scale }: QuadList,
    low: number,
    texel: number,
  ): void {
    for (let corner = 0, vertex = first; corner < 4; corner++, vertex++) {
      this.normals[vertex] = 0;
      for (let axis = 0; axis < 3; axis++) {
        const sixteenths = coordinate(low, axis) + corners[3 * corner + axis];
        this.positions[3 * vertex + axis] = (box.min[axis] - 1 + sixteenths / 16) * scaleAlong(axis, scale);
        this.normals[vertex] |= (Math.round(127 * normal[axis]) & 255) << (8 * axis);
      }
      const u = Math.round(((uv?.[2 * corner] ?? 0) * UV_UNITS) / 16);
      const v = Math.round(((uv?.[2 * corner + 1] ?? 0) * UV_UNITS) / 16);
      this.data[2 * vertex] = texel;
      this.data[2 * vertex + 1] = MODEL_SIDE | (surface << 3) | (u << U_SHIFT) | (v << V_SHIFT);
    }
  }
}
