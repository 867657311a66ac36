import { COLOR_SHIFTS, MAX_LIGHT, SKY_SHIFT, lightChannel } from '../../light/light-value.js';
import type { Start } from '../../pack/content.js';
import { type Box, type Vec3, boxContains, boxesOverlap } from '../../voxels/box.js';
import type { ChunkStore } from '../../voxels/chunk-store.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';
import { bodyHeight } from './body-height.js';
import { Ground, type Spot } from './ground.js';
import { walkableFloor } from './walk.js';

export interface StartScene extends VoxelModel {
  bounds: Box;
  light: ChunkStore;
  /** The boxes of doors and of props that collide. */
  obstacles: Box[];
}

/** Half the width of a body, in heights, with a small margin. */
const HALF_WIDTH = 0.2;
const EYE_HEIGHT = 0.9;

/** A start that has no ground below it is moved by at most this many body heights. */
const MAX_MOVE = 16;

/** Free space beyond this many body heights does not raise a spot's score. */
const ROOMY = 3;
const VIEW_RANGE = 16;

// How many spots reach the second test, and the third.
const MOST_MEASURED = 80;
const MOST_WALKED = 24;
/** A spot whose share of walkable floor is lower than this is probably in a cupboard or on a shelf. */
const NOOK_SHARE = 0.1;

/** Multiplies the score of a spot whose floor glows, since that is most often magma. */
const GLOWING_FLOOR = 0.1;

interface Choice {
  spot?: Spot;
  score: number;
}

const bearings = (count: number): [dx: number, dz: number][] =>
  // Engines differ in the last bit of a sine, so the values are rounded to give the same pack everywhere.
  Array.from({ length: count }, (_, i) => {
    const yaw = (2 * Math.PI * i) / count;
    return [Math.round(-1024 * Math.sin(yaw)) / 1024, Math.round(-1024 * Math.cos(yaw)) / 1024];
  });

const EIGHT_WAYS = bearings(8);

/**
 * Completes the start that the author gave. By default the body suits the model's scale, stands in a roomy, safe
 * place indoors, and looks into the room.
 */
export function findStart(scene: StartScene, given: Partial<Start> = {}): Start {
  const ground = new Ground(scene, scene.bounds);
  const spots = given.position && given.height ? [] : ground.sampleSpots();
  const height = given.height ?? bodyHeight(ground, spots, scene.materials);
  const position = given.position
    ? keepOverGround(scene, ground, given.position, height)
    : bestPosition(scene, ground, spots, height);
  return { position, yaw: given.yaw ?? bestYaw(ground, position, height), height };
}

/** Edits can leave a start over a hole that goes through the level. It then moves to the nearest floor. */
function keepOverGround(scene: StartScene, ground: Ground, position: Vec3, height: number): Vec3 {
  const [x, y, z] = position;
  const { bounds } = scene;
  const half = height / 6;
  const below: Box = { min: [x - half, bounds.min[1], z - half], max: [x + half, y + height, z + half] };
  if (!boxContains(bounds, x, Math.min(y, bounds.max[1] - 1), z)) return position;
  if (ground.hasSolid(below) || scene.obstacles.some((box) => boxesOverlap(box, below))) return position;

  let nearest = position;
  let distance = MAX_MOVE * height;
  for (let ring = 1; ring < distance; ring++)
    for (let dz = -ring; dz <= ring; dz++)
      for (let dx = -ring; dx <= ring; dx += Math.abs(dz) === ring ? 1 : 2 * ring)
        for (const spot of ground.spotsIn(Math.floor(x) + dx, Math.floor(z) + dz)) {
          const away = Math.sqrt(dx * dx + (spot.y - y) * (spot.y - y) + dz * dz);
          if (away < distance && fits(scene, ground, spot, height)) [nearest, distance] = [feetOn(spot), away];
        }
  return nearest;
}

const feetOn = ({ x, y, z }: Spot): Vec3 => [x + 0.5, y, z + 0.5];

function bestPosition(scene: StartScene, ground: Ground, spots: Spot[], height: number): Vec3 {
  const roofed = spots.filter((spot) => spot.roofed && spot.headroom >= height);
  const open = spots.filter((spot) => !spot.roofed);
  const indoors = bestOf(scene, ground, roofed, height, { score: 0 });
  const { spot } = bestOf(scene, ground, open, height, indoors);
  if (spot) return feetOn(spot);
  const { min, max } = scene.bounds;
  return [(min[0] + max[0]) / 2, max[1], (min[2] + max[2]) / 2];
}

const bestFirst = (a: Choice, b: Choice): number => b.score - a.score;

/**
 * Scores spots in three tests, each slower than the last and run on fewer spots. A test can only lower a score, so a
 * spot that is already behind the best one is skipped.
 */
