import { BufferGeometry, type InterleavedBuffer, Vector3 } from 'three';
import { VERTEX_WORDS } from '../../mesh/vertex-format.js';
import { SHAPE_UNITS } from '../../voxels/materials.js';
import type { Vec3 } from '../../voxels/box.js';
import { VERTEX_STRIDE, attachVoxelAttributes } from '../material/attributes.js';
import { RangeAllocator } from './range-allocator.js';
import { capacityFor, flagRange } from './upload.js';

const FIRST_CAPACITY = 2 ** 17;

/** One buffer for the vertices of every resident piece in a region. It keeps its copy, so a lost context recovers. */
export class VertexPool {
  readonly origin: Vector3;
  /** Holds the attributes that every pass shares. Replaced when the pool grows. */
  layout!: BufferGeometry;
  private buffer!: InterleavedBuffer;
  private words = new Uint32Array(0);
  private readonly ranges = new RangeAllocator();

  constructor(origin: Vec3) {
    this.origin = new Vector3(...origin);
    this.resize(FIRST_CAPACITY);
  }

  /** Returns the index of the first vertex. */
  add(vertices: Uint32Array): number {
    const count = vertices.length / VERTEX_WORDS;
    const first = this.ranges.allocate(count);
    if (this.ranges.end * VERTEX_WORDS > this.words.length) this.resize(capacityFor(this.ranges.end, FIRST_CAPACITY));
    this.words.set(vertices, first * VERTEX_WORDS);
    flagRange(this.buffer, first * VERTEX_STRIDE, count * VERTEX_STRIDE);
    return first;
  }

  remove(first: number, count: number): void {
    this.ranges.free(first, count);
  }

  /** Where a vertex is, in the level's coordinates. */
  position(vertex: number, into: Vector3): Vector3 {
    return into
      .fromArray(this.buffer.array, vertex * VERTEX_STRIDE)
      .divideScalar(SHAPE_UNITS)
      .add(this.origin);
  }

  material(vertex: number): number {
    return this.buffer.array[vertex * VERTEX_STRIDE + 3];
  }

  private resize(capacity: number): void {
    const words = new Uint32Array(capacity * VERTEX_WORDS);
    words.set(this.words);
    this.words = words;
    this.layout = new BufferGeometry();
    this.buffer = attachVoxelAttributes(this.layout, words.buffer);
  }
}
