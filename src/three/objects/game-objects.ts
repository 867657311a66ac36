import type { Box3, Material, Mesh, Object3D } from 'three';
import type { Level } from '../../level/level.js';
import { type Box, growBox } from '../../voxels/box.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { CameraRegistry } from '../cameras/camera-registry.js';
import type { Pass } from '../cameras/pass.js';
import type { VoxelMaterials } from '../material/voxel-materials.js';
import type { WorldEmitter } from '../world-events.js';
import { Instances, cullsInstances, isBatched, isInstanced } from './instances.js';
import { LitMaterials } from './lit-materials.js';
import type { BoxTests, Drawable } from './moving-boxes.js';
import type { ObjectCulling } from './object-culling.js';

export interface ObjectOptions {
  /** Culls the whole object by this box, in its own space, and not each mesh by its bounds. */
  box?: Box3;
  /** Lights each mesh and instance as the voxels around it are lit. */
  lit?: boolean;
  /** Whether instances are culled one by one. By default they are, unless a material has a shader of your own. */
  cullInstances?: boolean;
}

export interface ObjectsHost {
  readonly world: Object3D;
  readonly level: Level;
  readonly materials: VoxelMaterials;
  readonly cameras: CameraRegistry;
  readonly culling: ObjectCulling;
  readonly events: WorldEmitter;
  isResident(leaf: number): boolean;
}

const NOT_IN_VIEW = 0;

interface Entry {
  readonly object: Object3D;
  readonly slots: number[];
  /** Each of these gives a mesh its own frustum test back. */
  readonly unhooks: (() => void)[];
  /** Its meshes that have instances or are lit. */
  readonly instances: Instances[];
  /** The last update that saw it, or `NOT_IN_VIEW`. */
  seenIn: number;
}

const isDrawable = (object: Object3D): object is Drawable => 'geometry' in object;

/** Holds the objects that a game has added. It has them culled and lit, and tells when they come into view. */
export class GameObjects {
  private readonly entries = new Map<Object3D, Entry>();
  private readonly inView: Entry[] = [];
  /** For each slot of an entry, these give the elements of the matrix that moves its box, and what owns the box. */
  private readonly matrices: (number[] | undefined)[] = [];
  private readonly owners: ({ entry: Entry; mover: Object3D } | undefined)[] = [];
  private readonly lit = new Set<Instances>();
  private readonly litMaterials: LitMaterials;
  private updates = 0;

  constructor(private readonly host: ObjectsHost) {
    this.litMaterials = new LitMaterials(host.materials);
  }

  add(object: Object3D, options: ObjectOptions): void {
    const parts: Drawable[] = [];
    object.traverse((part) => isDrawable(part) && parts.push(part));
    if (options.lit && parts.some(isBatched))
      throw new VoxleafError('input', 'A BatchedMesh cannot be lit, since it has no attributes for each instance');
    const entry = this.entries.get(object) ?? { object, slots: [], unhooks: [], instances: [], seenIn: NOT_IN_VIEW };
    this.entries.set(object, entry);
    this.release(entry);
    object.updateWorldMatrix(true, true);
    const { boxes } = this.host.culling;
    const given = options.box && { slot: this.addSlot(entry, object), mover: object };
    if (given) boxes.setBox(given.slot, options.box!);
    for (const part of parts) {
      const box = given ?? { slot: this.addSlot(entry, part) };
      if (!given) boxes.followShape(box.slot, part);
      entry.unhooks.push(this.hook(entry, part, box, options));
    }
    if (entry.slots.length === 0) this.addSlot(entry, object);
  }

  remove(object: Object3D): void {
    const entry = this.entries.get(object);
    if (entry) this.release(entry);
    this.entries.delete(object);
  }

  isInView(object: Object3D, instance?: number): boolean {
    const { cameras, culling } = this.host;
    const entry = this.entries.get(object);
    if (!entry || instance === undefined) return (entry?.seenIn ?? NOT_IN_VIEW) !== NOT_IN_VIEW;
    const instances = entry.instances.find(({ mesh }) => mesh === object);
    if (!instances) throw new VoxleafError('input', 'Only an InstancedMesh or a BatchedMesh has instances');
    const sees = (pass: Pass): boolean =>
      pass.updatedIn >= cameras.frame - 1 && instances.isSeen(instance, culling.testsOf(pass));
    return this.isInScene(object) && cameras.cameraPasses.some(sees);
  }

  /** Raises events for the objects that have come into the view of some camera, or gone out of the view of all. */
  update(pass: Pass): void {
    if (this.entries.size + this.inView.length === 0) return;
    this.updates++;
    this.host.culling.followWorld();
    this.findEntering(pass);
    this.findLeaving(pass);
  }

