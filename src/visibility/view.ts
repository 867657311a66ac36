/** The planes of a view, in order. Each is four numbers: a unit normal that points inwards, then an offset. */
export const NEAR_PLANE = 4;
const FAR_PLANE = 5;
const KEY_NUMBERS = 22;
const NO_OFFSET = [0, 0, 0];

/** What a camera or a light can see if nothing is in its way, in the level's coordinates. */
export class View {
  orthographic = false;
  /** A lamp: it looks in every direction, and has no planes. */
  allAround = false;
  /** The eye, or for an orthographic view the centre of the near plane. */
  readonly eye = new Float64Array(3);
  /** Where an orthographic view looks. */
  readonly direction = new Float64Array(3);
  /** Left, right, bottom, top, near and far. */
  readonly planes = new Float64Array(24);
  /** Of the near plane: bottom left, bottom right, top left and top right. */
  readonly corners = new Float64Array(12);
  /** The view distance: from the eye, or for an orthographic view from the near plane. */
  range = Infinity;
  /** How far from the eye, or from an orthographic near plane, the far plane lets a ray go. */
  depth = Infinity;
  private readonly key = new Float64Array(KEY_NUMBERS).fill(Number.NaN);
  private readonly nextKey = new Float64Array(KEY_NUMBERS);

  /**
   * Takes the column-major matrix from level to clip space, of any perspective or orthographic projection.
   * `zeroToOne` says that clip depth runs from 0, not from -1. The matrix takes points that are measured from `offset`,
   * which keeps its precision far from the origin. Returns whether the view changed.
   */
  setMatrix(
    clipFromLevel: ArrayLike<number>,
    zeroToOne: boolean,
    reversedDepth: boolean,
    viewDistance = Infinity,
    offset: ArrayLike<number> = NO_OFFSET,
  ): boolean {
    const { nextKey, eye, corners } = this;
    for (let at = 0; at < 16; at++) nextKey[at] = clipFromLevel[at];
    nextKey[16] = Number(zeroToOne);
    nextKey[17] = Number(reversedDepth);
    nextKey[18] = viewDistance;
    for (let axis = 0; axis < 3; axis++) nextKey[19 + axis] = offset[axis];
    if (!this.takeKey()) return false;
    this.range = viewDistance;
    this.allAround = false;
    this.orthographic = nextKey[3] === 0 && nextKey[7] === 0 && nextKey[11] === 0;
    for (let side = 0; side < 4; side++) this.setPlane(side, side >> 1, side & 1 ? -1 : 1, 1);
    this.setPlane(reversedDepth ? FAR_PLANE : NEAR_PLANE, 2, 1, zeroToOne || reversedDepth ? 0 : 1);
    this.setPlane(reversedDepth ? NEAR_PLANE : FAR_PLANE, 2, -1, 1);
    for (let corner = 0; corner < 4; corner++)
      this.meet(corner & 1, 2 + (corner >> 1), NEAR_PLANE, corners, 3 * corner);
    if (this.orthographic) {
      for (let axis = 0; axis < 3; axis++) eye[axis] = (corners[axis] + corners[9 + axis]) / 2;
      this.findDirection();
    } else this.meet(0, 1, 2, eye, 0);
    this.depth = 0;
    for (let corner = 0; corner < 4; corner++) this.depth = Math.max(this.depth, this.edgeLength(corner));
    this.translate(offset);
    return true;
  }

  /** Makes this the view of a lamp. Returns whether it changed. */
  setPoint(x: number, y: number, z: number, range: number): boolean {
    const { nextKey, eye, planes, corners } = this;
    nextKey.fill(-1);
    eye[0] = nextKey[0] = x;
    eye[1] = nextKey[1] = y;
    eye[2] = nextKey[2] = z;
    this.range = nextKey[3] = range;
    this.depth = Infinity;
    this.allAround = true;
    this.orthographic = false;
    planes.fill(0);
    for (let at = 0; at < 12; at++) corners[at] = eye[at % 3];
    return this.takeKey();
  }

  /** Whether any of a box may be within the frustum and the view distance. */
  meetsBox(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
    for (let plane = 0; plane < 6; plane++) if (this.farthest(plane, x0, y0, z0, x1, y1, z1) < 0) return false;
    if (this.orthographic) return this.farthest(NEAR_PLANE, x1, y1, z1, x0, y0, z0) <= this.range;
    const { eye } = this;
    const dx = Math.max(x0 - eye[0], 0, eye[0] - x1);
    const dy = Math.max(y0 - eye[1], 0, eye[1] - y1);
    const dz = Math.max(z0 - eye[2], 0, eye[2] - z1);
    return dx * dx + dy * dy + dz * dz <= this.range * this.range;
  }

