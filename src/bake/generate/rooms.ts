import { type Box, type Vec3, boxOf } from '../../voxels/box.js';
import { AIR } from '../../voxels/materials.js';
import type { Canvas } from './canvas.js';
import { type SharedWall, STOREY_HEIGHT, planBuilding } from './floor-plan.js';
import { RoomDecorator } from './room-decor.js';

const DOOR_WIDTH = 2;
const DOOR_HEIGHT = 3;
/** A long wall gets a doorway about this often, so that there is more than one way round. */
const DOOR_SPACING = 24;
const WINDOW_WIDTH = 3;
const WINDOW_CHANCE = 0.12;
const STAIR_WIDTH = 2;

/** Builds a sealed building in which every room can be reached on foot. */
export function buildRooms(canvas: Canvas): void {
  const { rooms, walls, storeys } = planBuilding(canvas);
  const decorator = new RoomDecorator(canvas);
  const wood = canvas.material('wood', 0x7a5233);
  const glass = canvas.material('glass', 0xbfe3f2, { kind: 'translucent', opacity: 0.3 });
  for (const room of rooms) decorator.build(room);
  storeys.slice(0, -1).forEach(({ wings }, storey) => {
    for (const wing of wings) buildStairs(canvas, wing, storey % 2 === 1, wood);
  });
  for (const wall of walls) cutOpenings(canvas, wall, wood, glass);
}

/** Builds stairs along a wall from one corner of a wing. Storeys take opposite corners in turn, so no shaft forms. */
function buildStairs(canvas: Canvas, { min, max }: Box, farCorner: boolean, wood: number): void {
  const z = farCorner ? max[2] - 1 - STAIR_WIDTH : min[2] + 1;
  const floor = min[1] + 1;
  for (let step = 1; step < STOREY_HEIGHT; step++) {
    const x = farCorner ? max[0] - 2 - step : min[0] + 1 + step;
    canvas.fill(x, floor, z, x + 1, floor + step, z + STAIR_WIDTH, wood);
    if (step > 1) canvas.fill(x, floor + step, z, x + 1, floor + STOREY_HEIGHT, z + STAIR_WIDTH, AIR);
  }
}

/** Cuts the doorways of one shared wall, and now and then a window. */
function cutOpenings(canvas: Canvas, wall: SharedWall, wood: number, glass: number): void {
  const { min, max } = wall.box;
  const along = 2 - wall.axis;
  const length = max[along] - min[along];
  const height = Math.min(DOOR_HEIGHT, max[1] - min[1] - 2);
  const count = Math.max(1, Math.round(length / DOOR_SPACING));
  for (let part = 0; part < count; part++) {
    const from = min[along] + Math.floor((part * length) / count);
    const to = min[along] + Math.floor(((part + 1) * length) / count);
    const framed = findBareWall(canvas, wall, from, to, DOOR_WIDTH + 2);
    if (framed !== undefined && height === DOOR_HEIGHT) {
      canvas.voxels.fill(wallBox(wall, framed, DOOR_WIDTH + 2, 0, height + 1), wood);
      canvas.voxels.fill(wallBox(wall, framed + 1, DOOR_WIDTH, 0, height), AIR);
    } else {
      const gap = findBareWall(canvas, wall, from, to, 1);
      if (gap !== undefined) canvas.voxels.fill(wallBox(wall, gap, 1, 0, height), AIR);
    }
    if (canvas.random() >= WINDOW_CHANCE) continue;
    const window = findBareWall(canvas, wall, from, to, WINDOW_WIDTH + 2);
    if (window !== undefined) canvas.voxels.fill(wallBox(wall, window + 1, WINDOW_WIDTH, 1, height), glass);
  }
}

/** Finds a random stretch of unbroken wall between `from` and `to`, `width` long, with free floor on both sides. */
function findBareWall(canvas: Canvas, wall: SharedWall, from: number, to: number, width: number): number | undefined {
  const places = to - from - width + 1;
  const first = canvas.between(0, places - 1);
  for (let tried = 0; tried < places; tried++) {
    const start = from + ((first + tried) % places);
    let bare = 0;
    while (bare < width && isBare(canvas, wall, start + bare)) bare++;
    if (bare === width) return start;
  }
  return undefined;
}

function isBare({ voxels }: Canvas, wall: SharedWall, along: number): boolean {
  const isAir = (across: number, up: number): boolean => voxels.get(...wallPoint(wall, along, across, up)) === AIR;
  return !isAir(0, 0) && isAir(-2, 0) && !isAir(-2, -1) && isAir(1, 0) && !isAir(1, -1);
}

/** Returns a box that goes through the walls of both rooms. Heights count from the floor's surface. */
const wallBox = (wall: SharedWall, along: number, width: number, bottom: number, top: number): Box =>
  boxOf(wallPoint(wall, along, -1, bottom), wallPoint(wall, along + width, 1, top));

function wallPoint({ box, axis, at }: SharedWall, along: number, across: number, up: number): Vec3 {
  const y = box.min[1] + 1 + up;
  return axis === 0 ? [at + across, y, along] : [along, y, at + across];
}
