import { type BufferGeometry, Color, Matrix3, type Matrix4, Vector3 } from 'three';

/** An sRGB colour, or one for each point of a part. */
export type Paint = number | ((x: number, y: number, z: number) => number);

export const blend = (from: number, to: number, share: number): number =>
  new Color(from).lerp(new Color(to), Math.min(1, Math.max(0, share))).getHex();

export const darken = (color: number, share: number): number => blend(color, 0, share);

/** Baked light has no direction, so a model's colours carry its form: lit from above and in front, dim near the floor. */
function shadeOf({ x, y, z }: Vector3, height: number): number {
  const nearFloor = height < 0 ? 0 : Math.max(0, 1 - height / 0.6) * Math.min(1, 1 - y);
  return Math.min(1, 0.82 + 0.1 * x + 0.28 * y + 0.18 * z) * (1 - 0.45 * nearFloor);
}

/** Indexed triangles with a normal and a linear colour at each vertex. */
export class Surface {
  readonly positions: number[] = [];
  readonly normals: number[] = [];
  readonly colors: number[] = [];
  readonly indices: number[] = [];

  append(geometry: BufferGeometry, matrix: Matrix4, paint: Paint): void {
    const { position, normal } = geometry.attributes;
    const first = this.positions.length / 3;
    const normalMatrix = new Matrix3().getNormalMatrix(matrix);
    const vector = new Vector3();
    const color = new Color(typeof paint === 'number' ? paint : 0);
    for (let vertex = 0; vertex < position.count; vertex++) {
      vector.fromBufferAttribute(position, vertex);
      if (typeof paint !== 'number') color.set(paint(vector.x, vector.y, vector.z));
      const { y: height } = vector.applyMatrix4(matrix);
      this.positions.push(vector.x, vector.y, vector.z);
      vector.fromBufferAttribute(normal, vertex).applyNormalMatrix(normalMatrix);
      this.normals.push(vector.x, vector.y, vector.z);
      const shade = shadeOf(vector, height);
      this.colors.push(shade * color.r, shade * color.g, shade * color.b);
    }
    // A mirror turns triangles inside out, unless two of their corners swap.
    const [second, third] = matrix.determinant() < 0 ? [2, 1] : [1, 2];
    const corners = geometry.index!.array;
    for (let at = 0; at < corners.length; at += 3)
      this.indices.push(first + corners[at], first + corners[at + second], first + corners[at + third]);
  }
}
