import { type Box3, type Layers, Matrix4, type Object3D } from 'three';
import type { PassFrustum } from '../adapter/frustums.js';
import { hookFrustumTest } from '../adapter/object-hook.js';
import type { CameraRegistry } from '../cameras/camera-registry.js';
import type { Pass } from '../cameras/pass.js';
import type { WorldEmitter } from '../world-events.js';
import { type BoxTests, type Drawable, MovingBoxes } from './moving-boxes.js';

const IDENTITY = new Matrix4();
const NOT_IN_VIEW = 0;

interface Entry {
  readonly object: Object3D;
  readonly slots: number[];
  /** Each of these gives a mesh its own frustum test back. */
  readonly unhooks: (() => void)[];
  /** The last update that saw it, or `NOT_IN_VIEW`. */
  seenIn: number;
}

const isDrawable = (object: Object3D): object is Drawable => 'geometry' in object;

/**
 * Hides objects from the passes that cannot see them. It answers the renderer's frustum test for each mesh, so `visible`
 * is never written, and each light decides for itself what casts a shadow.
 */
export class GameObjects {
  private readonly entries = new Map<Object3D, Entry>();
  private readonly inView: Entry[] = [];
  private readonly boxes = new MovingBoxes();
  /** For each slot of an entry, these give the elements of the matrix that moves its box, and what owns the box. */
  private readonly matrices: (number[] | undefined)[] = [];
  private readonly owners: ({ entry: Entry; mover: Object3D } | undefined)[] = [];
  private readonly inverse = new Matrix4();
  private updates = 0;
  private passBegun = -1;
  private wasRemoved = false;
  /** Whether the world is visible and in its scene. Walls that are not drawn must hide nothing. */
  private isWorldShown = true;

  constructor(
    private readonly world: Object3D,
    private readonly cameras: CameraRegistry,
    private readonly events: WorldEmitter,
  ) {
    world.addEventListener('removed', () => (this.wasRemoved = true));
    world.addEventListener('added', () => (this.wasRemoved = false));
  }

  add(object: Object3D, box?: Box3): void {
    const entry = this.entries.get(object) ?? { object, slots: [], unhooks: [], seenIn: NOT_IN_VIEW };
    this.entries.set(object, entry);
    this.release(entry);
    object.updateWorldMatrix(true, true);
    const given = box && this.addSlot(entry, object);
    if (box && given !== undefined) this.boxes.setBox(given, box);
    object.traverse((part) => {
      if (!isDrawable(part)) return;
      entry.unhooks.push(
        given === undefined ? this.hook(part, this.addSlot(entry, part)) : this.hook(part, given, object),
      );
    });
    if (entry.slots.length === 0) this.addSlot(entry, object);
  }

  /** Culls one of the world's own meshes, with no events. Call the result when the mesh is thrown away. */
  cull(mesh: Drawable): () => void {
    const slot = this.boxes.add();
    this.hook(mesh, slot);
    return () => this.boxes.remove(slot);
  }

  remove(object: Object3D): void {
    const entry = this.entries.get(object);
    if (entry) this.release(entry);
    this.entries.delete(object);
  }

  isInView(object: Object3D): boolean {
    return (this.entries.get(object)?.seenIn ?? NOT_IN_VIEW) !== NOT_IN_VIEW;
  }

  /** Raises events for the objects that have come into the view of some camera, or gone out of the view of all. */
  update(pass: Pass): void {
    this.updates++;
    this.followWorld();
    this.findEntering(pass);
    this.findLeaving(pass);
  }

  dispose(): void {
    for (const object of this.entries.keys()) this.remove(object);
    this.inView.length = 0;
  }

  private findEntering(pass: Pass): void {
    const tests = this.testsOf(pass);
    for (let slot = 0; slot < this.matrices.length; slot++) {
      if (!this.isSeen(slot, tests)) continue;
      const { entry } = this.owners[slot]!;
      const enters = entry.seenIn === NOT_IN_VIEW;
      entry.seenIn = this.updates;
      if (!enters) continue;
      this.inView.push(entry);
      this.events.emit('viewenter', { object: entry.object });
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
      if (!isRemoved) this.events.emit('viewleave', { object: entry.object });
    }
  }

