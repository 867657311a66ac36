import { type Box, type Vec3, boxOf } from 'voxleaf';

export const SIDES = ['north', 'east', 'south', 'west'] as const;

export type Side = (typeof SIDES)[number];

/** Towards each side, in x and z. */
export const OUTWARD: Record<Side, [number, number]> = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

export const opposite = (side: Side): Side => SIDES[(SIDES.indexOf(side) + 2) % 4];

/**
 * One inner face of a box, with coordinates of its own: `along` runs to the right as you face it, `up` from the floor,
 * and `out` from the face into the room. So the wall's own voxels lie at negative `out`.
 */
export class Wall {
  readonly side: Side;
  readonly length: number;
  /** Turns a model that faces +Z so that its back is to this wall. */
  readonly yaw: number;
  private readonly origin: Vec3;
  private readonly outward: [number, number];

  constructor({ min, max }: Box, side: Side) {
    const index = SIDES.indexOf(side);
    this.side = side;
    this.length = index % 2 ? max[2] - min[2] : max[0] - min[0];
    this.yaw = (360 - 90 * index) % 360;
    this.origin = [index === 1 || index === 2 ? max[0] : min[0], min[1], index >= 2 ? max[2] : min[2]];
    this.outward = OUTWARD[side];
  }

  point(along: number, up: number, out: number): Vec3 {
    const [x, y, z] = this.origin;
    const [dx, dz] = this.outward;
    return [x - dz * along - dx * out, y + up, z + dx * along - dz * out];
  }

  box(along: readonly number[], up: readonly number[], out: readonly number[]): Box {
    return boxOf(this.point(along[0], up[0], out[0]), this.point(along[1], up[1], out[1]));
  }

  alongOf([x, , z]: Readonly<Vec3>): number {
    return this.outward[0] * (z - this.origin[2]) - this.outward[1] * (x - this.origin[0]);
  }
}

/** A span of `width` about `middle`. */
export const about = (middle: number, width: number): [number, number] => [middle - width / 2, middle + width / 2];
