import { MODEL_SIDE } from '../../mesh/block-models.js';
import { Cluster, type PieceShape, Quad, scaleAlong } from '../../mesh/piece-mesh.js';
import { coordinate } from '../../mesh/points.js';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';
import { grown } from '../../voxels/grown.js';

/** Within this many voxels of an eye, the quads of a visible cluster are also tested one by one. */
const NEAR = 48;

/** Chooses the opaque quads of a piece that a pass must draw. */
export class QuadCuller {
  /** The result of `cull`, ascending. */
  kept = new Int32Array(1024);
  /** For each side, in sixteenths within the piece: a quad faces an eye if its plane is on the near side of this. A model's always does. */
  private readonly limits = new Float64Array(MODEL_SIDE + 1).fill(-Infinity);
  private shape!: PieceShape;

  constructor(private readonly visible: VisibleLeaves) {}

  /** Returns how many quads it kept. `first` is what `VisibleLeaves.searchBox` gave for the shape's bounds. */
  cull(shape: PieceShape, first: number): number {
    const { clusters, quads, opaqueCount } = (this.shape = shape);
    const { mode } = this.visible;
    if (opaqueCount > this.kept.length) this.kept = grown(this.kept, opaqueCount);
    const { kept, limits } = this;
    this.findLimits();
    let count = 0;
    for (let cluster = 0, quad = 0; cluster < clusters.length; cluster += Cluster.WORDS) {
      const end = clusters[cluster + Cluster.END];
      const [low, high] = [clusters[cluster + Cluster.LOW], clusters[cluster + Cluster.HIGH]];
      const from = this.search(low, high, first);
      if (from < 0) quad = end;
      const testsEach = mode === 'full' && quad < end && this.isNear(low, high);
      for (; quad < end; quad++) {
        const at = Quad.WORDS * quad;
        const side = quads[at + Quad.STYLE] & 7;
        const plane = coordinate(quads[at + Quad.LOW], side >> 1);
        if (side & 1 ? plane > limits[side] : plane < limits[side]) continue;
        if (!testsEach || this.search(quads[at + Quad.LOW], quads[at + Quad.HIGH], from) >= 0) kept[count++] = quad;
      }
    }
    return count;
  }

  private findLimits(): void {
    const { views, mode } = this.visible;
    const { min } = this.shape.box;
    for (let axis = 0; axis < 3; axis++) {
      let [lowest, highest] = mode === 'off' ? [-Infinity, Infinity] : [Infinity, -Infinity];
      for (const { orthographic, eye, direction } of views) {
        const at = orthographic
          ? direction[axis] > 0
            ? -Infinity
            : Infinity
          : 16 * (eye[axis] / scaleAlong(axis, this.shape.scale) - min[axis] + 1);
        lowest = Math.min(lowest, at);
        highest = Math.max(highest, at);
      }
      this.limits[2 * axis] = lowest;
      this.limits[2 * axis + 1] = highest;
    }
  }

  private isNear(low: number, high: number): boolean {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++)
      squared += ((coordinate(low, axis) + coordinate(high, axis)) / 2 - this.limits[2 * axis]) ** 2;
    return squared < (16 * NEAR) ** 2;
  }

  /** Tests the whole-numbered box around two points, as `VisibleSet.searchBox` does. */
  private search(low: number, high: number, from: number): number {
    const [x, y, z] = this.shape.box.min;
    const { scale = 1 } = this.shape;
    return this.visible.searchBox(
      scale * (x - 1 + (coordinate(low, 0) >> 4)),
      y - 1 + (coordinate(low, 1) >> 4),
      scale * (z - 1 + (coordinate(low, 2) >> 4)),
      scale * (x - 1 + ((coordinate(high, 0) + 15) >> 4)),
      y - 1 + ((coordinate(high, 1) + 15) >> 4),
      scale * (z - 1 + ((coordinate(high, 2) + 15) >> 4)),
      from,
    );
  }
}
