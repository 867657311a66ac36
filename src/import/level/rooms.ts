import { type Box, boxEncloses, boxSize, growBox, vec3, voxelBox } from '../../voxels/box.js';
import { AIR_MATERIAL, type Material, SIDES, createMaterial } from '../../voxels/materials.js';
import { solidBox } from './design.js';
import type { LevelFile, VoxelEdit } from './schema.js';

/** A box to fill, and the key of the level file that asks for it. */
export type Fill = VoxelEdit & { section: string };

/** The materials that rooms, windows and stairs are made of unless they name others. */
export const ROOM_DEFAULTS = { walls: 'plaster', floor: 'oak', ceiling: 'plaster', lamps: 'lamp' };

export const ROOM_MATERIALS: readonly Material[] = [
  createMaterial('plaster', 0xe8e0d0),
  createMaterial('oak', 0xb08450),
  createMaterial('glass', 0xb8dcf0, { kind: 'translucent', opacity: 0.3 }),
  createMaterial('lamp', 0xfff0d8, { emissive: 15, solid: false, shape: [[1, 13, 1, 15, 16, 15]] }),
];

/** The most voxels between two lamps. Baked light reaches 15. */
const LAMP_SPACING = 8;

const between = ({ min, max }: Box, axis: number, from: number, to: number): Box => ({
  min: vec3((other) => (other === axis ? from : min[other])),
  max: vec3((other) => (other === axis ? to : max[other])),
});

function* lampsIn({ min, max }: Box): Generator<Box> {
  const [xs, zs] = [0, 2].map((axis) => {
    const length = Math.ceil((max[axis] - min[axis]) / LAMP_SPACING);
    return Array.from({ length }, (_, at) => min[axis] + Math.floor(((at + 0.5) * (max[axis] - min[axis])) / length));
  });
  for (const z of zs) for (const x of xs) yield voxelBox(x, max[1] - 1, z);
}

/** One box for each voxel of a flight's length. The last is as high as the flight. */
function* stepsOf(flight: NonNullable<LevelFile['stairs']>[number]): Generator<Box> {
  const { min, max } = flight;
  const side = SIDES.indexOf(flight.up);
  const [axis, size] = [side >> 1, boxSize(flight)];
  for (let step = 0; step < size[axis]; step++) {
    const at = side & 1 ? min[axis] + step : max[axis] - 1 - step;
    yield between(
      between(flight, axis, at, at + 1),
      1,
      min[1],
      min[1] + Math.ceil(((step + 1) * size[1]) / size[axis]),
    );
  }
}

/**
 * Lists all that a level file builds, in the order in which it is filled. Every wall comes before any room is hollowed
 * out, so rooms one voxel apart share a wall, and rooms that touch have none between them.
 */
export function* fillsOf({ ground, rooms = [], openings = [], stairs = [], edits = [] }: LevelFile): Generator<Fill> {
  const air = AIR_MATERIAL.name;
  const fill = (section: string, { min, max }: Box, material: string): Fill => ({ section, min, max, material });
  const full = rooms.map((room) => ({ ...ROOM_DEFAULTS, ...room, shell: growBox(room, 1) }));
  if (ground) yield fill('ground', solidBox(ground, 'ground'), ground.material);
  for (const { shell, walls } of full) yield fill('rooms', shell, walls);
  for (const room of full) yield fill('rooms', between(room, 1, room.max[1], room.max[1] + 1), room.ceiling);
  for (const room of full) yield fill('rooms', between(room, 1, room.min[1] - 1, room.min[1]), room.floor);
  for (const room of full) {
    yield fill('rooms', room, air);
    for (const lamp of lampsIn(room)) yield fill('rooms', lamp, room.lamps);
  }
  for (const [index, opening] of openings.entries()) {
    const box = solidBox(opening, `openings[${index}]`);
    yield fill('openings', box, opening.material ?? air);
    // The floor of a room runs on through its doorways.
    const room = full.find(({ min, shell }) => min[1] === box.min[1] && boxEncloses(shell, box));
    if (room) yield fill('rooms', between(box, 1, box.min[1] - 1, box.min[1]), room.floor);
  }
  for (const [index, flight] of stairs.entries()) {
    yield fill('stairs', solidBox(flight, `stairs[${index}]`), air);
    for (const step of stepsOf(flight)) yield fill('stairs', step, flight.material ?? ROOM_DEFAULTS.floor);
  }
  for (const [index, edit] of edits.entries())
    yield { ...edit, ...solidBox(edit, `edits[${index}]`), section: 'edits' };
}
