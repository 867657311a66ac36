import { CELL, type LeafTree } from '../leaves/leaf-tree.js';
import type { Box } from '../voxels/box.js';
import { CHUNK_BITS } from '../voxels/chunk-store.js';
import { type PieceShape, Quad, quadCount, scaleAlong } from './piece-mesh.js';
import { coordinate } from './points.js';

// A line of sight moves away from the eye on every axis at once. So of two things that a plane of the voxel grid
// separates, the one on the eye's side is never hidden by the other, and both orders here are made of such planes.

/** Where translucent faces are seen from, in the level's coordinates. A `View` is one. */
export interface Viewpoint {
  orthographic: boolean;
  eye: ArrayLike<number>;
  direction: ArrayLike<number>;
}

/** Far outside any level, where the eye of an orthographic view is taken to be. */
const FAR = 2 ** 30;

const eyeVoxel = ({ orthographic, eye, direction }: Viewpoint, axis: number, scale?: number): number =>
  orthographic
    ? direction[axis] > 0
      ? -FAR
      : FAR
    : Math.floor(Math.max(-FAR, Math.min(FAR, eye[axis] / scaleAlong(axis, scale))));

/**
 * Sorts pieces (a leaf ∩ a chunk) from far to near. It is a total order, so the place of two pieces never depends on
 * which others are drawn. Two pieces of coarse voxels must have the same `scale`.
 */
export function comparePieces({ nodes }: LeafTree, view: Viewpoint, a: Box, b: Box, scale?: number): number {
  for (let axis = 0; axis < 3; axis++) {
    const eye = eyeVoxel(view, axis, scale) >> CHUNK_BITS;
    const chunkA = a.min[axis] >> CHUNK_BITS;
    const chunkB = b.min[axis] >> CHUNK_BITS;
    if (chunkA !== chunkB) return Math.abs(chunkB - eye) - Math.abs(chunkA - eye) || chunkA - chunkB;
  }
  for (let node = 0; nodes[2 * node] !== CELL;) {
    const axis = nodes[2 * node] & 3;
    const plane = nodes[2 * node + 1];
    const low = a.min[axis] < plane;
    if (low !== b.min[axis] < plane) return low === eyeVoxel(view, axis) < plane ? 1 : -1;
    node = low ? node + 1 : nodes[2 * node] >> 2;
  }
  return 0;
}

/** A sort key ends in the index of a quad, which is less than this. */
const MAX_QUADS = 2 ** 28;

/** Keeps the translucent quads of one piece sorted from far to near. */
export class TranslucentOrder {
  private readonly sorted: Int32Array;
  /** Where the eye was at the last sort, with a byte for each axis. */
  private sortedFrom = -1;

  constructor(private readonly mesh: PieceShape) {
    this.sorted = new Int32Array(quadCount(mesh) - mesh.opaqueCount);
  }

  /** Returns the indices of the quads, which hold until the next call. It sorts only when the eye is in another voxel. */
  sortedFor(view: Viewpoint): Int32Array {
    const { sortAxes, box, scale } = this.mesh;
    let from = 0;
    for (const axis of sortAxes) {
      const voxel = Math.max(box.min[axis] - 1, Math.min(box.max[axis], eyeVoxel(view, axis, scale)));
      from = (from << 8) | (voxel - box.min[axis] + 1);
    }
    if (from !== this.sortedFrom) this.sort(from);
    return this.sorted;
  }

  private sort(from: number): void {
    const { quads, opaqueCount, sortAxes } = this.mesh;
    const keys = new Float64Array(this.sorted.length);
    for (let quad = opaqueCount; quad < opaqueCount + keys.length; quad++) {
      let nearness = 0;
      for (let order = 0; order < 3; order++) {
        const eye = 2 * ((from >> (16 - 8 * order)) & 255) + 1;
        nearness = (nearness << 8) | (255 - Math.abs(placeOf(quads, Quad.WORDS * quad, sortAxes[order]) - eye));
      }
      keys[quad - opaqueCount] = nearness * MAX_QUADS + quad;
    }
    keys.sort();
    for (let at = 0; at < keys.length; at++) this.sorted[at] = keys[at] % MAX_QUADS;
    this.sortedFrom = from;
  }
}

/** Returns where a quad starts, in half voxels: an even number between two voxels, and an odd one inside a voxel. */
function placeOf(quads: Int32Array, at: number, axis: number): number {
  const start = coordinate(quads[at + Quad.LOW], axis);
  const between = axis === (quads[at + Quad.STYLE] & 7) >> 1 && (start & 15) === 0;
  return 2 * (start >> 4) + (between ? 0 : 1);
}
