import type { Level } from '../../level/level.js';
import type { Box, Vec3 } from '../../voxels/box.js';
import { BODY_WIDTH, bodyBox } from './body.js';
import type { Collider } from './collider.js';

/** The search tries this many columns, which reaches about 20 body heights in the open. */
const MAX_COLUMNS = 8000;

const NEIGHBOURS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/** Whether anything would stop a box that falls from here. Voxels that are not loaded count as solid. */
export function hasGroundBelow(level: Level, collider: Collider, box: Box): boolean {
  const drop = box.min[1] - level.bounds.min[1];
  return drop > 0 && collider.sweep(box, 1, -drop) > -drop;
}

/**
 * Finds the place nearest to `start` that has ground somewhere below it, and loads the voxels that it looks at.
 *
 * It is a breadth-first search over columns as wide as the body. It spreads only through open space, so the result is
 * in the same room. If that room has no floor left, the result is the top of the nearest wall.
 */
export async function findFooting(
  level: Level,
  collider: Collider,
  start: Readonly<Vec3>,
  height: number,
): Promise<Vec3 | undefined> {
  const width = BODY_WIDTH * height;
  const columns = new Map([['0,0', [0, 0]]]);
  const walls: Vec3[] = [];
  const loadedBoxAt = async (feet: Vec3): Promise<Box> => {
    const box = bodyBox(feet, height);
    await level.load({ min: [box.min[0], Math.min(box.min[1], level.bounds.min[1]), box.min[2]], max: box.max });
    return box;
  };

  for (const [i, k] of columns.values()) {
    const feet: Vec3 = [start[0] + i * width, start[1], start[2] + k * width];
    const box = await loadedBoxAt(feet);
    const isBlocked = collider.probe(box) === 'solid';
    if (isBlocked) walls.push(feet);
    else if (hasGroundBelow(level, collider, box)) return feet;
    if (!isBlocked && columns.size < MAX_COLUMNS)
      for (const [di, dk] of NEIGHBOURS) columns.set(`${i + di},${k + dk}`, [i + di, k + dk]);
  }

  const [feet] = walls;
  while (feet && collider.probe(await loadedBoxAt(feet)) === 'solid') feet[1] += width;
  return feet;
}
