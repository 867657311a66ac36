import { Box3, BufferAttribute, BufferGeometry, Mesh, Sphere } from 'three';
import type { ListedQuad } from '../../mesh/block-models.js';
import { Quad, TRIANGLE_CORNERS, quadCount } from '../../mesh/piece-mesh.js';
import type { FaceKind } from '../material/voxel-materials.js';
import type { Piece } from './mesh-store.js';
import { QuadVertices } from './quad-vertices.js';
import { flagRange } from './upload.js';

/** Capacities are in quads. New buffers have room for this multiple of what the pass needs at that moment. */
const HEADROOM = 2;
const MIN_CAPACITY = 256;

/**
 * One draw call: the opaque or the translucent quads that one pass sees. Its vertex buffer is a cache. A piece's
 * vertices are appended when it is first drawn, so that a frame writes little but indices, and a full cache starts again.
 */
export class Batch extends Mesh {
  /** The number of quads drawn. */
  length = 0;
  private vertices: QuadVertices | undefined;
  private index = new BufferAttribute(new Uint32Array(0), 1);
  /** For each cached piece, this gives the slot that its quad 0 has, or would have. */
  private slots = new WeakMap<Piece, number>();
  /** How many slots are in use, and how many of them have been flagged for upload. */
  private used = 0;
  private flagged = 0;

  constructor(
    readonly kind: FaceKind,
    private readonly modelQuads?: readonly ListedQuad[],
  ) {
    super();
    this.frustumCulled = this.matrixAutoUpdate = this.visible = false;
    // Renderers sort by the sphere, and would otherwise measure it from the vertices.
    this.geometry.boundingBox = new Box3();
    this.geometry.boundingSphere = new Sphere(undefined, 1);
  }

  /** The size of its buffers on the GPU. */
  get bytes(): number {
    return (this.vertices?.bytes ?? 0) + this.index.array.byteLength;
  }

  /** Empties the batch, and makes room for these pieces. Buffers shrink once they are far larger than all that is resident. */
  begin(pieces: readonly Piece[], residentQuads: number): void {
    const capacity = this.vertices?.capacity ?? 0;
    let [needed, uncached] = [0, 0];
    for (const piece of pieces) {
      const count = this.endOf(piece) - this.startOf(piece);
      needed += count;
      if (!this.slots.has(piece)) uncached += count;
    }
    this.length = 0;
    const isOversized = capacity > 2 * HEADROOM * residentQuads + MIN_CAPACITY;
    if (this.used + uncached <= capacity && !isOversized) return;
    this.slots = new WeakMap();
    this.used = this.flagged = 0;
    const wanted = Math.max(MIN_CAPACITY, Math.ceil(Math.min(HEADROOM * needed, 1.125 * residentQuads)));
    if (isOversized || wanted > capacity) this.resize(wanted);
  }

  /** Draws the first `count` of a list of quads. The piece must have been given to `begin`. */
  push(piece: Piece, list: Int32Array, count: number): void {
    if (count === 0) return;
    const slot = this.slots.get(piece) ?? this.cache(piece);
    const { quads } = piece.shape;
    const indices = this.index.array as Uint32Array;
    for (let item = 0, at = 6 * this.length; item < count; item++, at += 6) {
      const vertex = 4 * (slot + list[item]);
      const second = TRIANGLE_CORNERS[quads[Quad.WORDS * list[item] + Quad.STYLE] & 7][1];
      indices[at] = vertex;
      indices[at + 1] = indices[at + 4] = vertex + second;
      indices[at + 2] = indices[at + 3] = vertex + 3 - second;
      indices[at + 5] = vertex + 3;
    }
    this.length += count;
  }

  end(): void {
    if (this.used > this.flagged) this.vertices?.flag(this.flagged, this.used);
    this.flagged = this.used;
    this.visible = this.length > 0;
    this.index.clearUpdateRanges();
    if (this.visible) flagRange(this.index, 0, 6 * this.length);
    this.geometry.setDrawRange(0, 6 * this.length);
  }

  /** Rays are cast by the world, at all its meshes, and not only at those that a pass has drawn. */
  override raycast(): void {}

  override dispose(): void {
    this.geometry.dispose();
    super.dispose();
  }

  private startOf({ shape }: Piece): number {
    return this.kind === 'opaque' ? 0 : shape.opaqueCount;
  }

  private endOf({ shape }: Piece): number {
    return this.kind === 'opaque' ? shape.opaqueCount : quadCount(shape);
  }

  private cache(piece: Piece): number {
    const [start, end] = [this.startOf(piece), this.endOf(piece)];
    const slot = this.used - start;
    this.vertices?.write(this.used, piece, start, end);
    this.slots.set(piece, slot);
    this.used += end - start;
    return slot;
  }

  private resize(capacity: number): void {
    const { boundingBox, boundingSphere } = this.geometry;
    this.geometry.dispose();
    this.index = new BufferAttribute(new Uint32Array(6 * capacity), 1);
    this.geometry = Object.assign(new BufferGeometry().setIndex(this.index), { boundingBox, boundingSphere });
    this.vertices = new QuadVertices(this.geometry, capacity, this.modelQuads);
  }
}
