import { type Box, growBox } from 'voxleaf';
import { DRESSING, brick } from './facade.js';
import { masonry } from './finishes.js';
import type { House } from './house.js';
import { FULL_FLOORS, HALF_COURT, HALF_WIDTH, STOREY } from './plan.js';

const EAVES = FULL_FLOORS * STOREY;
const RIDGE = 11;

const slate = masonry(0x66707f, 0.22);

/** A mansard over the house, with chimneys, and a spire on each tower. The towers are built through it afterwards. */
export function buildRoof(house: House): void {
  const { voxels } = house;
  const reach = HALF_WIDTH + 1;
  voxels.fillAir({ min: [-reach, EAVES - 1, -reach], max: [reach, EAVES + RIDGE, reach] }, (x, y, z) => {
    const radius = Math.max(Math.abs(x + 0.5), Math.abs(z + 0.5));
    if (Math.min(reach - radius, radius - HALF_COURT + 1) <= Math.max(0, y - EAVES)) return undefined;
    return y < EAVES ? DRESSING : slate(x, y, z);
  });
  for (const along of [-54, -14, 14, 54])
    for (const across of [-98, -64, 64, 98]) {
      raiseChimney(house, along, across);
      raiseChimney(house, across, along);
    }
  for (const room of house.rooms) if (room.letter === 'z') raiseSpire(house, growBox(room.box, 3), room.box.max[1] + 1);
}

function raiseChimney({ voxels }: House, x: number, z: number): void {
  const top = EAVES + RIDGE + 6;
  voxels.fill({ min: [x - 2, EAVES + 1, z - 2], max: [x + 2, top, z + 2] }, brick);
  voxels.fill({ min: [x - 3, top - 2, z - 3], max: [x + 3, top - 1, z + 3] }, DRESSING);
}

function raiseSpire({ voxels }: House, { min, max }: Box, base: number): void {
  for (let inset = 0; 2 * inset < max[0] - min[0]; inset++) {
    const y = base + 2 * inset;
    voxels.fillAir({ min: [min[0] + inset, y, min[2] + inset], max: [max[0] - inset, y + 2, max[2] - inset] }, slate);
  }
}
