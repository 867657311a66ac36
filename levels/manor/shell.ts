import { boxSize, growBox } from 'voxleaf';
import type { Finish } from './finishes.js';
import { cornice, wainscots } from './furniture/trim.js';
import type { House } from './house.js';
import { DOOR_WIDTH } from './doorways.js';
import { VOXELS_PER_METRE } from './plan.js';
import type { Room } from './room.js';
import type { Wall } from './wall.js';

const BEAM_SPACING = 6;
const FILL_SPACING = 7;
const CELLAR_FILL_SPACING = 10;

/** Each room has walls of its own, so that the two sides of a wall can differ. */
export function buildShell({ voxels }: House, { box }: Room, finish: Finish): void {
  const { min, max } = box;
  const surface = (x: number, y: number, z: number): number =>
    y < min[1] ? finish.floor(x, y, z) : y < max[1] ? finish.wall(x, y, z) : finish.ceiling;
  voxels.fill(growBox(box, 1), surface);
  voxels.fill(box, undefined);
  if (finish.beams === undefined) return;
  // Half a spacing from the middle, so that a lamp can hang there.
  const isBeam = (value: number, axis: number): boolean =>
    Math.floor(Math.abs(value + 0.5 - (min[axis] + max[axis]) / 2)) % BEAM_SPACING === BEAM_SPACING / 2;
  voxels.fill({ min: [min[0], max[1], min[2]], max: [max[0], max[1] + 1, max[2]] }, (x, _, z) =>
    isBeam(x, 0) || isBeam(z, 2) ? finish.beams : finish.ceiling,
  );
}

/** Baked light fades within five metres and does not bounce, so unseen lamps stand in for the bounce. */
export function addFillLight(house: House, room: Room): void {
  const [width, height, depth] = boxSize(room.box);
  const shares = (length: number): number[] => {
    const count = Math.max(1, Math.round(length / (room.floor < 0 ? CELLAR_FILL_SPACING : FILL_SPACING)));
    return Array.from({ length: count }, (_, index) => (index + 0.5) / count);
  };
  for (const x of shares(width))
    for (const y of shares(height)) for (const z of shares(depth)) house.lightUp(room.point(x, y * height, z));
}

/** A cornice all round, and a wainscot between the doorways. */
export function fitJoinery(house: House, room: Room, { joinery }: Finish): void {
  if (!joinery) return;
  for (const wall of Object.values(room.walls)) {
    const { length, yaw } = wall;
    const position = wall.point(length / 2, room.height, 0);
    house.place({ model: cornice[joinery], position, yaw, scale: [length / VOXELS_PER_METRE, 1, 1] });
    for (const [from, to] of stretchesOf(room, wall)) {
      const panels = Math.max(1, Math.round((to - from) / VOXELS_PER_METRE));
      const width = (to - from) / panels;
      for (let done = 0; done < panels; done += wainscots.length) {
        const count = Math.min(wainscots.length, panels - done);
        const middle = wall.point(from + (done + count / 2) * width, 0, 0);
        house.place({
          model: wainscots[count - 1][joinery],
          position: middle,
          yaw,
          scale: [width / VOXELS_PER_METRE, 1, 1],
        });
      }
    }
  }
}

function stretchesOf(room: Room, wall: Wall): [from: number, to: number][] {
  const doorways = room.doorways.filter((doorway) => doorway.wall === wall).map(({ along }) => along);
  const gap = DOOR_WIDTH / 2 + 0.3;
  const stops = [-gap, ...doorways.sort((a, b) => a - b), wall.length + gap];
  return stops.slice(1).map((stop, index) => [stops[index] + gap, stop - gap]);
}
