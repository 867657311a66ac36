import { type Vec3, growBox } from 'voxleaf';
import { planks } from './finishes.js';
import { balustrade, banister, column, stairCarpet } from './furniture/trim.js';
import type { House } from './house.js';
import { STOREY, TRACKS, VOXELS_PER_METRE } from './plan.js';
import type { Room } from './room.js';
import { type Wall, about } from './wall.js';

const WIDTH = 4;
const WOOD = 0xb08a5c;

/** Steps that climb one storey along a wall from `from`, with their middle at `out`. */
function buildFlight(house: House, wall: Wall, from: number, out: number, banisters: number[]): void {
  for (let step = 0; step < STOREY; step++)
    house.voxels.fill(
      wall.box([from + step, from + step + 1], [Math.max(0, step - 1), step + 1], about(out, WIDTH)),
      WOOD,
    );
  house.place({ model: stairCarpet, position: wall.point(from, 0, out), yaw: wall.yaw });
  for (const side of banisters)
    house.place({ model: banister, position: wall.point(from, 0, out + side * (WIDTH / 2 - 0.2)), yaw: wall.yaw });
}

function railOff(house: House, wall: Wall, [from, to]: number[], up: number, out: number): void {
  const count = Math.round((to - from) / VOXELS_PER_METRE);
  const length = (to - from) / count;
  for (let part = 0; part < count; part++) {
    const position = wall.point(from + (part + 0.5) * length, up, out);
    house.place({ model: balustrade, position, yaw: wall.yaw, scale: [length / VOXELS_PER_METRE, 1, 1] });
  }
}

/** A flight along the outer wall of a tower, up through the ceiling. */
export function buildTowerStairs(house: House, room: Room): void {
  const above = house.roomAt([room.cell[0], room.floor + 1, room.cell[2]])!;
  const wall = room.walls[room.box.min[2] < 0 ? 'north' : 'south'];
  const from = (wall.length - STOREY) / 2;
  const run = [from, from + STOREY];
  house.voxels.fill(wall.box([from + 2, run[1]], [room.height, STOREY], [0, WIDTH]), undefined);
  buildFlight(house, wall, from, WIDTH / 2, [1]);
  railOff(house, wall, [from + 1.5, run[1] - 1], STOREY, WIDTH + 0.3);
  const well = wall.box([0, wall.length], [0, 2 * STOREY - 2], [0, WIDTH + 3]);
  room.taken.push(well);
  above.taken.push(well);
  const [foot, head, landing] = [from - 2, run[1] + 2, WIDTH + 2];
  house.links.push({
    ends: [house.placeIn(room, 0), house.placeIn(above, 0)],
    path: [
      wall.point(foot, 0, landing),
      wall.point(foot, 0, 2),
      wall.point(run[1] - 1, STOREY, 2),
      wall.point(head, STOREY, 2),
      wall.point(head, STOREY, landing),
    ],
  });
}

/** The first-floor corridor crosses the hall as a gallery on columns, and twin flights lead up to it. */
export function buildHallStairs(house: House, hall: Room): void {
  const { north, west } = hall.walls;
  const depth = TRACKS[1] - 1;
  const middle = north.length / 2;
  const gallery = north.box([0, north.length], [STOREY - 2, STOREY], [0, depth]);
  const boards = planks(0x96653c);
  house.voxels.fill(gallery, (x, y, z) => (y === STOREY - 1 ? boards(x, y, z) : 0xf3eee2));
  hall.taken.push(gallery);
  const flights = [middle - 13, middle + 13];
  const from = west.length - depth - STOREY;
  for (const out of flights) {
    buildFlight(house, west, from, out, [-1, 1]);
    hall.taken.push(growBox(west.box([from - 3, from + STOREY], [0, STOREY], about(out, WIDTH)), 0.5));
    const path: Vec3[] = [west.point(from - 3, 0, out), west.point(from + STOREY - 1, STOREY, out)];
    house.links.push({
      ends: [house.placeIn(hall, 0), house.placeIn(hall, STOREY)],
      path: [...path, west.point(west.length - WIDTH, STOREY, out)],
    });
  }
  const ends = [0, ...flights.flatMap((out) => about(out, WIDTH)), north.length];
  for (let part = 0; part < ends.length; part += 2)
    railOff(house, north, ends.slice(part, part + 2), STOREY, depth - 0.3);
  for (const along of [-26, -18, -7, 7, 18, 26]) {
    const placement = { model: column, position: north.point(middle + along, 0, depth - 1) };
    house.place(placement);
    hall.taken.push(house.boundsOf(placement));
  }
}
