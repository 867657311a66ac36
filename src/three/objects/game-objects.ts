import { type Box3, Matrix4, type Object3D } from 'three';
import type { PassFrustum } from '../draw/pass-probe.js';
import type { Pass, Passes } from '../passes.js';
import type { WorldEmitter } from '../world-events.js';
import { type Drawable, MovingBoxes } from './moving-boxes.js';

const IDENTITY = new Matrix4();
const NOT_IN_VIEW = 0;

interface Entry {
  readonly object: Object3D;
  readonly slots: number[];
  /** Each gives a drawable its own frustum test back. */
  readonly unhooks: (() => void)[];
  /** The last update that saw it, or `NOT_IN_VIEW`. */
  seenIn: number;
}

const isDrawable = (object: Object3D): object is Drawable => 'geometry' in object;

/**
 * Hides objects from the passes that cannot see them. Each renderer asks every mesh whether it is in the frustum of
 * each pass, and this answers for it, so `visible` is never written and shadows are decided by the lights.
 */
export class GameObjects {
  private readonly entries = new Map<Object3D, Entry>();
  private readonly inView: Entry[] = [];
  private readonly boxes = new MovingBoxes();
  /** By slot, for the boxes of entries: the elements of the matrix that moves it, and whose it is. */
  private readonly matrices: (number[] | undefined)[] = [];
  private readonly owners: (Entry | undefined)[] = [];
  private readonly inverse = new Matrix4();
  private updates = 0;
  private passBegun = -1;

  constructor(
    private readonly world: Object3D,
    private readonly passes: Passes,
    private readonly events: WorldEmitter,
  ) {}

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

  /** Hides one of the world's own meshes, for good and with no events. */
  cull(mesh: Drawable): void {
    this.hook(mesh, this.boxes.add());
  }

  remove(object: Object3D): void {
    const entry = this.entries.get(object);
    if (entry) this.release(entry);
    this.entries.delete(object);
  }

  isInView(object: Object3D): boolean {
    return (this.entries.get(object)?.seenIn ?? NOT_IN_VIEW) !== NOT_IN_VIEW;
  }

  /** Tells of objects that have come into the view of some camera, or gone out of the view of all. */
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

  private findEntering({ sight }: Pass): void {
    const { matrices, boxes } = this;
    for (let slot = 0; slot < matrices.length; slot++) {
      const matrix = matrices[slot];
      if (!matrix || !boxes.isSeen(slot, matrix, sight)) continue;
      const entry = this.owners[slot] as Entry;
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
    const { all, frame } = this.passes;
    for (const other of all)
      if (other !== pass && other.updatedIn >= frame - 1)
        for (const slot of slots)
          if (this.boxes.isSeen(slot, this.matrices[slot] as number[], other.sight)) return true;
    return false;
  }

  private addSlot(entry: Entry, mover: Object3D): number {
    const slot = this.boxes.add();
    entry.slots.push(slot);
    while (this.matrices.length < slot) this.matrices.push(undefined);
    this.matrices[slot] = mover.matrixWorld.elements;
    this.owners[slot] = entry;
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
    this.boxes.levelFromScene = matrixWorld.equals(IDENTITY) ? undefined : this.inverse.copy(matrixWorld).invert();
  }

  /** With a `mover`, the box is that object's. Otherwise it is the drawable's own, and follows its shape. */
  private hook(drawable: Drawable, slot: number, mover?: Object3D): () => void {
    if (!mover) this.boxes.followShape(slot, drawable);
    const own = Object.getOwnPropertyDescriptor(drawable, 'intersectsFrustum');
    const inFrustum = drawable.intersectsFrustum.bind(drawable);
    drawable.intersectsFrustum = (frustum) => !this.hides(drawable, slot, mover, frustum) && inFrustum(frustum);
    return () => {
      if (own) Object.defineProperty(drawable, 'intersectsFrustum', own);
      else Reflect.deleteProperty(drawable, 'intersectsFrustum');
    };
  }

  private hides(drawable: Drawable, slot: number, mover: Object3D | undefined, frustum: PassFrustum): boolean {
    const { world, passes, boxes } = this;
    if (!world.visible) return false;
    const { sight, viewer } = passes.current(frustum);
    if (this.passBegun !== passes.begun) this.followWorld();
    this.passBegun = passes.begun;
    // This may be a shadow pass, which walls that cast no shadow do not stop.
    if (!world.castShadow && !viewer && drawable.castShadow) return false;
    if (!mover) boxes.followShape(slot, drawable);
    return !boxes.isSeen(slot, (mover ?? drawable).matrixWorld.elements, sight);
  }
}
