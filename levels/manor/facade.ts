import { boxesOverlap } from 'voxleaf';
import type { Block } from '../voxel-grid.js';
import { type Finish, masonry } from './finishes.js';
import { curtains, sash } from './furniture/trim.js';
import type { House } from './house.js';
import { STOREY } from './plan.js';
import { kindOf } from './room-kinds.js';
import { type Bay, type Room, isOutdoors } from './room.js';
import { about } from './wall.js';

export const DRESSING = 0xe4dac2;
export const GLASS: Block = { color: 0xcfe6f2, opacity: 0.16 };
export const brick = masonry(0xb4664a, 0.26);

const WINDOW_WIDTH = 4;
const WINDOW = [3, 9];
const LANCET = [6, 19];
const STAINS: Block[] = [0xd8384a, 0x3f6fe0, 0xf2c23a, 0x3fae6a].map((color) => ({
  color,
  opacity: 0.8,
  emissive: 13,
}));

const ashlar = masonry(0xcfc4aa, 0.2);

const outerBays = (room: Room): Bay[] => (room.floor < 0 ? [] : room.bays.filter((bay) => isOutdoors(bay.beyond)));

/** A skin of stone on the ground floor and brick above, with a band at each floor. */
export function cladWalls({ voxels }: House, room: Room): void {
  const facing = (x: number, y: number, z: number): number =>
    (y + 1) % STOREY === 0 ? DRESSING : y < STOREY ? ashlar(x, y, z) : brick(x, y, z);
  for (const { wall, middle, width, up } of outerBays(room)) {
    voxels.fillAir(wall.box(about(middle, width + 2), [up - 1, up + STOREY], [-2, -1]), facing);
    voxels.fillAir(wall.box(about(middle, width + 4), [up + STOREY - 1, up + STOREY], [-3, -2]), DRESSING);
  }
}

export function cutWindows(house: House, room: Room, finish: Finish): void {
  for (const bay of outerBays(room))
    for (const along of bay.width < STOREY ? [bay.middle] : [bay.middle - 4, bay.middle + 4]) {
      if (!kindOf(room).stainedGlass) cutWindow(house, room, bay, along, finish);
      else if (bay.up === 0) cutLancet(house, room, bay, along);
    }
}

function cutWindow(house: House, room: Room, { wall, up }: Bay, along: number, { joinery }: Finish): void {
  const { voxels } = house;
  const span = about(along, WINDOW_WIDTH);
  const [sill, head] = WINDOW.map((height) => up + height);
  const reveal = wall.box(span, [sill, head], [-2, 0]);
  const outside = wall.box(span, [sill, head], [-4, -3]).min;
  if (!voxels.isAir(...outside) || room.taken.some((box) => boxesOverlap(box, reveal))) return;
  voxels.fill(wall.box(about(along, WINDOW_WIDTH + 2), [sill - 1, head + 1], [-2, -1]), DRESSING);
  voxels.fill(reveal, undefined);
  voxels.fill(wall.box(span, [sill, head], [-2, -1]), GLASS);
  house.place({ model: sash, position: wall.point(along, sill, -0.8), yaw: wall.yaw });
  if (joinery) house.place({ model: curtains[room.fabric], position: wall.point(along, up, 0.1), yaw: wall.yaw });
  room.taken.push(wall.box(about(along, WINDOW_WIDTH + 1.8), [joinery ? up : sill, head + 1], [0, 0.8]));
}

function cutLancet({ voxels }: House, room: Room, { wall }: Bay, along: number): void {
  const stain = (x: number, y: number, z: number): Block => {
    const across = Math.floor(Math.abs(wall.alongOf([x + 0.5, y, z + 0.5]) - along));
    return STAINS[(y + across) % STAINS.length];
  };
  for (const [width, extra] of [
    [WINDOW_WIDTH, 0],
    [2, 1],
  ]) {
    const heights = [LANCET[0], LANCET[1] + extra];
    voxels.fill(wall.box(about(along, width), heights, [-3, 0]), undefined);
    voxels.fill(wall.box(about(along, width), heights, [-2, -1]), stain);
  }
  room.taken.push(wall.box(about(along, WINDOW_WIDTH), LANCET, [0, 1]));
}
