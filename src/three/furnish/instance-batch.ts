import { BufferGeometry, InstancedBufferAttribute, InstancedMesh, type Material, type Object3D, Sphere } from 'three';
import { flagRange } from '../draw/upload.js';
import type { ModelPart } from './model.js';

export type BatchMesh = InstancedMesh<BufferGeometry, Material>;

/** Batches have room for a power of two of copies, so that they are seldom made anew. */
export const capacityOf = (count: number): number => 2 ** Math.ceil(Math.log2(Math.max(1, count)));

/** The copies of one model in one render pass. Each part takes one draw call. */
export class InstanceBatch {
  readonly matrices: Float32Array;
  /** What else differs between copies: a prop's light, or a particle's colour. */
  readonly extra: InstancedBufferAttribute;
  readonly meshes: BatchMesh[];
  /** Whether a renderer has drawn it, and so holds its shaders. */
  private drawn = false;
  private readonly matrixAttribute: InstancedBufferAttribute;

  /** `order`, between 0 and 1, fixes which of two coincident surfaces wins, whichever model arrived first. */
  constructor(parts: readonly ModelPart[], extra: InstancedBufferAttribute, order: number, drawList: Object3D) {
    this.matrices = new Float32Array(16 * extra.count);
    this.matrixAttribute = new InstancedBufferAttribute(this.matrices, 16);
    this.extra = extra;
    this.meshes = parts.map(({ geometry, material }) => {
      // The vertices are shared by every pass, and only the instance buffers are its own.
      const shared = new BufferGeometry().setIndex(geometry.index);
      shared.attributes = { ...geometry.attributes, [extra.name]: extra };
      const mesh = new InstancedMesh(shared, material, 0);
      mesh.instanceMatrix = this.matrixAttribute;
      mesh.frustumCulled = mesh.matrixAutoUpdate = false;
      mesh.layers = drawList.layers;
      shared.boundingSphere = mesh.boundingSphere = new Sphere();
      // Solid parts come before the voxels, whose shading they save. Blended ones come after the level's glass.
      mesh.renderOrder = order - 1;
      mesh.onAfterRender = mesh.onAfterShadow = () => {
        this.drawn = true;
        mesh.visible = mesh.count > 0;
      };
      drawList.add(mesh);
      return mesh;
    });
  }

  /** Draws the first `count` copies. A new batch is drawn once even with none, which compiles its shaders early. */
  show(count: number): void {
    for (const mesh of this.meshes) {
      mesh.count = count;
      mesh.visible = count > 0 || !this.drawn;
    }
    if (count === 0) return;
    flagRange(this.matrixAttribute, 0, 16 * count);
    flagRange(this.extra, 0, this.extra.itemSize * count);
  }

  /** Frees its buffers, the shared vertices too. `keeps` may claim a mesh, which then holds on to its shaders. */
  dispose(keeps?: (mesh: BatchMesh) => boolean): void {
    for (const mesh of this.meshes) {
      mesh.removeFromParent();
      mesh.geometry.dispose();
      if (!this.drawn || !keeps?.(mesh)) mesh.dispose();
    }
    this.matrixAttribute.dispose();
  }
}
