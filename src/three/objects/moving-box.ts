import { type Box3, type BufferGeometry, Matrix4, type Object3D, type Sphere, type Sprite, Vector3 } from 'three';
import type { Seen } from '../world-part.js';

/** A mesh, line, point cloud or sprite. Instanced, skinned and batched meshes have a sphere of their own. */
export type Drawable = Object3D & {
  geometry: BufferGeometry;
  boundingSphere?: Sphere | null;
  computeBoundingSphere?(): void;
};

/** three measures a skinned mesh in one pose only. */
const POSE_MARGIN = 1.5;

const levelFromOwner = new Matrix4();
const vector = new Vector3();

/** A box that moves with an object. */
export class MovingBox {
  // Centre and half size, in the owner's space. Plain fields keep ten thousand of these quick to test.
  private x = 0.5;
  private y = 0.5;
  private z = 0.5;
  private halfX = 0.5;
  private halfY = 0.5;
  private halfZ = 0.5;
  /** What the drawable's sphere was when it was measured. three culls by that sphere, so apps keep it current. */
  private sphereMark = Number.NaN;
  private readonly drawable: Drawable | undefined;
  /** A sprite turns to face each camera, so its box is a cube that holds it whichever way it faces. */
  private readonly sprite: Sprite | undefined;

  /** Without a box, the owner must be drawable, and the box follows its shape. */
  constructor(
    private readonly owner: Object3D,
    box?: Box3,
  ) {
    this.sprite = !box && 'isSprite' in owner ? (owner as Sprite) : undefined;
    this.drawable = box || this.sprite ? undefined : (owner as Drawable);
    if (box) this.setBox(box);
  }

  /** `levelFromScene` is absent where the two are the same. */
  isSeen(seen: Seen, levelFromScene: Matrix4 | undefined): boolean {
    const { matrixWorld } = this.owner;
    const matrix = levelFromScene ? levelFromOwner.multiplyMatrices(levelFromScene, matrixWorld) : matrixWorld;
    if (this.sprite) return this.isSpriteSeen(this.sprite, seen, levelFromScene);
    if (this.drawable) this.followShape(this.drawable);
    const { x, y, z, halfX, halfY, halfZ } = this;
    const m = matrix.elements;
    const cx = m[0] * x + m[4] * y + m[8] * z + m[12];
    const cy = m[1] * x + m[5] * y + m[9] * z + m[13];
    const cz = m[2] * x + m[6] * y + m[10] * z + m[14];
    const hx = Math.abs(m[0]) * halfX + Math.abs(m[4]) * halfY + Math.abs(m[8]) * halfZ;
    const hy = Math.abs(m[1]) * halfX + Math.abs(m[5]) * halfY + Math.abs(m[9]) * halfZ;
    const hz = Math.abs(m[2]) * halfX + Math.abs(m[6]) * halfY + Math.abs(m[10]) * halfZ;
    return seen.seesBox(cx - hx, cy - hy, cz - hz, cx + hx, cy + hy, cz + hz);
  }

  private isSpriteSeen({ center, matrixWorld }: Sprite, seen: Seen, levelFromScene: Matrix4 | undefined): boolean {
    const corner = Math.hypot(Math.max(center.x, 1 - center.x), Math.max(center.y, 1 - center.y));
    const half = corner * matrixWorld.getMaxScaleOnAxis() * (levelFromScene?.getMaxScaleOnAxis() ?? 1);
    vector.setFromMatrixPosition(matrixWorld);
    const { x, y, z } = levelFromScene ? vector.applyMatrix4(levelFromScene) : vector;
    return seen.seesBox(x - half, y - half, z - half, x + half, y + half, z + half);
  }

  private followShape(drawable: Drawable): void {
    const holder = drawable.boundingSphere === undefined ? drawable.geometry : drawable;
    if (!holder.boundingSphere) holder.computeBoundingSphere?.();
    const sphere = holder.boundingSphere as Sphere;
    const mark = sphere.radius + 3 * sphere.center.x + 5 * sphere.center.y + 7 * sphere.center.z;
    if (mark === this.sphereMark) return;
    this.sphereMark = mark;
    const { geometry } = drawable;
    if (holder === geometry) geometry.computeBoundingBox();
    const box = holder === geometry ? geometry.boundingBox : null;
    // A sphere larger than the vertices need was set by hand, for a shader that moves them.
    if (box && 2 * sphere.radius <= 1.001 * box.getSize(vector).length()) this.setBox(box);
    else {
      ({ x: this.x, y: this.y, z: this.z } = sphere.center);
      this.halfX = this.halfY = this.halfZ = sphere.radius * ('isSkinnedMesh' in drawable ? POSE_MARGIN : 1);
    }
  }

  private setBox(box: Box3): void {
    ({ x: this.x, y: this.y, z: this.z } = box.getCenter(vector));
    ({ x: this.halfX, y: this.halfY, z: this.halfZ } = box.getSize(vector).divideScalar(2));
  }
}
