import { boxSize } from '../../voxels/box.js';
import type { Material } from '../../voxels/materials.js';
import { COMPASS, type Ground, type Spot } from './ground.js';

/** A player's height where a voxel is a metre. */
const BLOCK_HEIGHT = 1.8;

/** If the rooms and doorways suggest a body shorter than this, a voxel is taken to be a metre. */
const SMALLEST_FINE_HEIGHT = 5;

// The body is at most this fraction of a room's height, of a doorway's height, and of the model's longer side.
const OF_ROOM = 0.55;
const OF_DOORWAY = 0.8;
const OF_FOOTPRINT = 0.25;

/** If less of its space than this is covered, a model has no roof, and what covers it is tables and shelves. */
const INDOOR_SHARE = 0.15;

/** If less of its space than this is over level floor, a model is caves or hills, which give no scale. */
const LEVEL_SHARE = 0.6;

const MOST_PROBED = 150;

const total = (spots: Spot[]): number => spots.reduce((sum, spot) => sum + spot.headroom, 0);

/** A height that suits the model's scale, judged by its rooms and doorways. */
export function bodyHeight(ground: Ground, spots: Spot[], materials: readonly Material[]): number {
  if (materials.some(({ name }) => name.startsWith('minecraft:'))) return BLOCK_HEIGHT;
  const roofed = spots.filter((spot) => spot.roofed);
  const rooms = total(roofed) >= INDOOR_SHARE * total(spots) ? roofed : spots;
  const [width, , depth] = boxSize(ground.bounds);
  const tallest = Math.min(OF_ROOM * typicalHeadroom(rooms), OF_FOOTPRINT * Math.max(width, depth));
  if (tallest < SMALLEST_FINE_HEIGHT) return BLOCK_HEIGHT;

  const sample = rooms.slice(0, MOST_PROBED);
  if (total(sample.filter((spot) => isOnLevelFloor(ground, spot))) < LEVEL_SHARE * total(sample)) return BLOCK_HEIGHT;
  const doorways = sample.flatMap((spot) => COMPASS.flatMap(([dx, dz]) => doorwayAhead(ground, spot, dx, dz) ?? []));
  const doorway = doorways.toSorted((a, b) => a - b)[doorways.length >> 1] ?? Infinity;
  const height = Math.min(tallest, OF_DOORWAY * doorway);
  return height < SMALLEST_FINE_HEIGHT ? BLOCK_HEIGHT : Math.floor(height);
}

/** The median headroom, with each spot weighted by its own headroom. */
function typicalHeadroom(spots: Spot[]): number {
  let left = total(spots) / 2;
  return spots.toSorted((a, b) => a.headroom - b.headroom).find((spot) => (left -= spot.headroom) <= 0)?.headroom ?? 0;
}

function isOnLevelFloor(ground: Ground, { x, y, z, headroom }: Spot): boolean {
  const far = Math.ceil(headroom / 2);
  const level = ([dx, dz]: readonly [number, number]): boolean =>
    [far, Math.ceil(far / 2)].every((steps) => ground.isSpot(x + steps * dx, y, z + steps * dz));
  return COMPASS.slice(0, 2).some(level) && COMPASS.slice(2).some(level);
}

/** The height of the gap under the next wall, if there is one. A table has no wall on top, and so is no doorway. */
function doorwayAhead(ground: Ground, { x, y, z, headroom }: Spot, dx: number, dz: number): number | undefined {
  const high = Math.floor(0.9 * headroom);
  const reach = 4 * headroom;
  const steps = ground.clearance(x, y + high, z, dx, dz, reach) + 1;
  const [wallX, wallZ] = [x + steps * dx, z + steps * dz];
  if (steps > reach || !ground.isSpot(wallX, y, wallZ)) return undefined;
  const gap = ground.headroom(wallX, y, wallZ, high);
  for (let above = gap; above < high; above++) if (ground.isFree(wallX, y + above, wallZ)) return undefined;
  return gap >= 2 ? gap : undefined;
}
