import { type Layers, Matrix4, type Object3D } from 'three';
import type { PassFrustum } from '../adapter/frustums.js';
import { forceFrustumTest, hookFrustumTest } from '../adapter/object-hook.js';
import { canFilterBatches, drawInstead } from '../adapter/stand-in.js';
import type { CameraRegistry } from '../cameras/camera-registry.js';
import type { Pass } from '../cameras/pass.js';
import { type Instances, isBatched } from './instances.js';
import { type BoxTests, type Drawable, MovingBoxes } from './moving-boxes.js';

const IDENTITY = new Matrix4();

/** A wall's shadow bias can move it past a caster just behind it, so casters within this many voxels are drawn too. */
const CASTER_MARGIN = 1;

/**
 * Hides meshes from the passes that cannot see them. It answers the renderer's frustum test for each mesh, so `visible`
 * is never written, and each light decides for itself what casts a shadow. Each method that hooks a mesh returns a
 * function that gives the mesh its own test back.
 */
export class ObjectCulling {
  readonly boxes = new MovingBoxes();
  private readonly inverse = new Matrix4();
  private passBegun = -1;
  private wasRemoved = false;
  /** Whether the world is visible and in its scene. Walls that are not drawn must hide nothing. */
  private isWorldShown = true;

  constructor(
    private readonly world: Object3D,
    private readonly cameras: CameraRegistry,
    private readonly materials: { readonly usesNodes: boolean },
  ) {
    world.addEventListener('removed', () => (this.wasRemoved = true));
    world.addEventListener('added', () => (this.wasRemoved = false));
  }

  /** Culls a mesh by its own shape. */
  cull(drawable: Drawable): () => void {
    const slot = this.boxes.add();
    const unhook = this.cullByBox(drawable, slot);
    return () => {
      unhook();
      this.boxes.remove(slot);
    };
  }

  /** With a `mover`, the slot's box is that object's. Otherwise it is the drawable's own, and follows its shape. */
  cullByBox(drawable: Drawable, slot: number, mover?: Object3D): () => void {
    return hookFrustumTest(
      drawable,
      (frustum, layers, ownTest) =>
        this.isSeen(drawable, slot, mover, this.occludedPass(drawable, frustum, layers)) && ownTest(frustum),
    );
  }

  /** Draws a stand-in for a mesh. Without a `whole` box to cull it by, each instance is culled by its own. */
  cullInstances(instances: Instances, whole?: { slot: number; mover?: Object3D }): () => void {
    const { mesh } = instances;
    const forced = instances.lightFrom && forceFrustumTest(mesh);
    const unhook = hookFrustumTest(mesh, (frustum, layers, ownTest) => {
      if (isBatched(mesh) && !canFilterBatches(this.materials.usesNodes)) return true;
      const isCulled = forced?.isCulled() ?? true;
      const pass = isCulled ? this.occludedPass(mesh, frustum, layers) : undefined;
      if (whole && isCulled && !(this.isSeen(mesh, whole.slot, whole.mover, pass) && ownTest(frustum))) return false;
      const standIn = instances.standInFor(pass ?? this, whole ? undefined : pass?.visible);
      if (standIn) drawInstead(mesh, standIn);
      return false;
    });
    return () => {
      unhook();
      forced?.undo();
    };
  }

  /** What a camera sees in any culling mode. One that does not draw the world sees all that is in its frustum. */
  testsOf({ camera, unoccluded: visible }: Pass): BoxTests {
    if (this.isWorldShown && camera?.layers.test(this.world.layers)) return visible;
    return { spans: () => true, seesBox: (...box) => visible.views.some((view) => view.meetsBox(...box)) };
  }

  followWorld(): void {
    const { matrixWorld } = this.world;
    this.isWorldShown = !this.wasRemoved;
    for (let object: Object3D | null = this.world; object; object = object.parent) this.isWorldShown &&= object.visible;
    this.boxes.levelFromScene = matrixWorld.equals(IDENTITY) ? undefined : this.inverse.copy(matrixWorld).invert();
  }

  private isSeen(drawable: Drawable, slot: number, mover: Object3D | undefined, pass: Pass | undefined): boolean {
    if (!pass) return true;
    if (!mover) this.boxes.followShape(slot, drawable);
    const margin = drawable.castShadow && !pass.isUpdated ? CASTER_MARGIN : 0;
    return this.boxes.isSeen(slot, (mover ?? drawable).matrixWorld.elements, pass.visible, margin);
  }

  /** Returns the pass that is testing a mesh, or undefined if the world's walls hide nothing in it. */
  private occludedPass(drawable: Drawable, frustum: PassFrustum, layers: Layers | undefined): Pass | undefined {
    const { world, cameras } = this;
    // A pass that draws this mesh also draws the world if the world is on all of the mesh's layers.
    const drawsWorld =
      (drawable.layers.mask & ~world.layers.mask) === 0 || (layers && (layers.mask & world.layers.mask) !== 0);
    if (!drawsWorld || !world.visible || this.wasRemoved) return undefined;
    const pass = cameras.current(frustum);
    if (this.passBegun !== cameras.begun) this.followWorld();
    this.passBegun = cameras.begun;
    // This may be a shadow pass, in which walls that cast no shadow hide nothing.
    return this.isWorldShown && (world.castShadow || pass.isUpdated || !drawable.castShadow) ? pass : undefined;
  }
}