  private isSeenByOthers({ slots }: Entry, pass: Pass): boolean {
    const isOther = (other: Pass): boolean => other !== pass && other.updatedIn >= this.cameras.frame - 1;
    return this.cameras.cameraPasses.some(
      (other) => isOther(other) && slots.some((slot) => this.isSeen(slot, this.testsOf(other))),
    );
  }

  private isSeen(slot: number, tests: BoxTests): boolean {
    const matrix = this.matrices[slot];
    return matrix !== undefined && this.boxes.isSeen(slot, matrix, tests) && this.isInScene(this.owners[slot]!.mover);
  }

  /** An object may be in another scene than the world. While the world is in none, as on a server, any object counts. */
  private isInScene(object: Object3D): boolean {
    const root = rootOf(object);
    return 'isScene' in root || !this.world.parent || root === rootOf(this.world);
  }

  /** A camera that does not draw the world sees all that is in its frustum. */
  private testsOf({ camera, visible }: Pass): BoxTests {
    if (this.isWorldShown && camera?.layers.test(this.world.layers)) return visible;
    return { spans: () => true, seesBox: (...box) => visible.views.some((view) => view.meetsBox(...box)) };
  }

  private addSlot(entry: Entry, mover: Object3D): number {
    const slot = this.boxes.add();
    entry.slots.push(slot);
    while (this.matrices.length < slot) this.matrices.push(undefined);
    this.matrices[slot] = mover.matrixWorld.elements;
    this.owners[slot] = { entry, mover };
    return slot;
  }

  private release({ slots, unhooks }: Entry): void {
    for (const unhook of unhooks.splice(0)) unhook();
    for (const slot of slots.splice(0)) {
      this.matrices[slot] = this.owners[slot] = undefined;
      this.boxes.remove(slot);
    }
  }

  private followWorld(): void {
    const { matrixWorld } = this.world;
    this.isWorldShown = !this.wasRemoved;
    for (let object: Object3D | null = this.world; object; object = object.parent) this.isWorldShown &&= object.visible;
    this.boxes.levelFromScene = matrixWorld.equals(IDENTITY) ? undefined : this.inverse.copy(matrixWorld).invert();
  }

  /** With a `mover`, the box is that object's. Otherwise it is the drawable's own, and follows its shape. */
  private hook(drawable: Drawable, slot: number, mover?: Object3D): () => void {
    if (!mover) this.boxes.followShape(slot, drawable);
    return hookFrustumTest(drawable, (frustum, layers) => this.hides(drawable, slot, mover, frustum, layers));
  }

  private hides(
    drawable: Drawable,
    slot: number,
    mover: Object3D | undefined,
    frustum: PassFrustum,
    layers: Layers | undefined,
  ): boolean {
    const { world, cameras, boxes } = this;
    // A pass that draws this mesh also draws the world if the world is on all of the mesh's layers.
    const drawsWorld =
      (drawable.layers.mask & ~world.layers.mask) === 0 || (layers && (layers.mask & world.layers.mask) !== 0);
    if (!drawsWorld || !world.visible || this.wasRemoved) return false;
    const { visible, isUpdated } = cameras.current(frustum);
    if (this.passBegun !== cameras.begun) this.followWorld();
    this.passBegun = cameras.begun;
    // This may be a shadow pass, in which walls that cast no shadow hide nothing.
    if (!this.isWorldShown || (!world.castShadow && !isUpdated && drawable.castShadow)) return false;
    if (!mover) boxes.followShape(slot, drawable);
    return !boxes.isSeen(slot, (mover ?? drawable).matrixWorld.elements, visible);
  }
}

const rootOf = (object: Object3D): Object3D => (object.parent ? rootOf(object.parent) : object);
