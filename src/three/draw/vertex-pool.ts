import { BufferGeometry, type InterleavedBuffer, Vector3 } from 'three';
import { VERTEX_WORDS } from '../../mesh/vertex-format.js';
import { SHAPE_UNITS } from '../../voxels/materials.js';
import type { Vec3 } from '../../voxels/box.js';
import { VERTEX_STRIDE, attachVoxelAttributes } from '../material/attributes.js';
import type { FaceKind } from '../material/voxel-materials.js';
import { RangeAllocator } from './range-allocator.js';
import { capacityFor, flagRange } from './upload.js';

/** One buffer for the vertices of many pieces in a region. It keeps its copy, so a lost context recovers. */
export class VertexPool {
  readonly origin: Vector3;
  /** Holds the attributes that every pass shares. Replaced when the pool grows. */
  layout!: BufferGeometry;
  private buffer!: InterleavedBuffer;
  private words = new Uint32Array(0);
  private readonly ranges = new RangeAllocator();

  /** `capacity` is in vertices. */
  constructor(
    origin: Vec3,
    public capacity: number,
    readonly kind: FaceKind = 'opaque',
  ) {
    this.origin = new Vector3(...origin);
    this.resize();
  }

  /** Whether it would take this many more vertices without growing. */
  fits(count: number): boolean {
    return this.ranges.fits(count, this.capacity);
  }

  /** Returns the index of the first vertex. */
  add(vertices: Uint32Array): number {
    const count = vertices.length / VERTEX_WORDS;
    const first = this.ranges.allocate(count);
    if (this.ranges.end > this.capacity) this.resize();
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

  private resize(): void {
    this.capacity = capacityFor(this.ranges.end, this.capacity);
    const words = new Uint32Array(this.capacity * VERTEX_WORDS);
    words.set(this.words);
    this.words = words;
    this.layout = new BufferGeometry();
    this.buffer = attachVoxelAttributes(this.layout, words.buffer);
  }
}
