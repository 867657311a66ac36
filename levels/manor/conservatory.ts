import { growBox } from 'voxleaf';
import type { Block } from '../voxel-grid.js';
import { GLASS } from './facade.js';
import type { House } from './house.js';
import type { Room } from './room.js';

const FRAME = 0xf3eee2;
const PANE = 6;

/** Turns the walls that stand in the courtyard, and the ceiling, into glass in a white frame. */
export function glazeConservatory({ voxels }: House, { box, walls, height }: Room): void {
  const { min, max } = growBox(box, 1);
  const isBar = (value: number, axis: number): boolean =>
    value === min[axis] ||
    value === max[axis] - 1 ||
    Math.floor(Math.abs(value + 0.5 - (min[axis] + max[axis]) / 2)) % PANE === 2;
  for (const wall of [walls.west, walls.south, walls.east]) {
    const axis = wall.side === 'south' ? 0 : 2;
    const glazing = (x: number, y: number, z: number): Block => (y === 1 || isBar(axis ? z : x, axis) ? FRAME : GLASS);
    voxels.fill(wall.box([-1, wall.length + 1], [1, height], [-1, 0]), glazing);
  }
  voxels.fill({ min: [min[0], height, min[2] + 1], max: [max[0], height + 1, max[2]] }, (x, _, z) =>
    isBar(x, 0) || z === max[2] - 1 || z === min[2] + 1 ? FRAME : GLASS,
  );
}
