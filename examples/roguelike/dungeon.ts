import { type Box, type Vec3, seededRandom } from 'voxleaf';
import { type BakeSource, type ModelOptions, modelFromArray } from 'voxleaf/bake';

// Lengths are in voxels, which are half a metre. Each room lies in the middle of a cell of a grid.
const [COLUMNS, ROWS, CELL] = [4, 3, 25];
const SIZE: Vec3 = [COLUMNS * CELL, 12, ROWS * CELL];

/** The ids of the palette. The floor has two shades and the walls have three. */
const [AIR, FLOOR, WALL, TRIM, TIMBER, MOSS, SCONCE, FLAME, PORTAL] = [0, 1, 3, 6, 7, 8, 9, 10, 11];

/** The colours of the floor, the walls and the moss at each depth. */
const THEMES = [
  [0x6e6a66, 0x5c5854, 0x8a8378, 0x7d766c, 0x6f6a64, 0x55703a],
  [0x4f5d66, 0x424e57, 0x68798a, 0x5d6d7d, 0x525f6e, 0x3f7d74],
  [0x7a6648, 0x68563c, 0xa38b62, 0x947d58, 0x836e4e, 0x7d7a3a],
  [0x54465c, 0x463a4e, 0x75637f, 0x685873, 0x5a4c64, 0x7d4a86],
  [0x4a3c3a, 0x3c302f, 0x7d5248, 0x6e483f, 0x5e3e38, 0x2e2828],
];

export interface Room {
  /** The middle of its floor. */
  centre: Vec3;
  /** The room before it on the way from the start. */
  parent: Room | undefined;
  /** The number of voxels from the middle to the walls, along x, y and z. */
  reach: Vec3;
}

export interface Dungeon {
  source: BakeSource;
  /** The start comes first, and the room with the portal last. */
  rooms: Room[];
  doorways: Box[];
  flames: Vec3[];
}

export function generateDungeon(depth: number, random: () => number = seededRandom(depth)): Dungeon {
  const rooms = growRooms(random);
  const [doorways, flames]: [Box[], Vec3[]] = [[], []];
  const ids = new Uint8Array(SIZE[0] * SIZE[1] * SIZE[2]).map((_, at) => {
    const y = Math.floor(at / SIZE[0]) % SIZE[1];
    if (y < 3 && random() < 0.1) return MOSS;
    return y === 0
      ? FLOOR + (((at % SIZE[0]) ^ Math.floor(at / SIZE[0] / SIZE[1])) & 1)
      : WALL + Math.floor(3 * random());
  });

  /** Fills the voxels from one corner to another, both counted from the voxel above the middle of a room's floor. */
  function fill({ centre }: Room, from: Vec3, to: Vec3, id: number): Box {
    const min = centre.map((at, axis) => Math.floor(at) + Math.min(from[axis], to[axis])) as Vec3;
    const max = centre.map((at, axis) => Math.floor(at) + Math.max(from[axis], to[axis]) + 1) as Vec3;
    for (let z = min[2]; z < max[2]; z++)
      for (let y = min[1]; y < max[1]; y++) {
        const row = SIZE[0] * (y + SIZE[1] * z);
        ids.fill(id, row + min[0], row + max[0]);
      }
    return { min, max };
  }

  for (const room of rooms) {
    // A vaulted hall, with two arches that stand on pillars. Each pillar bears a torch.
    const [x, y, z] = room.reach;
    for (let step = 0; step < 3; step++) fill(room, [step - x, 0, -z], [x - step, y + step, z], AIR);
    fill(room, [-x, y + 2, -z], [x, y + 2, z], TIMBER);
    for (const along of [-4, 4])
      for (const side of [-1, 1]) {
        for (let step = 0; step < 3; step++)
          fill(room, [side * (x - 2 * step), step && y + step - 2, along], [side * x, y + 1, along], TRIM);
        fill(room, [0, y + 1, along], [side * x, y + 1, along], TRIM);
        fill(room, [side * (x - 1), 0, along - 1], [side * x, 0, along + 1], TRIM);
        if (along * side < 0) continue;
        fill(room, [side * (x - 1), 3, along], [side * (x - 1), 3, along], SCONCE);
        const { min } = fill(room, [side * (x - 1), 4, along], [side * (x - 1), 4, along], FLAME);
        flames.push([min[0] + 0.5, min[1] + 0.5, min[2] + 0.5]);
      }
  }

  for (const room of rooms) {
    // A corridor leads back to the parent, through a framed doorway in this room's wall.
    if (!room.parent) continue;
    const [dx, , dz] = room.parent.centre.map((at, axis) => Math.sign(at - room.centre[axis]));
    const at = (along: number, y: number, across: number): Vec3 => [
      along * dx + across * dz,
      y,
      along * dz + across * dx,
    ];
    const wall = room.reach[dx ? 0 : 2] + 1;
    const farWall = CELL - room.parent.reach[dx ? 0 : 2] - 1;
    for (const frame of [wall, farWall]) fill(room, at(frame, 0, -2), at(frame, 5, 2), TRIM);
    fill(room, at(wall, 0, -1), at(farWall, 4, 1), AIR);
    doorways.push(fill(room, at(wall, 0, -1), at(wall, 4, 1), AIR));
  }

  fill(rooms[rooms.length - 1], [-2, -1, -2], [2, -1, 2], TRIM);
  fill(rooms[rooms.length - 1], [-1, -1, -1], [1, -1, 1], PORTAL);

  const [floorA, floorB, wallA, wallB, wallC, moss] = THEMES[(depth - 1) % THEMES.length];
  const palette: ModelOptions['palette'] = [
    floorA,
    floorB,
    wallA,
    wallB,
    wallC,
    0xa8a294,
    0x6b5238,
    moss,
    {
      color: 0x3a2c22,
      solid: false,
      shape: [
        [6, 4, 6, 10, 14, 10],
        [4, 14, 4, 12, 16, 12],
      ],
    },
    {
      color: 0xffa040,
      solid: false,
      emissive: 15,
      shape: [
        [5, 0, 5, 11, 5, 11],
        [7, 5, 7, 10, 9, 10],
      ],
    },
    { color: 0x40d8ff, emissive: 13 },
  ];
  const [dx, , dz] = rooms[1].centre.map((at, axis) => at - rooms[0].centre[axis]);
  const start = { position: rooms[0].centre, yaw: (180 / Math.PI) * Math.atan2(-dx, -dz), height: 3.6 };
  const source = { ...modelFromArray(ids, { size: SIZE, palette }), design: { start } };
  return { source, rooms, doorways, flames };
}

/** Grows a maze over the grid, one room at a time, each beside one that is already there. */
function growRooms(random: () => number): Room[] {
  const pick = (count: number): number => Math.floor(count * random());
  const rooms = new Map<number, Room>();
  const add = (column: number, row: number, parent?: Room): void => {
    if (column < 0 || column >= COLUMNS || row < 0 || row >= ROWS || rooms.has(column + COLUMNS * row)) return;
    const centre: Vec3 = [(column + 0.5) * CELL, 1, (row + 0.5) * CELL];
    rooms.set(column + COLUMNS * row, { centre, parent, reach: [6 + pick(3), 6 + pick(2), 7 + pick(3)] });
  };
  add(0, pick(ROWS));
  while (rooms.size < COLUMNS * ROWS) {
    const [cell, parent] = [...rooms][pick(rooms.size)];
    const [dx, dz] = [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ][pick(4)];
    add((cell % COLUMNS) + dx, Math.floor(cell / COLUMNS) + dz, parent);
  }
  return [...rooms.values()];
}
