import {
  type BatchedMesh,
  Box3,
  type BufferAttribute,
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  type InstancedMesh,
  Matrix4,
  type Mesh,
  Vector3,
} from 'three';
import type { Level } from '../../level/level.js';
import { createStandIn, disposeStandIn, filterBatch, returnCopy, shareBuffers, takeCopy } from '../adapter/stand-in.js';
import { hasCustomShader } from './lit-materials.js';
import type { BoxTests, Drawable, MovingBoxes } from './moving-boxes.js';
import { writeLightAt } from './object-light.js';

const matrix = new Matrix4();
const box = new Box3();
const centre = new Vector3();

export const isInstanced = (mesh: object): mesh is InstancedMesh => 'isInstancedMesh' in mesh;
export const isBatched = (mesh: object): mesh is BatchedMesh => 'isBatchedMesh' in mesh;

/** Culls and lights the instances of one mesh, through a stand-in for each pass. A plain mesh has one instance. */
export class Instances {
  private readonly standIns = new Map<object, { mesh: Mesh; source: BufferGeometry }>();
  private readonly slot: number;
  /** The numbers of the instances that the current pass draws. */
  private readonly kept: number[] = [];
  /** The attributes that were made for stand-ins. Any other belongs to the game. */
  private readonly gathered = new WeakSet<object>();

  /** `lightFrom` is given for a mesh that takes the light of the voxels around it. */
  constructor(
    readonly mesh: Mesh,
    private readonly boxes: MovingBoxes,
    readonly lightFrom: Level | undefined,
  ) {
    this.slot = boxes.add();
  }

  /** Returns what a pass is to draw, if anything. Without `visible`, it has every instance. */
  standInFor(pass: object, visible: BoxTests | undefined): Mesh | undefined {
    const { mesh, kept } = this;
    const standIn = this.standInOf(isInstanced(mesh) || isBatched(mesh) ? pass : this);
    const isKept = (instance: number): boolean => !visible || this.isSeen(instance, visible);
    if (isBatched(mesh)) return filterBatch(mesh, standIn as BatchedMesh, isKept) ? standIn : undefined;
    kept.length = 0;
    for (let instance = 0; instance < this.count; instance++) if (isKept(instance)) kept.push(instance);
    if (kept.length === 0) return undefined;
    this.fill(standIn);
    return standIn;
  }

  isSeen(instance: number, visible: BoxTests): boolean {
    return this.boxes.isSeen(this.slot, this.place(instance).elements, visible);
  }

  /** Yields the centre of each instance, in the level's coordinates. The vector is reused. */
  *centres(): Generator<Vector3> {
    for (let instance = 0; instance < this.count; instance++) yield this.centreOf(instance);
  }

  dispose(): void {
    for (const pass of this.standIns.keys()) this.drop(pass);
    this.boxes.remove(this.slot);
  }

  private get count(): number {
    return isInstanced(this.mesh) ? this.mesh.count : 1;
  }

  /** Gives the slot the box of an instance, and returns the instance's matrix in the scene. */
  private place(instance: number): Matrix4 {
    const { mesh, boxes, slot } = this;
    if (isBatched(mesh)) boxes.setBox(slot, mesh.getBoundingBoxAt(mesh.getGeometryIdAt(instance), box)!);
    else boxes.followShape(slot, isInstanced(mesh) ? ({ geometry: mesh.geometry } as Drawable) : mesh);
    if (!isInstanced(mesh) && !isBatched(mesh)) return mesh.matrixWorld;
    mesh.getMatrixAt(instance, matrix);
    return matrix.premultiply(mesh.matrixWorld);
  }

  private centreOf(instance: number): Vector3 {
    return this.boxes.centreOf(this.slot, this.place(instance), centre);
  }

  private standInOf(pass: object): Mesh {
    const { mesh, standIns } = this;
    if (standIns.get(pass)?.source !== mesh.geometry) {
      this.drop(pass);
      const standIn = createStandIn(mesh);
      if (!isBatched(mesh)) standIn.geometry = takeCopy(mesh.geometry);
      standIns.set(pass, { mesh: standIn, source: mesh.geometry });
    }
    return standIns.get(pass)!.mesh;
  }

