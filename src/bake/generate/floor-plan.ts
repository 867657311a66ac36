import { type Box, boxSize, splitBox } from '../../voxels/box.js';
import type { Canvas } from './canvas.js';

/** Floor, five open voxels, ceiling. */
export const STOREY_HEIGHT = 7;
/** With its shell, the narrowest room that holds a flight of stairs. */
const MIN_ROOM = 10;
/** A room is split while it is longer than a limit drawn from this range. */
const ROOM_LIMIT = [18, 37] as const;
const MAX_WING = 64;

/** The plane `axis = at` within `box`, where two parts of a storey meet. */
export interface Party {
  box: Box;
  axis: number;
  at: number;
}

export interface FloorPlan {
  /** With their shells. They tile the building. */
  rooms: Box[];
  /** A doorway through each of these joins all rooms of a storey. */
  parties: Party[];
  /** Bottom up. Every storey is divided into the same wings, so a wing's corner is a room's corner on all of them. */
  storeys: { wings: Box[] }[];
}

export function planBuilding(canvas: Canvas): FloorPlan {
  const [width, height, depth] = canvas.size;
  const footprint: Box = { min: [0, 0, 0], max: [width, 1, depth] };
  const wingParties: Party[] = [];
  const wings = divide(canvas, footprint, () => MAX_WING, MAX_WING / 3, wingParties);
  const count = Math.min(width, depth) < MIN_ROOM ? 1 : Math.max(1, Math.floor(height / STOREY_HEIGHT));
  const plan: FloorPlan = { rooms: [], parties: [], storeys: [] };
  for (let storey = 0; storey < count; storey++) {
    const top = storey === count - 1 ? height : (storey + 1) * STOREY_HEIGHT;
    const lift = ({ min, max }: Box): Box => ({
      min: [min[0], storey * STOREY_HEIGHT, min[2]],
      max: [max[0], top, max[2]],
    });
    for (const party of wingParties) plan.parties.push({ ...party, box: lift(party.box) });
    plan.storeys.push({ wings: wings.map(lift) });
    for (const wing of plan.storeys[storey].wings)
      plan.rooms.push(...divide(canvas, wing, () => canvas.between(...ROOM_LIMIT), MIN_ROOM, plan.parties));
  }
  return plan;
}

/** Cuts across the longer side until the parts are within `limit`, and notes each cut in `parties`. */
function divide(canvas: Canvas, box: Box, limit: () => number, shortest: number, parties: Party[]): Box[] {
  const size = boxSize(box);
  const axis = size[0] >= size[2] ? 0 : 2;
  if (size[axis] < 2 * shortest || size[axis] <= limit()) return [box];
  const margin = Math.floor(Math.max(shortest, size[axis] / 3));
  const at = canvas.between(box.min[axis] + margin, box.max[axis] - margin);
  parties.push({ box, axis, at });
  return splitBox(box, axis, at).flatMap((part) => divide(canvas, part, limit, shortest, parties));
}
