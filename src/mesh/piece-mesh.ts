import { type Box, scaleBox } from '../voxels/box.js';
import { coordinate, uAxis, vAxis } from './points.js';

/** The words of a quad: a rectangle of merged faces. */
export const Quad = {
  /** The points at its low and high corners. */
  LOW: 0,
  HIGH: 1,
  /** `look << 3 | side`. A quad of a block model has `MODEL_SIDE`, and its points are the corners of its voxel. */
  STYLE: 2,
  /** The offset in `faces` of its corners and materials. */
  FACES: 3,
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

// All that varies within a quad is in its mesh's `faces`: a word for each corner of its faces, and then the material of
// each face, two to a word. Both are in rows along u. A corner's light is in thirds of a level:
//
//   occluders around it:2 sky:6 | 0:2 green:6 | 0:2 red:6 | 0:1 EVEN:1 blue:6
export const Corner = {
  LIGHT: 0x3f3f3f3f,
  OCCLUDERS: 3 << 30,
  /** Set where light is not blended. The corner then has the light of the whole face that starts at it. */
  EVEN: 1 << 6,
} as const;

/** The number of corners in a quad that has this many faces along u and v. Its materials follow that many words. */
export const cornerCount = (width: number, height: number): number => Math.imul(width + 1, height + 1);

/** The length of such a quad in `faces`. */
export const faceWords = (width: number, height: number): number =>
  (cornerCount(width, height) + ((Math.imul(width, height) + 1) >> 1)) | 0;

/** Reads the material of one face of a quad. `materials` is the offset at which the quad's corners end. */
export const materialAt = (faces: Int32Array, materials: number, face: number): number =>
  (faces[materials + (face >> 1)] >>> (face << 4)) & 0xffff;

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
  faces: Int32Array<ArrayBuffer>;
}

/** A mesh without its light and materials. */
export type PieceShape = Omit<PieceMesh, 'faces'>;

export const scaleAlong = (axis: number, scale = 1): number => (axis === 1 ? 1 : scale);

export const quadCount = ({ quads }: Pick<PieceShape, 'quads'>): number => quads.length / Quad.WORDS;

/** The memory that a mesh takes while it is resident. */
export const meshBytes = ({ quads, clusters, faces }: PieceMesh): number =>
  quads.byteLength + clusters.byteLength + faces.byteLength;

/** How many voxels the span between two points covers along an axis. */
export const voxelsAlong = (low: number, high: number, axis: number): number =>
  ((coordinate(high, axis) + 15) >> 4) - (coordinate(low, axis) >> 4);

/** How many faces the quad at an offset in `quads` has along u. */
export const widthOf = (quads: Int32Array, at: number): number =>
  voxelsAlong(quads[at + Quad.LOW], quads[at + Quad.HIGH], uAxis((quads[at + Quad.STYLE] & 7) >> 1));

/** How many it has along v. */
export const heightOf = (quads: Int32Array, at: number): number =>
  voxelsAlong(quads[at + Quad.LOW], quads[at + Quad.HIGH], vAxis((quads[at + Quad.STYLE] & 7) >> 1));

/** A quad, unpacked for code that need not be fast. */
export interface DecodedQuad extends Box {
  side: number;
  look: number;
  /** Returns its face at a point on it. The corners are numbered along u first. */
  faceAt(point: readonly number[]): { material: number; corners: number[] };
}

/** The result is in the level's coordinates. */
export function decodeQuad({ box, quads, faces, scale = 1 }: PieceMesh, quad: number): DecodedQuad {
  const [low, high, style, first] = quads.subarray(Quad.WORDS * quad);
  const [min, max] = [low, high].map(
    (point) => box.min.map((corner, axis) => corner - 1 + coordinate(point, axis) / 16) as Box['min'],
  );
  const side = style & 7;
  const faceAt: DecodedQuad['faceAt'] = (point) => {
    const [width, height] = [widthOf(quads, Quad.WORDS * quad), heightOf(quads, Quad.WORDS * quad)];
    const steps = (axis: number, count: number): number =>
      Math.max(0, Math.min(Math.floor(point[axis] / scaleAlong(axis, scale)) - Math.floor(min[axis]), count - 1));
    const [i, j] = [steps(uAxis(side >> 1), width), steps(vAxis(side >> 1), height)];
    return {
      material: materialAt(faces, first + cornerCount(width, height), i + j * width),
      corners: [0, 1, width + 1, width + 2].map((offset) => faces[first + i + j * (width + 1) + offset]),
    };
  };
  return { ...scaleBox({ min, max }, scale), side, look: style >> 3, faceAt };
}

/** The corners of a quad's two triangles, anticlockwise from its front, for each side and then for `MODEL_SIDE`. */
export const TRIANGLE_CORNERS = [false, true, true, false, false, true, true].map((isAnticlockwise) =>
  isAnticlockwise ? [0, 1, 2, 2, 1, 3] : [0, 2, 1, 1, 2, 3],
);
