import { doorFrame, panelledDoor } from './furniture/trim.js';
import type { House } from './house.js';
import { STOREY } from './plan.js';
import { kindOf } from './room-kinds.js';
import { type Bay, type Room, letterAt } from './room.js';
import { about, opposite } from './wall.js';

export const DOOR_WIDTH = 4;
const DOOR_HEIGHT = 7;
/** The floor that stays clear before a doorway. */
const APPROACH = 4;
/** From the edge of a cell to the middle of a doorway that is off to one side. */
const CORNER_DISTANCE = 5;

/** Doors are hinged on the left, as seen from the room that they swing into. */
const LEFT_EDGES = { north: '-x', east: '-z', south: '+x', west: '+z' } as const;

/** Opens every room to a corridor or the hall, and the corridors to each other. */
export function cutDoorways(house: House, room: Room): void {
  const facing = (letters: string): Bay[] =>
    room.bays.filter((bay) => bay.up === 0 && letters.includes(letterAt(bay.beyond)));
  const { entrance, exits = [] } = kindOf(room);
  if (room.letter === '|' || room.letter === '-') {
    const ends = facing('-H').filter((bay) => bay.width < STOREY);
    for (const bay of ends) cutDoorway(house, room, bay, bay.middle);
    return;
  }
  const bays = entrance === 'none' ? [] : facing('-|H');
  if (bays.length > 0) {
    const bay = bays[bays.length === 3 ? 1 : 0];
    // Doorways that are off to one side do not line up across a corridor, and leave more wall for furniture.
    const aside = entrance !== 'middle' && bays.length !== 3 && bay.width > STOREY;
    cutDoorway(house, room, bay, bay.middle - (aside ? bay.width / 2 - CORNER_DISTANCE : 0), entrance === 'door');
  }
  for (const side of exits) {
    const wall = room.walls[side];
    const bay = room.bays.find((other) => other.wall === wall && other.middle === wall.length / 2)!;
    if (!room.doorways.some((doorway) => doorway.wall === wall)) cutDoorway(house, room, bay, bay.middle);
  }
}

function cutDoorway(house: House, room: Room, { wall, beyond }: Bay, along: number, shut = false): void {
  const span = about(along, DOOR_WIDTH);
  const approach = wall.box(about(along, DOOR_WIDTH + 1.6), [0, DOOR_HEIGHT + 1], [-2 - APPROACH, APPROACH]);
  const other = house.roomAt(beyond);
  house.voxels.fill(wall.box(span, [0, DOOR_HEIGHT], [-2, 0]), undefined);
  house.place({
    model: doorFrame[room.floor < 0 ? 'walnut' : 'white'],
    position: wall.point(along, 0, -1),
    yaw: wall.yaw,
  });
  room.taken.push(approach);
  room.doorways.push({ wall, along });
  other?.taken.push(approach);
  if (other?.floor === room.floor) {
    const otherWall = other.walls[opposite(wall.side)];
    other.doorways.push({ wall: otherWall, along: otherWall.alongOf(wall.point(along, 0, 0)) });
  }
  if (shut) {
    const { doors } = house.lists;
    const name = `${kindOf(room).name} ${doors.length + 1}`;
    const box = wall.box(span, [0, DOOR_HEIGHT], [-1, 0]);
    doors.push({
      name,
      ...box,
      color: '#6e4226',
      model: house.use(panelledDoor),
      edge: LEFT_EDGES[wall.side],
      angle: -95,
    });
  } else
    house.links.push({
      ends: [house.placeIn(room, 0), house.placeAt(beyond)],
      path: [wall.point(along, 0, APPROACH - 1), wall.point(along, 0, -2 - APPROACH)],
    });
}
