import { CELL, type LeafTree } from '../leaves/leaf-tree.js';
import type { Box } from '../voxels/box.js';
import { CHUNK_BITS } from '../voxels/chunk-store.js';
import { type Indices, type PieceMesh, TRANSLUCENT_RANGE } from './piece-mesh.js';

// A line of sight moves away from the eye on every axis at once. So of two things that a plane of the voxel grid
// separates, the one on the eye's side is never hidden by the other, and both orders here are made of such planes.

/** In the level's coordinates. A `View` is one. */
export interface Viewpoint {
  orthographic: boolean;
  eye: ArrayLike<number>;
  direction: ArrayLike<number>;
}

/** Far outside any level, where the eye of an orthographic view is taken to be. */
const FAR = 2 ** 30;

const eyeVoxel = ({ orthographic, eye, direction }: Viewpoint, axis: number): number =>
  orthographic ? (direction[axis] > 0 ? -FAR : FAR) : Math.floor(Math.max(-FAR, Math.min(FAR, eye[axis])));

/**
 * Sorts pieces (a leaf ∩ a chunk) from far to near. It is a total order, so the place of two pieces never depends on
 * which others are drawn.
 */
export function comparePieces({ nodes }: LeafTree, view: Viewpoint, a: Box, b: Box): number {
  for (let axis = 0; axis < 3; axis++) {
    const eye = eyeVoxel(view, axis) >> CHUNK_BITS;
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

/** Room in a sort key for the number of a triangle. */
const TRIANGLES = 2 ** 28;

/** The translucent triangles of one piece, from far to near. */
export class TranslucentFaces {
  private readonly mesh: PieceMesh;
  private readonly sorted: Indices;
  /** Where the eye was at the last sort, a byte an axis. */
  private sortedFrom = -1;

  constructor(mesh: PieceMesh) {
    this.mesh = mesh;
    this.sorted = mesh.indices.slice(mesh.ranges[TRANSLUCENT_RANGE]);
  }

  /** Indices into the piece's vertices, good until the next call. Sorts only when the eye is in another voxel. */
  sortedFor(view: Viewpoint): Indices {
    const { sorting, bounds } = this.mesh;
    if (!sorting) return this.sorted;
    let from = 0;
    for (const axis of sorting.axes) {
      const voxel = Math.max(bounds.min[axis] - 1, Math.min(bounds.max[axis], eyeVoxel(view, axis)));
      from = (from << 8) | (voxel - bounds.min[axis] + 1);
    }
    if (from !== this.sortedFrom) this.sort(sorting.places, from);
    return this.sorted;
  }

  private sort(places: Uint8Array, from: number): void {
    const { indices, ranges } = this.mesh;
    const keys = new Float64Array(places.length / 3);
    for (let triangle = 0; triangle < keys.length; triangle++) {
      let nearness = 0;
      for (let order = 0; order < 3; order++) {
        const eye = 2 * ((from >> (16 - 8 * order)) & 255) - 1;
        nearness = (nearness << 8) | (255 - Math.abs(places[3 * triangle + order] - eye));
      }
      keys[triangle] = nearness * TRIANGLES + triangle;
    }
    keys.sort();
    for (let at = 0; at < keys.length; at++) {
      const first = ranges[TRANSLUCENT_RANGE] + 3 * (keys[at] % TRIANGLES);
      for (let corner = 0; corner < 3; corner++) this.sorted[3 * at + corner] = indices[first + corner];
    }
    this.sortedFrom = from;
  }
}
