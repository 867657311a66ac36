import {
  BoxGeometry,
  type BufferGeometry,
  CatmullRomCurve3,
  CylinderGeometry,
  Euler,
  ExtrudeGeometry,
  LatheGeometry,
  Matrix4,
  Quaternion,
  Shape,
  ShapeGeometry,
  SphereGeometry,
  TubeGeometry,
  Vector2,
  Vector3,
} from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { type Vec3, seededRandom } from 'voxleaf';
import { type Paint, Surface } from './surface.js';

export interface Pose {
  at?: Vec3;
  /** Degrees, applied about Z, then X, then Y. */
  turn?: Vec3;
  scale?: Vec3 | number;
}

const ORIGIN: Vec3 = [0, 0, 0];
const UP = new Vector3(0, 1, 0);

/** Pairs of coordinates, one after the other. */
type Outline = readonly number[];

const pointsOf = (outline: Outline): Vector2[] =>
  Array.from({ length: outline.length / 2 }, (_, index) => new Vector2(outline[2 * index], outline[2 * index + 1]));

export function poseMatrix({ at = ORIGIN, turn = ORIGIN, scale = 1 }: Pose): Matrix4 {
  const [x, y, z] = turn.map((degrees) => (degrees * Math.PI) / 180);
  const scales = typeof scale === 'number' ? new Vector3().setScalar(scale) : new Vector3(...scale);
  return new Matrix4().compose(new Vector3(...at), new Quaternion().setFromEuler(new Euler(x, y, z, 'YXZ')), scales);
}

/** Puts a model together from simple solids, in metres. A model stands on y = 0 and faces +Z. */
export class Modeller {
  /** By the colour that they give off; 0 for all that does not glow. */
  readonly surfaces = new Map<number, Surface>();
  readonly random: () => number;
  /** Whether this is the version for far away, which has fewer segments and sharp edges. */
  readonly coarse: boolean;
  private matrix = new Matrix4();
  private emission = 0;

  constructor(seed: number, coarse: boolean) {
    this.random = seededRandom(seed);
    this.coarse = coarse;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.random();
  }

  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.random() * choices.length)];
  }

  add(paint: Paint, geometry: BufferGeometry): void {
    const surface = this.surfaces.get(this.emission) ?? new Surface();
    this.surfaces.set(this.emission, surface);
    surface.append(geometry.index ? geometry : mergeVertices(geometry.deleteAttribute('uv')), this.matrix, paint);
  }

  /** The other side of a sheet that `add` took. */
  addBack(paint: Paint, geometry: BufferGeometry): void {
    const back = geometry.clone();
    back.index!.array.reverse();
    back.attributes.normal.array.forEach((value, at, normals) => (normals[at] = -value));
    this.add(paint, back);
  }

  /** `at` is the middle of its base. */
  box(paint: Paint, [width, height, depth]: Vec3, [x, y, z] = ORIGIN, radius = 0): void {
    const geometry =
      radius > 0 && !this.coarse
        ? new RoundedBoxGeometry(width, height, depth, 1, radius)
        : new BoxGeometry(width, height, depth);
    this.add(paint, geometry.translate(x, y + height / 2, z));
  }

  /** Turned on a lathe. `profile` holds radius and height, from the bottom up. */
  lathe(paint: Paint, profile: Outline, at = ORIGIN, sides = 12): void {
    this.add(paint, new LatheGeometry(pointsOf(profile), this.segments(sides)).translate(...at));
  }

  /** A cylinder with crisp edges. `at` is the middle of its base. */
  disc(paint: Paint, radius: number, height: number, [x, y, z] = ORIGIN, sides = 16): void {
    this.add(paint, new CylinderGeometry(radius, radius, height, this.segments(sides)).translate(x, y + height / 2, z));
  }

  ball(paint: Paint, radius: number | Vec3, at: Vec3, sides = 10): void {
    const radii: Vec3 = typeof radius === 'number' ? [radius, radius, radius] : radius;
    const around = this.segments(sides);
    this.add(paint, new SphereGeometry(1, around, Math.ceil(around * 0.6)).scale(...radii).translate(...at));
  }

  rod(paint: Paint, radius: number, from: Vec3, to: Vec3, sides = 6): void {
    const span = new Vector3(...to).sub(new Vector3(...from));
    const geometry = new CylinderGeometry(radius, radius, span.length(), this.segments(sides));
    geometry
      .translate(0, span.length() / 2, 0)
      .applyQuaternion(new Quaternion().setFromUnitVectors(UP, span.normalize()));
    this.add(paint, geometry.translate(...from));
  }

  /** A smooth curve through the points. */
  tube(paint: Paint, radius: number, points: Vec3[], sides = 6): void {
    const curve = new CatmullRomCurve3(points.map((point) => new Vector3(...point)));
    this.add(paint, new TubeGeometry(curve, this.segments(3 * points.length), radius, this.segments(sides)));
  }

  /** An outline in x and y, pushed out along +Z. */
  slab(paint: Paint, outline: Outline, depth: number, at = ORIGIN): void {
    const geometry = new ExtrudeGeometry(new Shape(pointsOf(outline)), { depth, bevelEnabled: false });
    this.add(paint, geometry.translate(...at));
  }

  /** An outline in x and y that shows only from +Z. */
  sheet(paint: Paint, outline: Outline, z = 0): void {
    this.add(paint, new ShapeGeometry(new Shape(pointsOf(outline))).translate(0, 0, z));
  }

  posed(pose: Pose, build: () => void): void {
    const outer = this.matrix;
    this.matrix = outer.clone().multiply(poseMatrix(pose));
    build();
    this.matrix = outer;
  }

  glowing(color: number, build: () => void): void {
    this.emission = color;
    build();
    this.emission = 0;
  }

  /** Builds a part and its mirror image in x. */
  mirrored(build: () => void): void {
    build();
    this.posed({ scale: [-1, 1, 1] }, build);
  }

  /** Builds a part at each corner of a rectangle about the origin. */
  corners(x: number, z: number, build: () => void): void {
    this.mirrored(() => [-z, z].forEach((side) => this.posed({ at: [x, 0, side] }, build)));
  }

  /** Repeats a part about the Y axis. */
  ring(count: number, build: (index: number) => void): void {
    for (let index = 0; index < count; index++) this.posed({ turn: [0, (360 * index) / count, 0] }, () => build(index));
  }

  /** Repeats a part in the middle of each equal share of `width`, along x. */
  row(count: number, width: number, build: (index: number) => void): void {
    for (let index = 0; index < count; index++)
      this.posed({ at: [width * ((index + 0.5) / count - 0.5), 0, 0] }, () => build(index));
  }

  private segments(count: number): number {
    return this.coarse ? Math.max(3, Math.round(count / 2)) : count;
  }
}
