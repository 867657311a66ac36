import { Box3, BufferAttribute, BufferGeometry, Mesh, Sphere } from 'three';
import { VERTEX_SCALE } from '../../mesh/vertex-format.js';
import { capacityFor, flagRange } from './upload.js';
import type { VertexPool } from './vertex-pool.js';

const FIRST_CAPACITY = 2 ** 12;

/** One draw call: index ranges of many pieces, copied into one buffer over a pool's vertices. */
export class Batch extends Mesh {
  /** The number of indices drawn. */
  length = 0;
  private layout?: BufferGeometry;
  private index = new BufferAttribute(new Uint32Array(0), 1);
  private readonly ranges: Uint32Array[] = [];
  private added = 0;
  /** The first `kept` ranges, with `keptLength` indices in all, are the same as last time and need no upload. */
  private kept = 0;
  private keptLength = 0;

  constructor(readonly pool: VertexPool) {
    super();
    this.frustumCulled = false;
    this.position.copy(pool.origin);
    this.scale.setScalar(VERTEX_SCALE);
    this.updateMatrix();
    this.matrixAutoUpdate = false;
  }

  begin(): void {
    this.added = this.length = this.kept = this.keptLength = 0;
  }

  /** A range that is the same array as last time must hold the same indices. */
  push(range: Uint32Array): void {
    if (range.length === 0) return;
    this.length += range.length;
    if (this.kept === this.added && this.ranges[this.added] === range) {
      this.kept++;
      this.keptLength = this.length;
    }
    this.ranges[this.added++] = range;
  }

  end(): void {
    this.ranges.length = this.added;
    this.visible = this.length > 0;
    if (this.length > this.index.count || this.layout !== this.pool.layout) this.renewGeometry();
    const indices = this.index.array;
    for (let range = this.kept, at = this.keptLength; range < this.added; at += this.ranges[range++].length)
      indices.set(this.ranges[range], at);
    if (this.length > this.keptLength) flagRange(this.index, this.keptLength, this.length - this.keptLength);
    this.geometry.setDrawRange(0, this.length);
  }

  /** Rays are cast by the world, at all its meshes, and not only at those that a pass has drawn. */
  override raycast(): void {}

  override dispose(): void {
    this.geometry.dispose();
    super.dispose();
  }

  private renewGeometry(): void {
    // Disposing of a geometry frees its vertex buffer too, which other passes still use unless the pool has grown.
    if (this.layout === this.pool.layout) this.geometry.attributes = {};
    this.geometry.dispose();
    this.layout = this.pool.layout;
    const capacity = Math.max(this.index.count, capacityFor(this.length, FIRST_CAPACITY));
    this.index = new BufferAttribute(new Uint32Array(capacity), 1);
    this.geometry = new BufferGeometry().setIndex(this.index);
    this.geometry.attributes = { ...this.layout.attributes };
    // Left unset, these would be measured over the whole pool. Renderers sort by the sphere.
    this.geometry.boundingBox = new Box3();
    this.geometry.boundingSphere = new Sphere(undefined, Math.sqrt(3));
    this.kept = this.keptLength = 0;
  }
}
