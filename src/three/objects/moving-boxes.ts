import { type Box3, type BufferGeometry, Matrix4, type Object3D, type Sphere, type Sprite, Vector3 } from 'three';
import type { VisibleLeaves } from '../../stream/visible-leaves.js';

/** A mesh, line, point cloud or sprite. Instanced, skinned and batched meshes have a sphere of their own. */
export type Drawable = Object3D & {
  geometry: BufferGeometry;
  boundingSphere?: Sphere | null;
  computeBoundingSphere?(): void;
};

export type BoxTests = Pick<VisibleLeaves, 'spans' | 'seesBox'>;

/** three measures a skinned mesh in one pose only, so its sphere is scaled by this. */
const POSE_MARGIN = 1.5;

// These are the offsets of a box's numbers, which are in its object's own space.
const CENTRE = 0;
const HALF_SIZE = 3;
/** A sprite turns to face each camera, so it has a radius that holds it whichever way it faces. Others have 0. */
const RADIUS = 6;
/** A hash of the bounding sphere from which the box was measured. */
const HASH = 7;
const STRIDE = 8;

const vector = new Vector3();
const levelFromObject = new Matrix4();
const spriteMatrix = new Matrix4();

/** Boxes that move with objects. They lie in one array, since chasing pointers is most of the cost of testing them. */
export class MovingBoxes {
  /** This is undefined while the level's coordinates are the scene's. */
  levelFromScene: Matrix4 | undefined;
  private numbers = new Float64Array(64 * STRIDE);
  private count = 0;
  private readonly free: number[] = [];

  /** Returns the slot of a new box. */
  add(): number {
    const slot = this.free.pop() ?? this.count++;
    if (this.count * STRIDE > this.numbers.length) {
      const grown = new Float64Array(2 * this.numbers.length);
      grown.set(this.numbers);
      this.numbers = grown;
    }
    this.numbers.fill(0, slot * STRIDE, slot * STRIDE + HASH)[slot * STRIDE + HASH] = Number.NaN;
    return slot;
  }

  remove(slot: number): void {
    this.free.push(slot);
  }

  setBox(slot: number, box: Box3): void {
    box.getCenter(vector).toArray(this.numbers, slot * STRIDE + CENTRE);
    box
      .getSize(vector)
      .divideScalar(2)
      .toArray(this.numbers, slot * STRIDE + HALF_SIZE);
  }

  /** Measures a drawable again if its sphere has changed. three culls by that sphere, so apps keep it current. */
  followShape(slot: number, drawable: Drawable): void {
    const { numbers } = this;
    const { center: anchor, isSprite } = drawable as Partial<Sprite>;
    if (isSprite && anchor) {
      numbers[slot * STRIDE + RADIUS] = Math.hypot(Math.max(anchor.x, 1 - anchor.x), Math.max(anchor.y, 1 - anchor.y));
      return;
    }
    const holder = drawable.boundingSphere === undefined ? drawable.geometry : drawable;
    if (!holder.boundingSphere) holder.computeBoundingSphere?.();
    const sphere = holder.boundingSphere as Sphere;
    const hash = sphere.radius + 3 * sphere.center.x + 5 * sphere.center.y + 7 * sphere.center.z;
    if (hash === numbers[slot * STRIDE + HASH]) return;
    numbers[slot * STRIDE + HASH] = hash;
    this.measure(slot, drawable, sphere);
  }

  /** `matrixWorld` holds the elements of the object's matrix. The box is grown by `margin` voxels. */
  isSeen(slot: number, matrixWorld: number[], visible: BoxTests, margin = 0): boolean {
    const { numbers, levelFromScene } = this;
    const m = levelFromScene
      ? levelFromObject.fromArray(matrixWorld).premultiply(levelFromScene).elements
      : matrixWorld;
    const at = slot * STRIDE;
    const radius = margin + (numbers[at + RADIUS] > 0 ? this.spriteRadius(slot, matrixWorld) : 0);
    const cx = centreOn(0, m, numbers, at);
    const hx = halfSizeOn(0, m, numbers, at) + radius;
    if (!visible.spans(0, cx - hx, cx + hx)) return false;
    const cz = centreOn(2, m, numbers, at);
    const hz = halfSizeOn(2, m, numbers, at) + radius;
    if (!visible.spans(2, cz - hz, cz + hz)) return false;
    const cy = centreOn(1, m, numbers, at);
    const hy = halfSizeOn(1, m, numbers, at) + radius;
    return visible.seesBox(cx - hx, cy - hy, cz - hz, cx + hx, cy + hy, cz + hz);
  }

  /** Writes the centre of a box in the level's coordinates. */
  centreOf(slot: number, matrixWorld: Matrix4, target: Vector3): Vector3 {
    target.fromArray(this.numbers, slot * STRIDE + CENTRE).applyMatrix4(matrixWorld);
    return this.levelFromScene ? target.applyMatrix4(this.levelFromScene) : target;
  }

  private spriteRadius(slot: number, matrixWorld: number[]): number {
    const scale =
      spriteMatrix.fromArray(matrixWorld).getMaxScaleOnAxis() * (this.levelFromScene?.getMaxScaleOnAxis() ?? 1);
    return scale * this.numbers[slot * STRIDE + RADIUS];
  }

  private measure(slot: number, drawable: Drawable, sphere: Sphere): void {
    const { geometry } = drawable;
    if (sphere === geometry.boundingSphere) {
      geometry.computeBoundingBox();
      const box = geometry.boundingBox as Box3;
      // A sphere larger than the vertices need was set by hand, for a shader that moves them.
      if (2 * sphere.radius <= 1.001 * box.getSize(vector).length()) return this.setBox(slot, box);
    }
    const radius = sphere.radius * ('isSkinnedMesh' in drawable ? POSE_MARGIN : 1);
    sphere.center.toArray(this.numbers, slot * STRIDE + CENTRE);
    vector.setScalar(radius).toArray(this.numbers, slot * STRIDE + HALF_SIZE);
  }
}

const centreOn = (axis: number, m: number[], box: Float64Array, at: number): number =>
  m[axis] * box[at] + m[axis + 4] * box[at + 1] + m[axis + 8] * box[at + 2] + m[axis + 12];

const halfSizeOn = (axis: number, m: number[], box: Float64Array, at: number): number =>
  Math.abs(m[axis]) * box[at + 3] + Math.abs(m[axis + 4]) * box[at + 4] + Math.abs(m[axis + 8]) * box[at + 5];
