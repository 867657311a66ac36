import {
  type ArrayCamera,
  type Camera,
  Frustum,
  type FrustumArray,
  Matrix3,
  Matrix4,
  type Plane,
  Vector3,
  Vector4,
} from 'three';

/** A renderer tells objects about a pass only through its frustum, or for an `ArrayCamera` through several. */
export type PassFrustum = Frustum | FrustumArray;

export type EyeFrustums = PassFrustum | Frustum[];

/** The frustum of one eye, or undefined past the last. A `FrustumArray` keeps those of earlier cameras past its count. */
export function eyeFrustum(frustum: EyeFrustums, eye: number): Frustum | undefined {
  if (Array.isArray(frustum)) return frustum[eye];
  if ('planes' in frustum) return eye === 0 ? frustum : undefined;
  const { _frustums, _count } = frustum as unknown as { _frustums: Frustum[]; _count: number };
  return eye < _count ? _frustums[eye] : undefined;
}

const cameraClip = new Matrix4();

function frustumOf(
  { projectionMatrix, matrixWorldInverse, coordinateSystem, reversedDepth }: Camera,
  into: Frustum,
): Frustum {
  cameraClip.multiplyMatrices(projectionMatrix, matrixWorldInverse);
  return into.setFromProjectionMatrix(cameraClip, coordinateSystem, reversedDepth);
}

const headFrustum = new Frustum();
const eyeFrustums: Frustum[] = [];

/**
 * For an `ArrayCamera`, r186's `WebGLRenderer` gives one frustum around all the eyes. Each eye sees past other corners
 * than that frustum's apex does, so this returns the eyes' own frustums in its place.
 */
export function splitIntoEyes(frustum: PassFrustum, head: ArrayCamera): EyeFrustums {
  const { cameras } = head;
  if (!('planes' in frustum) || cameras.length === 0 || !sameFrustum(frustum, frustumOf(head, headFrustum)))
    return frustum;
  return cameras.map((camera, at) => frustumOf(camera, (eyeFrustums[at] ??= new Frustum())));
}

const eye = new Vector3();
const normals = new Matrix3();
const forward = new Vector3();
const crossed = new Vector3();
const w = new Vector4();

/**
 * Sets `clip` to a matrix, with depth from -1 to 1, that has this frustum. Each plane is a sum of two rows of that
 * matrix (left = w + x, right = w - x, and so on), scaled to a unit normal, so this undoes the scaling.
 */
export function matrixOfFrustum({ planes }: Frustum, clip: Matrix4): Matrix4 {
  const [right, left, bottom, top, far, near] = planes;
  if (crossed.crossVectors(left.normal, right.normal).lengthSq() < 1e-20) {
    w.set(0, 0, 0, 1);
    setRow(clip, 0, left, 2 / (left.constant + right.constant));
    setRow(clip, 1, bottom, 2 / (bottom.constant + top.constant));
    setRow(clip, 2, near, 2 / (near.constant + far.constant));
  } else {
    meet(left, right, bottom);
    // The w row is the one blend of the near and far planes that is zero at the eye.
    const farShare = -near.distanceToPoint(eye) / far.distanceToPoint(eye);
    forward.copy(near.normal).addScaledVector(far.normal, farShare).divideScalar(2);
    w.set(forward.x, forward.y, forward.z, -forward.dot(eye));
    setRow(clip, 0, left, sideScale(left, right));
    setRow(clip, 1, bottom, sideScale(bottom, top));
    setRow(clip, 2, near, 1);
  }
  for (let column = 0; column < 4; column++) clip.elements[4 * column + 3] = w.getComponent(column);
  return clip;
}

export function sameFrustum({ planes: a }: Frustum, { planes: b }: Frustum): boolean {
  // The comparison is written out, because it runs for every added object in every pass.
  for (let plane = 0; plane < 6; plane++) {
    const { normal, constant } = a[plane];
    const other = b[plane].normal;
    if (constant !== b[plane].constant || normal.x !== other.x || normal.y !== other.y || normal.z !== other.z)
      return false;
  }
  return true;
}

function meet({ normal: a, constant: ca }: Plane, { normal: b, constant: cb }: Plane, third: Plane): void {
  const { normal: c, constant: cc } = third;
  eye.set(-ca, -cb, -cc).applyMatrix3(normals.set(a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z).invert());
}

/** Returns the `s` for which `s * side + t * opposite = 2w`. */
function sideScale(side: Plane, opposite: Plane): number {
  const area = crossed.crossVectors(forward, opposite.normal).length();
  return (2 * area) / crossed.crossVectors(side.normal, opposite.normal).length();
}

function setRow({ elements }: Matrix4, row: number, { normal, constant }: Plane, scale: number): void {
  elements[row] = scale * normal.x - w.x;
  elements[row + 4] = scale * normal.y - w.y;
  elements[row + 8] = scale * normal.z - w.z;
  elements[row + 12] = scale * constant - w.w;
}
