import { type Box, type Vec3, seededRandom } from 'voxleaf';
import { FABRICS, type Fabric } from './furniture/colors.js';
import { CELLAR, FLOORS, STOREY, trackStart } from './plan.js';
import { OUTWARD, SIDES, type Side, Wall } from './wall.js';

/** Column, floor and row of the plan. */
export type Cell = Vec3;

/** One cell's share of a room's wall. */
export interface Bay {
  wall: Wall;
  /** Along the wall. */
  middle: number;
  width: number;
  /** The height of this cell's floor above the room's. */
  up: number;
  beyond: Cell;
}

export const letterAt = ([column, floor, row]: Cell): string => FLOORS[floor - CELLAR]?.[row]?.[column] ?? '_';

export const isOutdoors = (cell: Cell): boolean => '._'.includes(letterAt(cell));

export class Room {
  readonly letter: string;
  /** Its lowest, north-western cell. */
  readonly cell: Cell;
  readonly floor: number;
  /** The open space, without the walls. */
  readonly box: Box;
  readonly walls: Record<Side, Wall>;
  readonly bays: Bay[];
  /** The middle of each cell of its lowest floor. */
  readonly middles: Vec3[] = [];
  readonly random: () => number;
  readonly fabric: Fabric;
  /** The space that doorways, windows, stairs and furniture have taken. */
  readonly taken: Box[] = [];
  /** Doorways at floor level, the main one first. */
  readonly doorways: { wall: Wall; along: number }[] = [];

  /** From the cell `first` up to the cell `end`, which is left out. */
  constructor(first: Cell, end: Cell) {
    this.letter = letterAt(first);
    this.cell = first;
    this.floor = first[1];
    this.box = {
      min: [trackStart(first[0]) + 1, first[1] * STOREY, trackStart(first[2]) + 1],
      max: [trackStart(end[0]) - 1, end[1] * STOREY - 2, trackStart(end[2]) - 1],
    };
    const [north, east, south, west] = SIDES.map((side) => new Wall(this.box, side));
    this.walls = { north, east, south, west };
    this.random = seededRandom(first[0] + 16 * first[1] + 256 * first[2]);
    this.fabric = this.pick(Object.keys(FABRICS) as Fabric[]);
    this.bays = cellsIn(first, end).flatMap((cell) => this.baysOf(cell, first, end));
    for (const cell of cellsIn(first, end)) if (cell[1] === this.floor) this.middles.push(middleOf(cell));
  }

  get height(): number {
    return this.box.max[1] - this.box.min[1];
  }

  /** A point at shares of its width and depth, `up` voxels above the floor. */
  point(x: number, up: number, z: number): Vec3 {
    const { min, max } = this.box;
    return [min[0] + x * (max[0] - min[0]), min[1] + up, min[2] + z * (max[2] - min[2])];
  }

  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.random() * choices.length)];
  }

  private baysOf(cell: Cell, first: Cell, end: Cell): Bay[] {
    return SIDES.flatMap((side) => {
      const [dx, dz] = OUTWARD[side];
      const beyond: Cell = [cell[0] + dx, cell[1], cell[2] + dz];
      if (beyond.every((value, axis) => value >= first[axis] && value < end[axis])) return [];
      const wall = this.walls[side];
      const track = cell[dx === 0 ? 0 : 2];
      const width = trackStart(track + 1) - trackStart(track);
      return [{ wall, middle: wall.alongOf(middleOf(cell)), width, up: (cell[1] - this.floor) * STOREY, beyond }];
    });
  }
}

export function middleOf([column, floor, row]: Cell): Vec3 {
  return [
    (trackStart(column) + trackStart(column + 1)) / 2,
    floor * STOREY,
    (trackStart(row) + trackStart(row + 1)) / 2,
  ];
}

export function cellsIn(first: Cell, end: Cell): Cell[] {
  const cells: Cell[] = [];
  for (let floor = first[1]; floor < end[1]; floor++)
    for (let row = first[2]; row < end[2]; row++)
      for (let column = first[0]; column < end[0]; column++) cells.push([column, floor, row]);
  return cells;
}
