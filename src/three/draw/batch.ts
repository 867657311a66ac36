import { Box3, BufferAttribute, BufferGeometry, Mesh, Sphere } from 'three';
import type { ListedQuad } from '../../mesh/block-models.js';
import { texelCount } from '../../mesh/face-texels.js';
import { Quad, TRIANGLE_CORNERS, quadCount } from '../../mesh/piece-mesh.js';
import { Scratch } from '../../mesh/scratch.js';
import type { FaceCache } from './face-cache.js';
import type { Piece } from './mesh-store.js';
import { QuadVertices } from './quad-vertices.js';
import { flagRange } from './upload.js';

/** New buffers have room for this multiple of what the pass needs at that moment. */
const HEADROOM = 2;

/** They are kept for as long as they have this share of that room. */
const ENOUGH = 0.8;

/** This is in quads. */
const MIN_CAPACITY = 64;

/** The slot in the vertex buffer of each quad of a piece, or -1. It holds while `restarts` is that of the batch. */
interface Slots {
  ofQuad: Int32Array;
  restarts: number;
}

/**
 * One draw call: the opaque or the translucent quads that one pass sees. Its vertex buffer and its range of the atlas are
 * caches. A quad is appended to both when it is first drawn, so that a frame writes little but indices, and when either
 * is full both start again.
 */
export class Batch extends Mesh {
  /** The number of quads drawn. */
  length = 0;
  private vertices: QuadVertices | undefined;
  private index = new BufferAttribute(new Uint32Array(0), 1);
  private readonly slots = new WeakMap<Piece, Slots>();
  private restarts = 0;
  /** How many slots are in use. */
  private used = 0;
  /** What has been pushed since the last `commit`. `pushed` has for each piece a count, and then that many quads. */
  private readonly pieces: Piece[] = [];
  private readonly pushed = new Scratch();

  /** A batch that only casts shadows needs no `faces`. */
  constructor(
    private readonly faces?: FaceCache,
    private readonly modelQuads?: readonly ListedQuad[],
  ) {
    super();
    this.frustumCulled = this.matrixAutoUpdate = this.visible = false;
    // Renderers sort by the sphere, and would otherwise measure it from the vertices.
    this.geometry.boundingBox = new Box3();
    this.geometry.boundingSphere = new Sphere(undefined, 1);
  }

  /** The size of its vertices and indices on the GPU. */
  get bytes(): number {
    return (this.vertices?.bytes ?? 0) + this.index.array.byteLength;
  }

  /** Notes that the first `count` of a list of quads are to be drawn. */
  push(piece: Piece, list: Int32Array, count: number): void {
    if (count === 0) return;
    const { pushed } = this;
    const values = pushed.reserve(1 + count);
    values[pushed.length++] = count;
    for (let item = 0; item < count; item++) values[pushed.length + item] = list[item];
    pushed.length += count;
    this.pieces.push(piece);
  }

  /** Draws what has been pushed, and nothing else. Buffers shrink once they are far larger than all that is resident. */
  commit(residentQuads: number): void {
    const isOversized = this.capacity > 2 * HEADROOM * residentQuads + MIN_CAPACITY;
    this.length = this.pushed.length - this.pieces.length;
    if (isOversized || !this.write()) {
      this.restart(Math.min(HEADROOM, (1.125 * residentQuads) / this.length || 1), isOversized);
      this.write();
    }
    this.pushed.length = this.pieces.length = 0;
    this.visible = this.length > 0;
    this.index.clearUpdateRanges();
    if (this.visible) flagRange(this.index, 0, 6 * this.length);
    this.geometry.setDrawRange(0, 6 * this.length);
  }

  /** Draws nothing, and gives its texels back. */
  empty(residentQuads: number): void {
    this.forget(0);
    this.commit(residentQuads);
  }

  /** Rays are cast by the world, at all its meshes, and not only at those that a pass has drawn. */
  override raycast(): void {}

  override dispose(): void {
    this.forget(0);
    this.geometry.dispose();
    super.dispose();
  }

  private get capacity(): number {
    return this.vertices?.capacity ?? 0;
  }

  /** Writes the indices of the pushed quads, and caches those that are new. Returns false if they do not fit. */
  private write(): boolean {
    const { values } = this.pushed;
    const indices = this.index.array as Uint32Array;
    const usedBefore = this.used;
    let [item, to] = [0, 0];
    for (const piece of this.pieces) {
      const slots = this.slotsOf(piece);
      for (const end = item + 1 + values[item++]; item < end; item++, to += 6) {
        const quad = values[item];
        if (slots[quad] < 0 && (slots[quad] = this.cache(piece, Quad.WORDS * quad)) < 0) return false;
        const vertex = 4 * slots[quad];
        const second = TRIANGLE_CORNERS[piece.mesh.quads[Quad.WORDS * quad + Quad.STYLE] & 7][1];
        indices[to] = vertex;
        indices[to + 1] = indices[to + 4] = vertex + second;
        indices[to + 2] = indices[to + 3] = vertex + 3 - second;
        indices[to + 5] = vertex + 3;
      }
    }
    if (this.used > usedBefore) this.vertices?.flag(usedBefore, this.used);
    this.faces?.flag();
    return true;
  }

  private slotsOf(piece: Piece): Int32Array {
    let slots = this.slots.get(piece);
    if (!slots) this.slots.set(piece, (slots = { ofQuad: new Int32Array(quadCount(piece.mesh)), restarts: -1 }));
    if (slots.restarts !== this.restarts) slots.ofQuad.fill(-1);
    slots.restarts = this.restarts;
    return slots.ofQuad;
  }

  /** Appends the quad at an offset in a piece's `quads`. Returns its slot, or -1 if there is no room. */
  private cache({ mesh, pinnedSides }: Piece, at: number): number {
    const { vertices, faces } = this;
    if (!vertices || this.used === vertices.capacity) return -1;
    if (faces && faces.used + texelCount(mesh.quads, at) > faces.capacity) return -1;
    vertices.write(this.used, mesh, at, faces?.add(mesh, at) ?? 0, pinnedSides);
    return this.used++;
  }

  /** Empties the caches. Each is replaced if it is too small for the pushed quads, with some headroom. */
  private restart(headroom: number, mustResize: boolean): void {
    const capacityFor = (needed: number, present: number): number =>
      mustResize || present < Math.max(1, ENOUGH * headroom) * needed ? Math.ceil(headroom * needed) : present;
    this.forget(this.faces ? capacityFor(this.pushedTexels(), this.faces.capacity) : 0);
    const capacity = Math.max(MIN_CAPACITY, capacityFor(this.length, this.capacity));
    if (capacity === this.capacity) return;
    const { boundingBox, boundingSphere } = this.geometry;
    this.geometry.dispose();
    this.index = new BufferAttribute(new Uint32Array(6 * capacity), 1);
    this.geometry = Object.assign(new BufferGeometry().setIndex(this.index), { boundingBox, boundingSphere });
    this.vertices = new QuadVertices(this.geometry, capacity, this.modelQuads);
  }

  private forget(texelCapacity: number): void {
    this.restarts++;
    this.used = 0;
    this.faces?.reset(texelCapacity);
  }

  private pushedTexels(): number {
    const { values } = this.pushed;
    let [item, count] = [0, 0];
    for (const { mesh } of this.pieces)
      for (const end = item + 1 + values[item++]; item < end; item++)
        count += texelCount(mesh.quads, Quad.WORDS * values[item]);
    return count;
  }
}