  /** `meetsBox` for the six numbers at an offset. */
  meets(boxes: Int32Array, at: number): boolean {
    return this.meetsBox(boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3], boxes[at + 4], boxes[at + 5]);
  }

  /** Bit `s` is set if a face within the box, with the normal of `SIDES[s]`, can face the view. */
  facingSides(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): number {
    return this.facing(0, x0, x1) | (this.facing(1, y0, y1) << 2) | (this.facing(2, z0, z1) << 4);
  }

  /** How far inside a plane a box reaches. With its corners swapped: how far inside it begins. */
  farthest(plane: number, x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): number {
    const { planes } = this;
    const x = planes[4 * plane];
    const y = planes[4 * plane + 1];
    const z = planes[4 * plane + 2];
    // A zero is left out, since the box may be infinite.
    const alongX = x === 0 ? 0 : x * (x > 0 ? x1 : x0);
    const alongY = y === 0 ? 0 : y * (y > 0 ? y1 : y0);
    const alongZ = z === 0 ? 0 : z * (z > 0 ? z1 : z0);
    return alongX + alongY + alongZ + planes[4 * plane + 3];
  }

  private facing(axis: number, low: number, high: number): number {
    if (this.orthographic) return (this.direction[axis] >= 0 ? 1 : 0) | (this.direction[axis] <= 0 ? 2 : 0);
    return (this.eye[axis] <= high ? 1 : 0) | (this.eye[axis] >= low ? 2 : 0);
  }

  private translate(offset: ArrayLike<number>): void {
    const { planes, corners, eye } = this;
    for (let axis = 0; axis < 3; axis++) {
      eye[axis] += offset[axis];
      for (let at = axis; at < 12; at += 3) corners[at] += offset[axis];
      for (let at = 0; at < 24; at += 4) planes[at + 3] -= planes[at + axis] * offset[axis];
    }
  }

  private takeKey(): boolean {
    const { key, nextKey } = this;
    let changed = false;
    for (let at = 0; at < KEY_NUMBERS; at++) changed ||= key[at] !== nextKey[at];
    key.set(nextKey);
    return changed;
  }

  /** Sets a plane to `sign` times a row of the matrix plus `lastRow` times its last row. */
  private setPlane(plane: number, row: number, sign: number, lastRow: number): void {
    const { planes, key } = this;
    const at = 4 * plane;
    for (let column = 0; column < 4; column++)
      planes[at + column] = sign * key[4 * column + row] + lastRow * key[4 * column + 3];
    // An infinite far plane has no normal, and everything is inside it.
    const length = Math.sqrt(planes[at] ** 2 + planes[at + 1] ** 2 + planes[at + 2] ** 2) || 1;
    for (let column = 0; column < 4; column++) planes[at + column] /= length;
  }

  /** One component of the cross product of two planes' normals. */
  private cross(a: number, b: number, axis: number): number {
    const { planes } = this;
    const next = (axis + 1) % 3;
    const last = (axis + 2) % 3;
    return planes[4 * a + next] * planes[4 * b + last] - planes[4 * a + last] * planes[4 * b + next];
  }

  /** The volume that three planes' normals span. */
  private span(a: number, b: number, c: number): number {
    let volume = 0;
    for (let axis = 0; axis < 3; axis++) volume += this.cross(a, b, axis) * this.planes[4 * c + axis];
    return volume;
  }

  /** The point where three planes meet, by Cramer's rule. */
  private meet(a: number, b: number, c: number, point: Float64Array, at: number): void {
    const { planes } = this;
    const volume = this.span(a, b, c);
    for (let axis = 0; axis < 3; axis++) {
      const fromA = planes[4 * a + 3] * this.cross(b, c, axis);
      const fromB = planes[4 * b + 3] * this.cross(c, a, axis);
      const fromC = planes[4 * c + 3] * this.cross(a, b, axis);
      point[at + axis] = -(fromA + fromB + fromC) / volume;
    }
  }

  /** The length of an edge of the frustum, up to the far plane. */
  private edgeLength(corner: number): number {
    const { planes, corners, eye, orthographic } = this;
    let inside = planes[4 * FAR_PLANE + 3];
    let approach = 0;
    let squared = 0;
    let ahead = 0;
    for (let axis = 0; axis < 3; axis++) {
      const along = orthographic ? this.direction[axis] : corners[3 * corner + axis] - eye[axis];
      inside += planes[4 * FAR_PLANE + axis] * (orthographic ? corners[3 * corner + axis] : eye[axis]);
      approach -= planes[4 * FAR_PLANE + axis] * along;
      squared += along * along;
      ahead += planes[4 * ((corner & 1) ^ 1) + axis] * along;
    }
    // An oblique near plane may cut the line of an edge behind the eye. The frustum then has no such corner.
    if (!orthographic && !(ahead > 0)) return Infinity;
    return approach > 0 && inside > 0 ? (inside / approach) * Math.sqrt(squared) : Infinity;
  }

  /** Along the edge between the left and bottom planes, away from the near plane. */
  private findDirection(): void {
    const { direction } = this;
    for (let axis = 0; axis < 3; axis++) direction[axis] = this.cross(0, 2, axis);
    const length =
      Math.sqrt(direction[0] ** 2 + direction[1] ** 2 + direction[2] ** 2) * Math.sign(this.span(0, 2, NEAR_PLANE));
    for (let axis = 0; axis < 3; axis++) direction[axis] /= length;
  }
}
