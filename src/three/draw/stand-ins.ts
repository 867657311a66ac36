import { BoxGeometry, DoubleSide, InstancedMesh, Matrix4, MeshBasicMaterial } from 'three';
import type { LeafTree } from '../../leaves/leaf-tree.js';
import { boxSize, growBox, intersectBox, isEmptyBox } from '../../voxels/box.js';
import type { Demand } from '../stream/demand.js';

const CAPACITY = 1024;

const matrix = new Matrix4();

/**
 * Solid boxes in a shadow pass, in the place of clusters that have yet to load. For those few frames there is too
 * much shade, where otherwise the sun would come through the roof.
 */
export class StandIns extends InstancedMesh<BoxGeometry, MeshBasicMaterial> {
  constructor(private readonly tree: LeafTree) {
    // Both sides, since a lamp may be inside a box.
    super(new BoxGeometry().translate(0.5, 0.5, 0.5), new MeshBasicMaterial({ shadowSide: DoubleSide }), CAPACITY);
    this.frustumCulled = false;
    this.castShadow = true;
  }

  cover(demand: Demand): void {
    const level = growBox(this.tree.inner, 1);
    const missing = demand.missingLeaves;
    this.count = 0;
    // From the end, where the outside leaves are: they hold the roof.
    for (let at = missing.length - 1; at >= 0 && this.count < CAPACITY; at--)
      for (const cluster of demand.missingIn(missing[at])) {
        const box = cluster.box && intersectBox(cluster.box, level);
        if (box && !isEmptyBox(box) && this.count < CAPACITY)
          this.setMatrixAt(this.count++, matrix.makeScale(...boxSize(box)).setPosition(...box.min));
      }
    this.instanceMatrix.needsUpdate = true;
  }

  override raycast(): void {}

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
    super.dispose();
  }
}
