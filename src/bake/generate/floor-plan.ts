import { type Box, boxSize, splitBox } from '../../voxels/box.js';
import type { Canvas } from './canvas.js';

/** A storey is a floor, five open voxels and a ceiling. */
export const STOREY_HEIGHT = 7;
/** This is the narrowest room, its walls included, that holds a flight of stairs. */
const MIN_ROOM = 10;
/** A room is split while it is longer than a limit drawn from this range. */
const ROOM_LIMIT = [18, 37] as const;
const MAX_WING = 64;

/** The plane `axis = at` within `box`, where two parts of a storey meet. */
export interface SharedWall {
  box: Box;
  axis: number;
  at: number;
}

export interface FloorPlan {
  /** Each room's box includes its walls, floor and ceiling, so the boxes tile the building. */
  rooms: Box[];
  /** A doorway through each of these joins all rooms of a storey. */
  walls: SharedWall[];
  /** Storeys are listed from the bottom up. Every storey is divided into the same wings, so a wing's corner is a room's corner on all of them. */
  storeys: { wings: Box[] }[];
}

export function planBuilding(canvas: Canvas): FloorPlan {
  const [width, height, depth] = canvas.size;
  const footprint: Box = { min: [0, 0, 0], max: [width, 1, depth] };
  const wingWalls: SharedWall[] = [];
  const wings = divide(canvas, footprint, () => MAX_WING, MAX_WING / 3, wingWalls);
  const count = Math.min(width, depth) < MIN_ROOM ? 1 : Math.max(1, Math.floor(height / STOREY_HEIGHT));
  const plan: FloorPlan = { rooms: [], walls: [], storeys: [] };
  for (let storey = 0; storey < count; storey++) {
    const top = storey === count - 1 ? height : (storey + 1) * STOREY_HEIGHT;
    const lift = ({ min, max }: Box): Box => ({
      min: [min[0], storey * STOREY_HEIGHT, min[2]],
      max: [max[0], top, max[2]],
    });
    for (const wall of wingWalls) plan.walls.push({ ...wall, box: lift(wall.box) });
    plan.storeys.push({ wings: wings.map(lift) });
    for (const wing of plan.storeys[storey].wings)
      plan.rooms.push(...divide(canvas, wing, () => canvas.between(...ROOM_LIMIT), MIN_ROOM, plan.walls));
  }
  return plan;
}

/** Cuts across the longer side until the parts are within `limit`, and notes each cut in `walls`. */
function divide(canvas: Canvas, box: Box, limit: () => number, shortest: number, walls: SharedWall[]): Box[] {
  const size = boxSize(box);
  const axis = size[0] >= size[2] ? 0 : 2;
  if (size[axis] < 2 * shortest || size[axis] <= limit()) return [box];
  const margin = Math.floor(Math.max(shortest, size[axis] / 3));
  const at = canvas.between(box.min[axis] + margin, box.max[axis] - margin);
  walls.push({ box, axis, at });
  return splitBox(box, axis, at).flatMap((part) => divide(canvas, part, limit, shortest, walls));
}
