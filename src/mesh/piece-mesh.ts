import type { Box } from '../voxels/box.js';

export type Indices = Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;

/** The place in `PieceMesh.ranges` where translucent faces start. */
export const TRANSLUCENT_RANGE = 6;

/** The triangles of one piece. Plain data: each array has a buffer of its own, ready to be transferred. */
export interface PieceMesh {
  /** `VERTEX_WORDS` a vertex, relative to `regionOrigin`. */
  vertices: Uint32Array<ArrayBuffer>;
  /** Counting from this piece's first vertex. */
  indices: Indices;
  /** 8 offsets into `indices`: opaque and cut-out faces of sides 0 to 5, then translucent faces, then the end. */
  ranges: Uint32Array<ArrayBuffer>;
  /** Around the open voxels that own a face, so it holds every vertex and is never flat. */
  bounds: Box;
  /** What `TranslucentFaces` sorts by. Absent where nothing is translucent. */
  sorting?: {
    /** The axes, from the one that decides first. */
    axes: number[];
    /** For each translucent triangle, a byte for each of `axes`: its place in half voxels from `bounds.min`. */
    places: Uint8Array<ArrayBuffer>;
  };
}
