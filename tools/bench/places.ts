import { type Level, type Vec3, boxSize, vec3 } from 'voxleaf';
import { repeat } from './statistics.js';

const TRIES = 2000;

const isRoofed = async (level: Level, [x, y, z]: Vec3): Promise<boolean> =>
  (await level.raycast([x, y + 0.5, z], [0, 1, 0], { doors: false })) !== undefined;

/** Picks a random place to stand. It is under a roof if the level's start is, and otherwise under the sky. */
export async function standingPlace(level: Level, random: () => number): Promise<Vec3> {
  const { bounds, content } = level;
  const size = boxSize(bounds);
  const roofed = await isRoofed(level, content.start.position);
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const from = vec3((axis) => bounds.min[axis] + Math.floor(random() * size[axis]) + 0.5);
    const floor = await level.raycast(from, [0, -1, 0], { stopsAt: ({ solid }) => solid });
    if (!floor?.distance) continue;
    const feet = floor.point;
    const above = await level.raycast([feet[0], feet[1] + 0.01, feet[2]], [0, 1, 0]);
    if (above ? roofed && above.distance > content.start.height : !roofed) return feet;
  }
  return content.start.position;
}

export const eyePlaces = (level: Level, count: number, random: () => number): Promise<Vec3[]> =>
  repeat(count, async () => {
    const [x, y, z] = await standingPlace(level, random);
    return [x, y + 0.9 * level.content.start.height, z];
  });
