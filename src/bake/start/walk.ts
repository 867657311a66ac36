import { COMPASS, type Ground, type Spot } from './ground.js';

/** The flood fill stops after this many places. They are one pace apart: a third of the body's height, or one voxel. */
const ENOUGH_PACES = 300;

/** A place is safe if lava and the level's edge are this many paces away. */
const SAFE_PACES = 8;

/** Flood-fills the floor that a body can reach on foot. It returns its size and its safety, each from 0 to 1. */
export function walkableFloor(ground: Ground, from: Spot, height: number): { share: number; safety: number } {
  const pace = Math.max(1, Math.round(height / 3));
  const body = Math.ceil(height);
  // The fill never spans 1,024 paces, so ten bits for each axis identify a place.
  const keyOf = (x: number, y: number, z: number): number =>
    (((x - from.x) / pace) & 1023) | (((y / pace) & 1023) << 10) | ((((z - from.z) / pace) & 1023) << 20);
  const seen = new Set([keyOf(from.x, from.y, from.z)]);
  const queue = [from.x, from.y, from.z];
  let safety = 1;
  for (let head = 0; head < queue.length && seen.size < ENOUGH_PACES; head += 3)
    for (const direction of COMPASS) {
      let x = queue[head];
      let y: number | undefined = queue[head + 1];
      let z = queue[head + 2];
      for (let i = 0; i < pace && y !== undefined; i++)
        y = floorAfterStep(ground, (x += direction[0]), y, (z += direction[1]), body, pace);
      const paces = (Math.abs(x - from.x) + Math.abs(z - from.z)) / pace;
      if (y === undefined && paces < safety * SAFE_PACES && ground.isDeadly(x, queue[head + 1], z))
        safety = paces / SAFE_PACES;
      if (y === undefined || seen.has(keyOf(x, y, z))) continue;
      seen.add(keyOf(x, y, z));
      queue.push(x, y, z);
    }
  return { share: Math.min(1, seen.size / ENOUGH_PACES), safety };
}

/** Returns the floor height in this column for a body that enters at `y` and can step up or down by `step`. */
function floorAfterStep(
  ground: Ground,
  x: number,
  y: number,
  z: number,
  body: number,
  step: number,
): number | undefined {
  for (let floor = y + step; floor >= y - step; floor--) {
    if (!ground.isSpot(x, floor, z)) continue;
    const needed = body + Math.max(0, y - floor);
    return ground.headroom(x, floor, z, needed) === needed ? floor : undefined;
  }
  return undefined;
}