function bestOf(scene: StartScene, ground: Ground, spots: Spot[], height: number, rival: Choice): Choice {
  const rated = spots
    .map((spot) => ({
      spot,
      score: comfort(scene.light, spot, height) * (ground.glows(spot.x, spot.y - 1, spot.z) ? GLOWING_FLOOR : 1),
    }))
    .toSorted(bestFirst)
    .slice(0, MOST_MEASURED)
    .filter(({ score }) => score > rival.score)
    .map(({ spot, score }) => ({ spot, score: score * roominess(ground, spot, height) }))
    .toSorted(bestFirst);
  let best = rival;
  let walked = 0;
  for (const { spot, score } of rated) {
    if (walked === MOST_WALKED || best.score >= score) break;
    if (!fits(scene, ground, spot, height)) continue;
    const { share, safety } = walkableFloor(ground, spot, height);
    const worth = score * share * safety * (share < NOOK_SHARE ? 0.01 : 1);
    if (worth > best.score) best = { spot, score: worth };
    walked++;
  }
  return best;
}

/** A score from 0 to 1, which is highest for a lit spot under a roof. */
function comfort(light: ChunkStore, spot: Spot, height: number): number {
  const here = light.get(spot.x, spot.y + Math.floor(EYE_HEIGHT * height), spot.z);
  const brightness = Math.max(...[SKY_SHIFT, ...COLOR_SHIFTS].map((shift) => lightChannel(here, shift))) / MAX_LIGHT;
  return shelterOf(spot, lightChannel(here, SKY_SHIFT), height) * (0.4 + Math.min(0.6, brightness));
}

/** A score from 0 to 1, which is highest for a spot that is away from walls and has floor all around. */
function roominess(ground: Ground, { x, y, z }: Spot, height: number): number {
  const eye = y + Math.floor(EYE_HEIGHT * height);
  const [roomy, stride] = [Math.ceil(ROOMY * height), Math.ceil(height / 2)];
  const clear = EIGHT_WAYS.map(([dx, dz]) => ground.clearance(x, eye, z, dx, dz, roomy));
  const floors = EIGHT_WAYS.filter(([dx, dz]) =>
    ground.isSpot(Math.round(x + stride * dx), y, Math.round(z + stride * dz)),
  );
  const space = 1 + clear.reduce((sum, steps) => sum + steps) / 8 + Math.min(...clear, roomy / 2);
  return (space / (1 + 1.5 * roomy)) * ((1 + floors.length) / 9);
}

function shelterOf({ roofed, headroom }: Spot, sky: number, height: number): number {
  // Outdoors, prefer a spot that is low in the level, such as a street, to one on a roof.
  if (!roofed) return 0.03 * Math.min(1, (1 + headroom) / height);
  // With this much sky light, the cover is only eaves, a porch or a tree.
  return (sky >= MAX_LIGHT - 3 ? 0.2 : 1) * Math.min(1, headroom / (2 * height));
}

function fits({ obstacles }: StartScene, ground: Ground, { x, y, z }: Spot, height: number): boolean {
  const reach = Math.round(HALF_WIDTH * height);
  const tall = Math.ceil(height);
  const body: Box = { min: [x - reach, y, z - reach], max: [x + reach + 1, y + tall, z + reach + 1] };
  if (obstacles.some((box) => boxesOverlap(box, body))) return false;
  for (let bz = body.min[2]; bz < body.max[2]; bz++)
    for (let bx = body.min[0]; bx < body.max[0]; bx++) if (ground.headroom(bx, y, bz, tall) < tall) return false;
  return true;
}

/** Finds the direction with the longest lines of sight and a clear way to walk. A line that leaves the level counts for nothing. */
function bestYaw(ground: Ground, [x, y, z]: Vec3, height: number): number {
  const range = Math.ceil(VIEW_RANGE * height);
  const eye = Math.floor(y + EYE_HEIGHT * height);
  const depths = bearings(24).map(([dx, dz]) => {
    const clear = ground.clearance(Math.floor(x), eye, Math.floor(z), dx, dz, range);
    const leaves = !boxContains(ground.bounds, x + clear * dx, eye, z + clear * dz);
    return leaves ? 0 : Math.sqrt(clear);
  });
  const [knee, strides] = [Math.floor(y + height / 3), Math.ceil(ROOMY * height)];
  const views = bearings(24).map(([dx, dz], i) => {
    const depth = [1, 2, 3, 2, 1].reduce((sum, weight, j) => sum + weight * depths.at((i + j - 2) % depths.length)!, 0);
    return depth * (strides + ground.clearance(Math.floor(x), knee, Math.floor(z), dx, dz, strides));
  });
  return (360 * views.indexOf(Math.max(...views))) / views.length;
}
