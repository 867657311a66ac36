import { Box3, Matrix4, type Object3D, Vector3 } from 'three';
import type { PassFrustum } from '../draw/pass-probe.js';
import type { Pass, Passes } from '../passes.js';
import type { WorldEmitter } from '../world-events.js';
import type { Seen } from '../world-part.js';
import { MovingBox } from './moving-box.js';

const IDENTITY = new Matrix4();
const ORIGIN = new Box3(new Vector3(), new Vector3());

interface Entry {
  readonly object: Object3D;
  readonly boxes: MovingBox[];
  /** Each gives a drawable its own frustum test back. */
  readonly unhooks: (() => void)[];
  inView: boolean;
}

/**
 * Hides objects from the passes that cannot see them. Each renderer asks every mesh whether it is in the frustum of
 * each pass, and this answers for it, so `visible` is never written and shadows are decided by the lights.
 */
export class GameObjects {
  private readonly entries = new Map<Object3D, Entry>();
  private readonly inverse = new Matrix4();
  private passBegun = -1;
  private levelFromScene: Matrix4 | undefined;

  constructor(
    private readonly world: Object3D,
    private readonly passes: Passes,
    private readonly events: WorldEmitter,
  ) {}

  add(object: Object3D, box?: Box3): void {
    const inView = this.isInView(object);
    this.remove(object);
    object.updateWorldMatrix(true, true);
    const given = box && new MovingBox(object, box);
    const entry: Entry = { object, boxes: given ? [given] : [], unhooks: [], inView };
    object.traverse((drawable) => {
      if (!('geometry' in drawable)) return;
      const bounds = given ?? new MovingBox(drawable);
      if (!given) entry.boxes.push(bounds);
      entry.unhooks.push(this.hook(drawable, bounds));
    });
    if (entry.boxes.length === 0) entry.boxes.push(new MovingBox(object, ORIGIN));
    this.entries.set(object, entry);
  }

  /** Hides one of the world's own meshes, for good and with no events. */
  cull(mesh: Object3D): void {
    this.hook(mesh, new MovingBox(mesh));
  }

  remove(object: Object3D): void {
    for (const unhook of this.entries.get(object)?.unhooks ?? []) unhook();
    this.entries.delete(object);
  }

  isInView(object: Object3D): boolean {
    return this.entries.get(object)?.inView ?? false;
  }

  /** Tells of objects that have come into or gone out of the view of every camera. */
  update(pass: Pass): void {
    this.followWorld();
    for (const entry of this.entries.values()) {
      const inView = this.isSeen(entry, pass.sight) || (entry.inView && this.isSeenByOthers(entry, pass));
      if (inView === entry.inView) continue;
      entry.inView = inView;
      this.events.emit(inView ? 'viewenter' : 'viewleave', { object: entry.object });
    }
  }

  dispose(): void {
    for (const object of this.entries.keys()) this.remove(object);
  }

  private followWorld(): void {
    const { matrixWorld } = this.world;
    this.levelFromScene = matrixWorld.equals(IDENTITY) ? undefined : this.inverse.copy(matrixWorld).invert();
  }

  private isSeen({ boxes }: Entry, seen: Seen): boolean {
    for (let at = 0; at < boxes.length; at++) if (boxes[at].isSeen(seen, this.levelFromScene)) return true;
    return false;
  }

  private isSeenByOthers(entry: Entry, pass: Pass): boolean {
    const { all, frame } = this.passes;
    return all.some((other) => other !== pass && other.updatedIn >= frame - 1 && this.isSeen(entry, other.sight));
  }

  private hook(drawable: Object3D, box: MovingBox): () => void {
    const own = Object.getOwnPropertyDescriptor(drawable, 'intersectsFrustum');
    const inFrustum = drawable.intersectsFrustum.bind(drawable);
    drawable.intersectsFrustum = (frustum) => !this.hides(drawable, box, frustum) && inFrustum(frustum);
    return () => {
      if (own) Object.defineProperty(drawable, 'intersectsFrustum', own);
      else Reflect.deleteProperty(drawable, 'intersectsFrustum');
    };
  }

  private hides(drawable: Object3D, box: MovingBox, frustum: PassFrustum): boolean {
    const { world } = this;
    if (!world.visible) return false;
    const { sight, viewer } = this.passes.current(frustum);
    if (this.passBegun !== this.passes.begun) this.followWorld();
    this.passBegun = this.passes.begun;
    // This may be a shadow pass, which walls that cast no shadow do not stop.
    if (!viewer && drawable.castShadow && !world.castShadow) return false;
    return !box.isSeen(sight, this.levelFromScene);
  }
}
