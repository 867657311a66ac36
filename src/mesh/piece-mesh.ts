import { type Box, scaleBox } from '../voxels/box.js';
import { coordinate, uAxis, vAxis } from './points.js';

/** The words of a quad: a rectangle of merged faces. */
export const Quad = {
  /** The points at its low and high corners. */
  LOW: 0,
  HIGH: 1,
  /** `look << 3 | side`. A quad of a block model has `MODEL_SIDE`, and its points are the corners of its voxel. */
  STYLE: 2,
  /** The index of its first face. The others follow in rows along u. */
  FIRST_FACE: 3,
  WORDS: 4,
} as const;

/** The words of a cluster: opaque quads that lie close together, and are culled together. */
export const Cluster = {
  /** The points at the corners of the box around them. */
  LOW: 0,
  HIGH: 1,
  /** The index after its last quad. It starts where the cluster before it ends. */
  END: 2,
  WORDS: 3,
} as const;

// A face holds all that varies within a quad, in three words. The first two have a byte for each of blue, red, green
// and sky. The corners are numbered along u first.
//
//   word 0, in each byte:   level, low bits:2  | corner 1:3 | corner 0:3
//   word 1, in each byte:   level, high bits:2 | corner 3:3 | corner 2:3
//   word 2:                 occluders at corners 3 to 0:8 | blue:8 | green:8 | red:8
//
// `level` is the light of the voxel in front of the face. Light changes by at most a level from one voxel to the next,
// so a corner is stored as its difference from that, in thirds of a level, plus `CORNER_BIAS`.
export const FACE_WORDS = 3;
export const CORNER_BIAS = 3;

/** How much of its colour a corner keeps between three occluders. */
export const DARKEST_CORNER = 0.36;

/** The surface of one piece. It is plain data, whose arrays share buffers with those of other meshes. */
export interface PieceMesh {
  /** The piece. Points count from one voxel below its low corner. */
  box: Box;
  /** If given, its voxels are coarse: `box` and all points must be multiplied by this along x and z. */
  scale?: number;
  /** The whole-numbered box around the quads, in the level's coordinates. It may be flat. */
  bounds: Box;
  /** Opaque and cut-out quads, cluster by cluster, and then translucent ones. */
  quads: Int32Array<ArrayBuffer>;
  clusters: Int32Array<ArrayBuffer>;
  opaqueCount: number;
  /** The axes by which translucent quads are sorted, from the one that decides first. */
  sortAxes: readonly number[];
  faces: Uint32Array<ArrayBuffer>;
}

/** A mesh without its light and colours. */
export type PieceShape = Omit<PieceMesh, 'faces'>;

export const scaleAlong = (axis: number, scale = 1): number => (axis === 1 ? 1 : scale);

export const quadCount = ({ quads }: Pick<PieceShape, 'quads'>): number => quads.length / Quad.WORDS;

/** The memory that a mesh takes while it is resident. */
export const meshBytes = ({ quads, clusters, faces }: PieceMesh): number =>
  quads.byteLength + clusters.byteLength + faces.byteLength;

/** How many voxels the span between two points covers along an axis. */
export const voxelsAlong = (low: number, high: number, axis: number): number =>
  ((coordinate(high, axis) + 15) >> 4) - (coordinate(low, axis) >> 4);

/** A quad, unpacked for code that need not be fast. */
export interface DecodedQuad extends Box {
  side: number;
  look: number;
  /** Returns the index of its face at a point on it. */
  faceAt(point: readonly number[]): number;
}

/** The result is in the level's coordinates. */
export function decodeQuad(
  { box, quads, scale = 1 }: Pick<PieceShape, 'box' | 'quads' | 'scale'>,
  quad: number,
): DecodedQuad {
  const [low, high, style, firstFace] = quads.subarray(Quad.WORDS * quad);
  const [min, max] = [low, high].map(
    (point) => box.min.map((corner, axis) => corner - 1 + coordinate(point, axis) / 16) as Box['min'],
  );
  const side = style & 7;
  const [u, v] = [uAxis(side >> 1), vAxis(side >> 1)];
  const steps = (point: readonly number[], axis: number): number =>
    Math.max(
      0,
      Math.min(
        Math.floor(point[axis] / scaleAlong(axis, scale)) - Math.floor(min[axis]),
        voxelsAlong(low, high, axis) - 1,
      ),
    );
  const faceAt = (point: readonly number[]): number =>
    firstFace + steps(point, u) + steps(point, v) * voxelsAlong(low, high, u);
  return { ...scaleBox({ min, max }, scale), side, look: style >> 3, faceAt };
}

/** The corners of a quad's two triangles, anticlockwise from its front, for each side and then for `MODEL_SIDE`. */
export const TRIANGLE_CORNERS = [false, true, true, false, false, true, true].map((isAnticlockwise) =>
  isAnticlockwise ? [0, 1, 2, 2, 1, 3] : [0, 2, 1, 1, 2, 3],
);
