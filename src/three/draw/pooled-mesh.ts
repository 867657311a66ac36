import { TranslucentFaces, type Viewpoint } from '../../mesh/translucent-order.js';
import { VERTEX_WORDS } from '../../mesh/vertex-format.js';
import type { Part } from '../../stream/split-mesh.js';
import type { Box } from '../../voxels/box.js';
import { SIDES } from '../../voxels/materials.js';
import type { VertexPool } from './vertex-pool.js';

const NO_VERTICES = new Uint32Array(0);

/** A part of one piece, with its vertices in a pool and its indices ready to be copied into a batch. */
export class PooledMesh {
  /** The box around the voxels that own its faces. */
  readonly bounds: Box;
  readonly indices: Uint32Array;
  /** For an opaque mesh, these are the parts of `indices` that hold the faces of each side. */
  readonly sides: Uint32Array[];
  readonly bytes: number;
  private readonly first: number;
  private readonly vertexCount: number;
  private readonly order: TranslucentFaces | undefined;
  private sorted: Uint32Array;

  /** `box` is the whole piece. This takes over the mesh's index array, and changes it. */
  constructor(
    mesh: Part,
    readonly box: Box,
    readonly pool: VertexPool,
  ) {
    this.bounds = mesh.bounds;
    this.first = pool.add(mesh.vertices);
    this.vertexCount = mesh.vertices.length / VERTEX_WORDS;
    this.indices = mesh.indices;
    shift(mesh.indices, this.first);
    this.sides = SIDES.map((_, side) => this.indices.subarray(mesh.ranges[side], mesh.ranges[side + 1]));
    this.sorted = this.indices;
    this.order = mesh.sorting && new TranslucentFaces({ ...mesh, vertices: NO_VERTICES });
    this.bytes = mesh.vertices.byteLength + this.indices.byteLength;
  }

  /** Returns translucent faces from far to near. It is the same array as last time unless their order has changed. */
  sortedFor(view: Viewpoint): Uint32Array {
    const { sorted } = this;
    const order = this.order?.sortedFor(view);
    if (!order) return sorted;
    let same = 0;
    while (same < order.length && sorted[same] === order[same]) same++;
    if (same < order.length) this.sorted = new Uint32Array(order);
    return this.sorted;
  }

  free(): void {
    this.pool.remove(this.first, this.vertexCount);
  }
}

function shift(indices: Uint32Array, by: number): void {
  for (let at = 0; at < indices.length; at++) indices[at] += by;
}
