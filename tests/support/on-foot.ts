import type { Vec3 } from '../../src/voxels/box.js';

export interface Body {
  /** In whole voxels. */
  width: number;
  height: number;
}

const STEPS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/**
 * Every place that a body reaches from `start` without jumping or falling: steps of at most one voxel up or down.
 * A place is the low corner of the body's box. The ground must end somewhere, or the walk does not.
 */
export function walkFrom(start: Vec3, isSolid: (x: number, y: number, z: number) => boolean, body: Body): Vec3[] {
  const blocked = (x: number, z: number, bottom: number, top: number) => {
    for (let y = bottom; y < top; y++)
      for (let dz = 0; dz < body.width; dz++)
        for (let dx = 0; dx < body.width; dx++) if (isSolid(x + dx, y, z + dz)) return true;
    return false;
  };
  const key = (x: number, y: number, z: number) => (x & 2047) | ((z & 2047) << 11) | ((y & 255) << 22);
  const seen = new Set([key(...start)]);
  const places = [start];
  for (const [x, y, z] of places)
    for (const [dx, dz] of STEPS)
      for (const to of [y, y + 1, y - 1]) {
        if (seen.has(key(x + dx, to, z + dz)) || !blocked(x + dx, z + dz, to - 1, to)) continue;
        const head = Math.max(y, to) + body.height;
        if (blocked(x + dx, z + dz, to, head) || blocked(x, z, y + body.height, head)) continue;
        seen.add(key(x + dx, to, z + dz));
        places.push([x + dx, to, z + dz]);
      }
  return places;
}
