import { BoxGeometry, DoubleSide, InstancedMesh, Matrix4, MeshBasicMaterial } from 'three';
import type { Demand } from '../../stream/demand.js';
import { boxSize, growBox, intersectBox, isEmptyBox } from '../../voxels/box.js';

const CAPACITY = 1024;

const matrix = new Matrix4();

/**
 * Solid boxes in a shadow pass, in the place of cells that have yet to load. For those few frames there is too
 * much shade, where otherwise the sun would come through the roof.
 */
export class ShadowProxies extends InstancedMesh<BoxGeometry, MeshBasicMaterial> {
  constructor() {
    // Both sides cast shadows, since a lamp may be inside a box.
    super(new BoxGeometry().translate(0.5, 0.5, 0.5), new MeshBasicMaterial({ shadowSide: DoubleSide }), CAPACITY);
    this.frustumCulled = false;
    this.castShadow = true;
  }

  cover(demand: Demand): void {
    const level = growBox(demand.visible.tree.inner, 1);
    const missing = demand.missingLeaves;
    this.count = 0;
    // The outside leaves are last in the list and hold the roof, so they are covered first.
    for (let at = missing.length - 1; at >= 0 && this.count < CAPACITY; at--)
      for (const cell of demand.missingIn(missing[at])) {
        const box = cell.box && intersectBox(cell.box, level);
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
