import { AXES, type Vec3, vec3 } from '../../voxels/box.js';
import { SHAPE_UNITS, type ShapeBox } from '../../voxels/materials.js';
import { badInput } from '../limits.js';

// Turns the elements of Minecraft's block models into faces. All lengths are in sixteenths of a voxel.

/** The game's names for the sides, in the order of `SIDES`. */
export const DIRECTIONS = ['west', 'east', 'down', 'up', 'north', 'south'] as const;

export type Direction = (typeof DIRECTIONS)[number];

export interface ElementFace {
  texture: string;
  /** Left, top, right and bottom, from the texture's top left. */
  uv?: number[];
  rotation?: number;
  cullface?: string;
  tintindex?: number;
}

/** One box of a model. */
export interface Element {
  from: Vec3;
  to: Vec3;
  rotation?: { origin?: Vec3; axis?: string; angle?: number; x?: number; y?: number; z?: number; rescale?: boolean };
  shade?: boolean;
  faces: Partial<Record<Direction, ElementFace>>;
}

/** How a block state turns a model, in degrees. With `uvlock` the textures do not turn with it. */
export interface Placement {
  x?: number;
  y?: number;
  z?: number;
  uvlock?: boolean;
}

export type Uv = [u: number, v: number];

export interface Face {
  /** Bottom left, bottom right, top left and top right, as seen from the front. */
  corners: Vec3[];
  /** For each corner, from the texture's bottom left. */
  uv: Uv[];
  /** The side that it faces, but for its element's own rotation. */
  side: number;
  texture: string;
  isTinted: boolean;
  isShaded: boolean;
  cull?: number;
}

/** An element as a block state places it. It has a `box` if it is upright, and on whole sixteenths within the voxel. */
export interface Part {
  box?: ShapeBox;
  faces: Face[];
}

const MIDDLE = SHAPE_UNITS / 2;
const CENTRE: Vec3 = [MIDDLE, MIDDLE, MIDDLE];

/** For each side, the sides towards which a texture's right and its top lie. Merged faces are textured in the same way. */
const RIGHT = [5, 4, 1, 1, 0, 1];
const UP = [3, 3, 5, 4, 3, 3];

const towards = (side: number, point: Vec3): number => (side & 1 ? point[side >> 1] : SHAPE_UNITS - point[side >> 1]);

/** Returns where a point lies in a texture that covers one side of the voxel. */
export const project = (side: number, point: Vec3): Uv => [towards(RIGHT[side], point), towards(UP[side], point)];

/** Returns the point on one side of the voxel that lies at a place in its texture. */
function unproject(side: number, [u, v]: Uv): Vec3 {
  const point: Vec3 = [0, 0, 0];
  for (const [direction, length] of [
    [side, SHAPE_UNITS],
    [RIGHT[side], u],
    [UP[side], v],
  ])
    point[direction >> 1] = direction & 1 ? length : SHAPE_UNITS - length;
  return point;
}

/** Turns a point anticlockwise about each axis in turn. `rescale` stretches it so that it still spans the voxel. */
function turned(point: Vec3, origin: Vec3, degrees: number[], rescale = false): Vec3 {
  const offset = vec3((axis) => point[axis] - origin[axis]);
  for (const axis of AXES) {
    const [a, b, angle] = [(axis + 1) % 3, (axis + 2) % 3, (degrees[axis] * Math.PI) / 180];
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const scale = rescale ? 1 / Math.max(Math.abs(cos), Math.abs(sin)) : 1;
    [offset[a], offset[b]] = [scale * (cos * offset[a] - sin * offset[b]), scale * (sin * offset[a] + cos * offset[b])];
  }
  // Rounding also makes the result the same in every engine.
  return vec3((axis) => Math.round(100 * (origin[axis] + offset[axis])) / 100 + 0);
}

export function placeElement(element: Element, { x = 0, y = 0, z = 0, uvlock }: Placement = {}): Part {
  const { from, to, rotation = {}, shade = true } = element;
  const tilt = (['x', 'y', 'z'] as const).map(
    (axis) => (rotation.axis === axis ? rotation.angle : rotation[axis]) ?? 0,
  );
  const place = (point: Vec3): Vec3 => turned(point, CENTRE, [-x, -y, -z]);
  const placeSide = (side: number): number => {
    const point = place(unproject(side, [MIDDLE, MIDDLE]));
    return DIRECTIONS.findIndex((_, other) => towards(other, point) === SHAPE_UNITS);
  };
  if (
    ![...from, ...to, ...tilt, ...(rotation.origin ?? [])].every(Number.isFinite) ||
    placeSide(0) < 0 ||
    placeSide(2) < 0
  )
    throw badInput('has a position or a rotation that the game would refuse');

  const faces = DIRECTIONS.flatMap((direction, side): Face[] => {
    const face = element.faces[direction];
    if (!face) return [];
    const corners = [0, 1, 2, 3].map((corner) => {
      const ends = [side, RIGHT[side] ^ (~corner & 1), UP[side] ^ ((~corner >> 1) & 1)];
      return vec3((axis) => (ends.includes(2 * axis + 1) ? to : from)[axis]);
    });
    const uv = uvOf(
      face,
      corners.map((corner) => project(side, corner)),
    );
    const cull = DIRECTIONS.indexOf(face.cullface as Direction);
    return [
      {
        corners: corners.map((corner) => place(turned(corner, rotation.origin ?? CENTRE, tilt, rotation.rescale))),
        uv: uvlock ? uv.map((at) => project(placeSide(side), place(unproject(side, at)))) : uv,
        side: placeSide(side),
        texture: face.texture,
        isTinted: (face.tintindex ?? -1) >= 0,
        isShaded: shade,
        ...(cull >= 0 && { cull: placeSide(cull) }),
      },
    ];
  });
  const isWhole = [...from, ...to].every((at) => Number.isInteger(at) && at >= 0 && at <= SHAPE_UNITS);
  if (!isWhole || tilt.some(Boolean) || AXES.some((axis) => from[axis] >= to[axis])) return { faces };
  const [a, b] = [place(from), place(to)];
  return { faces, box: [...vec3((axis) => Math.min(a[axis], b[axis])), ...vec3((axis) => Math.max(a[axis], b[axis]))] };
}

/** The corners in clockwise order from the top left. */
const CLOCKWISE = [2, 3, 1, 0];

function uvOf({ uv, rotation = 0 }: ElementFace, projected: Uv[]): Uv[] {
  if (uv && !(uv.length === 4 && uv.every(Number.isFinite))) throw badInput('has a "uv" that is not four numbers');
  const upright = uv
    ? projected.map((_, corner): Uv => [uv[corner & 1 ? 2 : 0], SHAPE_UNITS - uv[corner & 2 ? 1 : 3]])
    : projected;
  return upright.map((_, corner) => upright[CLOCKWISE[(CLOCKWISE.indexOf(corner) - rotation / 90) & 3]]);
}
