import { type Vec3, vec3 } from 'voxleaf';
import { Draft } from '../draft.js';
import { CELLAR, FLOORS, HALF_WIDTH, STOREY, TRACKS, VOXELS_PER_METRE } from './plan.js';
import { type Cell, Room, cellsIn, isOutdoors, letterAt } from './room.js';

/** The park reaches this far from the origin. */
export const HALF_PARK = HALF_WIDTH + 64;

/** Somewhere in which a walker can go straight from one way out to another. A gallery is a place of its own. */
export type Place = string;

/** A doorway or a flight of stairs. */
export interface Link {
  ends: [Place, Place];
  /** Where the feet go, from the first end to the second. */
  path: Vec3[];
}

/** The manor while it is being built: the rooms of the plan, and the ways between them. */
export class House extends Draft {
  readonly rooms: Room[] = [];
  readonly links: Link[] = [];
  private readonly roomOfCell = new Map<string, Room>();

  constructor() {
    super({ min: [-HALF_PARK, -STOREY - 1, -HALF_PARK], max: [HALF_PARK, 9 * STOREY, HALF_PARK] }, VOXELS_PER_METRE);
    for (const cell of cellsIn([0, CELLAR, 0], [TRACKS.length, FLOORS.length + CELLAR, TRACKS.length])) {
      if (isOutdoors(cell) || this.roomAt(cell)) continue;
      const end = vec3((axis) => endOfRun(cell, axis));
      const room = new Room(cell, end);
      this.rooms.push(room);
      for (const part of cellsIn(cell, end)) this.roomOfCell.set(part.join(), room);
    }
  }

  roomAt(cell: Cell): Room | undefined {
    return this.roomOfCell.get(cell.join());
  }

  placeAt(cell: Cell): Place {
    const room = this.roomAt(cell);
    return room ? this.placeIn(room, (cell[1] - room.floor) * STOREY) : letterAt(cell);
  }

  placeIn(room: Room, up: number): Place {
    return `${this.rooms.indexOf(room)}+${up}`;
  }
}

function endOfRun(first: Cell, axis: number): number {
  const letter = letterAt(first);
  const joins = /[A-Z]/.test(letter) || (/[-|]/.test(letter) && axis !== 1);
  const cell: Cell = [...first];
  do cell[axis]++;
  while (joins && letterAt(cell) === letter);
  return cell[axis];
}