  private drop(pass: object): void {
    const standIn = this.standIns.get(pass);
    if (!standIn) return;
    this.standIns.delete(pass);
    disposeStandIn(standIn.mesh);
    if (isInstanced(standIn.mesh))
      for (const attribute of [standIn.mesh.instanceMatrix, standIn.mesh.instanceColor]) this.release(attribute);
    if (standIn.mesh.geometry !== standIn.source) returnCopy(standIn.source, standIn.mesh.geometry);
  }

  private fill(standIn: Mesh): void {
    const { mesh, kept, lightFrom } = this;
    const [from, to] = [mesh.geometry.attributes, standIn.geometry.attributes];
    const isPerInstance = (name: string): boolean => isInstanced(mesh) && isPlainPerInstance(from[name]);
    shareBuffers(mesh.geometry, standIn.geometry, isPerInstance);
    for (const name in from) if (isPerInstance(name)) to[name] = this.gather(from[name] as BufferAttribute, to[name]);
    if (isInstanced(mesh) && isInstanced(standIn) && isPlainPerInstance(mesh.instanceMatrix)) {
      standIn.count = kept.length;
      standIn.instanceMatrix = this.gather(mesh.instanceMatrix, standIn.instanceMatrix);
      standIn.instanceColor = mesh.instanceColor && this.gather(mesh.instanceColor, standIn.instanceColor);
    }
    if (!lightFrom) return;
    const capacity = isInstanced(mesh) ? mesh.instanceMatrix.count : 1;
    if (to.bakedLight?.count !== capacity || to.bakedLight === from.bakedLight) {
      if (to.bakedLight !== from.bakedLight) (to.bakedLight as BufferAttribute | undefined)?.dispose();
      to.bakedLight = new InstancedBufferAttribute(new Uint8Array(4 * capacity), 4, true).setUsage(DynamicDrawUsage);
    }
    for (const [at, instance] of kept.entries())
      writeLightAt(lightFrom, this.centreOf(instance), to.bakedLight.array, 4 * at);
    to.bakedLight.needsUpdate = true;
  }

  /** `WebGPURenderer` keeps the buffer of an attribute that is no longer in a geometry until it is disposed of. */
  private release(attribute: object | null): void {
    if (attribute && this.gathered.has(attribute)) (attribute as BufferAttribute).dispose();
  }

  /** Copies the kept instances' values to the start of an attribute, which is made anew if it no longer fits. */
  private gather(from: BufferAttribute, old: { array: ArrayLike<number> } | null): InstancedBufferAttribute {
    const { array, itemSize, normalized, gpuType } = from;
    const to =
      old?.array.length === array.length && this.gathered.has(old)
        ? (old as InstancedBufferAttribute)
        : Object.assign(new InstancedBufferAttribute(array.slice(), itemSize, normalized), { gpuType });
    if (to !== old) this.release(old);
    this.gathered.add(to);
    for (const [at, instance] of this.kept.entries())
      for (let part = 0; part < itemSize; part++) to.array[at * itemSize + part] = array[instance * itemSize + part];
    to.clearUpdateRanges();
    to.addUpdateRange(0, this.kept.length * itemSize);
    to.setUsage(DynamicDrawUsage).needsUpdate = true;
    return to;
  }
}

/**
 * Whether a mesh's instances are culled one by one. A shader of the game's own may move them or go by their numbers,
 * which culling changes, so that takes the game's word.
 */
export function cullsInstances(mesh: Mesh, asked: boolean | undefined): boolean {
  if (!(isBatched(mesh) || (isInstanced(mesh) && canReorder(mesh)))) return false;
  return asked ?? ![mesh.material].flat().some(hasCustomShader);
}

/** Whether each instance's data lies in plain attributes, so that any of them can be left out. */
const canReorder = (mesh: InstancedMesh): boolean =>
  !mesh.morphTexture &&
  [mesh.instanceMatrix, ...Object.values(mesh.geometry.attributes)].every(
    (attribute) =>
      isPlainPerInstance(attribute) || !('meshPerAttribute' in ('data' in attribute ? attribute.data : attribute)),
  );

const isPlainPerInstance = (attribute: object): boolean =>
  (attribute as InstancedBufferAttribute).meshPerAttribute === 1 && !('isStorageInstancedBufferAttribute' in attribute);