  /** Loads the light around the lit objects in resident leaves, so that none is dark when it comes into view. */
  async loadLight(): Promise<void> {
    const { level } = this.host;
    const materials = new Set<Material>();
    const boxes: Box[] = [];
    this.host.culling.followWorld();
    for (const instances of this.lit) {
      for (const material of [instances.mesh.material].flat()) materials.add(material);
      for (const { x, y, z } of instances.centres())
        if (!level.isLoaded(x, y, z) && this.host.isResident(level.leafAt(x, y, z)))
          boxes.push(growBox({ min: [x, y, z], max: [x, y, z] }, 2));
    }
    this.litMaterials.keepOnly(materials);
    await Promise.all(boxes.map((box) => level.load(box)));
  }

  dispose(): void {
    for (const object of this.entries.keys()) this.remove(object);
    this.litMaterials.keepOnly(new Set());
    this.inView.length = 0;
  }

  private hook(
    entry: Entry,
    part: Drawable,
    box: { slot: number; mover?: Object3D },
    options: ObjectOptions,
  ): () => void {
    const { culling, level } = this.host;
    const mesh = part as Mesh;
    const isLit = options.lit === true && mesh.isMesh;
    if (!isLit && !isInstanced(mesh) && !isBatched(mesh)) return culling.cullByBox(part, box.slot, box.mover);
    const instances = new Instances(mesh, culling.boxes, isLit ? level : undefined);
    const isOneByOne = !options.box && cullsInstances(mesh, options.cullInstances);
    entry.instances.push(instances);
    if (isLit) {
      this.lit.add(instances);
      for (const material of [mesh.material].flat()) this.litMaterials.add(material);
    }
    if (isOneByOne) return culling.cullInstances(instances);
    return isLit ? culling.cullInstances(instances, box) : culling.cullByBox(part, box.slot, box.mover);
  }

  private findEntering(pass: Pass): void {
    const tests = this.host.culling.testsOf(pass);
    for (let slot = 0; slot < this.matrices.length; slot++) {
      if (!this.isSeen(slot, tests)) continue;
      const { entry } = this.owners[slot]!;
      const enters = entry.seenIn === NOT_IN_VIEW;
      entry.seenIn = this.updates;
      if (!enters) continue;
      this.inView.push(entry);
      this.host.events.emit('viewenter', { object: entry.object });
    }
  }

  private findLeaving(pass: Pass): void {
    const { inView } = this;
    for (let at = inView.length - 1; at >= 0; at--) {
      const entry = inView[at];
      const isRemoved = entry?.slots.length === 0;
      // A listener may have disposed of the world.
      if (!entry || (!isRemoved && (entry.seenIn === this.updates || this.isSeenByOthers(entry, pass)))) continue;
      inView[at] = inView[inView.length - 1];
      inView.pop();
      entry.seenIn = NOT_IN_VIEW;
      if (!isRemoved) this.host.events.emit('viewleave', { object: entry.object });
    }
  }

  private isSeenByOthers({ slots }: Entry, pass: Pass): boolean {
    const isOther = (other: Pass): boolean => other !== pass && other.updatedIn >= this.host.cameras.frame - 1;
    return this.host.cameras.cameraPasses.some(
      (other) => isOther(other) && slots.some((slot) => this.isSeen(slot, this.host.culling.testsOf(other))),
    );
  }

  private isSeen(slot: number, tests: BoxTests): boolean {
    const matrix = this.matrices[slot];
    return (
      matrix !== undefined &&
      this.host.culling.boxes.isSeen(slot, matrix, tests) &&
      this.isInScene(this.owners[slot]!.mover)
    );
  }

  /** An object may be in another scene than the world. While the world is in none, as on a server, any object counts. */
  private isInScene(object: Object3D): boolean {
    const root = rootOf(object);
    const { world } = this.host;
    return 'isScene' in root || !world.parent || root === rootOf(world);
  }

  private addSlot(entry: Entry, mover: Object3D): number {
    const slot = this.host.culling.boxes.add();
    entry.slots.push(slot);
    while (this.matrices.length < slot) this.matrices.push(undefined);
    this.matrices[slot] = mover.matrixWorld.elements;
    this.owners[slot] = { entry, mover };
    return slot;
  }

  private release({ slots, unhooks, instances }: Entry): void {
    for (const unhook of unhooks.splice(0)) unhook();
    for (const ofMesh of instances.splice(0)) {
      this.lit.delete(ofMesh);
      ofMesh.dispose();
    }
    for (const slot of slots.splice(0)) {
      this.matrices[slot] = this.owners[slot] = undefined;
      this.host.culling.boxes.remove(slot);
    }
  }
}

const rootOf = (object: Object3D): Object3D => (object.parent ? rootOf(object.parent) : object);
