import { expect, test } from 'vitest';
import { type Box, type Vec3, openLevel } from 'voxleaf';
import { type LevelFile, applyLevelFile, bake, blankModel, formatLevelFile, readSource } from 'voxleaf/bake';
import { modelFromPlan } from '../support/levels.js';
import { walkFrom } from '../support/on-foot.js';

const box = (min: Vec3, max: Vec3): Box => ({ min, max });
const HOUSE: LevelFile = {
  materials: { tile: { new: true, color: '#ff0000' } },
  rooms: [
    { name: 'hall', ...box([1, 1, 1], [8, 4, 4]) },
    { name: 'kitchen', ...box([9, 1, 1], [12, 4, 4]), floor: 'tile', lamps: 'air' },
    box([1, 5, 1], [8, 8, 4]),
  ],
  openings: [box([8, 1, 2], [9, 3, 3]), { ...box([12, 2, 2], [13, 3, 3]), material: 'glass' }],
  stairs: [{ ...box([2, 1, 1], [6, 5, 2]), up: 'east' }],
};

const read = (file: object) =>
  readSource(new TextEncoder().encode(JSON.stringify(file)), 'a.level.json', () => Promise.reject(new Error('no')));

/** One layer of a level from above, with the first letter of each material. */
function layer(file: LevelFile, y: number): string[] {
  const { voxels, materials } = applyLevelFile(blankModel(), file);
  const letter = (x: number, z: number) => (voxels.get(x, y, z) ? materials[voxels.get(x, y, z)].name[0] : '.');
  return Array.from({ length: 5 }, (_row, z) => Array.from({ length: 13 }, (_, x) => letter(x, z)).join(''));
}

test('rooms share walls, and have floors, lamps, openings and stairs', () => {
  expect([0, 2, 3, 4].map((y) => layer(HOUSE, y))).toEqual([
    ['ppppppppppppp', 'poooooooptttp', 'pooooooootttp', 'poooooooptttp', 'ppppppppppppp'],
    ['ppppppppppppp', 'p..ooo..p...p', 'p...........g', 'p.......p...p', 'ppppppppppppp'],
    ['ppppppppppppp', 'p...oo..p...p', 'p...l...p...p', 'p.......p...p', 'ppppppppppppp'],
    ['ppppppppppppp', 'po...oooppppp', 'poooooooppppp', 'poooooooppppp', 'ppppppppppppp'],
  ]);
});

test('rooms that touch have no wall between them, and paint covers only opaque cubes', () => {
  const rooms = [box([1, 1, 1], [8, 4, 4]), box([8, 1, 2], [12, 4, 4])];
  const edits = [{ ...box([6, 2, 0], [13, 3, 5]), material: 'oak', paint: true }];
  expect(layer({ rooms, edits, openings: HOUSE.openings!.slice(1) }, 2)).toEqual([
    'ppppppooo....',
    'p.......ooooo',
    'p...........g',
    'p...........o',
    'ppppppooooooo',
  ]);
});

test.each(['east', 'west', 'north', 'south'] as const)('stairs that climb %s reach the room above', (up) => {
  const rooms = [box([0, 1, 0], [16, 10, 16]), box([0, 11, 0], [16, 20, 16])];
  const flight = up === 'east' || up === 'west' ? box([2, 1, 6], [14, 11, 10]) : box([6, 1, 2], [10, 11, 14]);
  const { voxels, materials } = applyLevelFile(blankModel(), { rooms, stairs: [{ ...flight, up }] });
  const isSolid = (...voxel: Vec3) => materials[voxels.get(...voxel)].solid;
  expect(walkFrom([0, 1, 0], isSolid, { width: 2, height: 6 })).toContainEqual([0, 11, 0]);
  const top = ({ east: [13, 10, 8], west: [2, 10, 8], north: [8, 10, 2], south: [8, 10, 13] } as const)[up];
  expect(isSolid(...top)).toBe(true);
});

test('a level file with no voxel file bakes, the same in any order of keys, and each room is a leaf', async () => {
  const materials = { tile: { new: true }, brick: { new: true } };
  const file = { ...HOUSE, materials, leaves: [box([20, 1, 1], [22, 4, 4])] };
  const pack = await bake(await read(file), { threads: 1 });
  expect(await bake(await read(JSON.parse(formatLevelFile(file))), { threads: 1 })).toEqual(pack);
  const level = await openLevel(pack);
  expect(level.content.leaves.map(({ name }) => name)).toEqual(['leaf 1', 'hall', 'kitchen', 'room 3']);
  expect(level.leaf(level.leafAt(10, 2, 2)).name).toBe('kitchen');
  await level.dispose();
});

test("a voxel file's materials keep their ids, and only rooms bring the default ones", () => {
  const model = modelFromPlan('###\n#.#\n###');
  const names = (file: LevelFile) =>
    applyLevelFile(model, { voxels: 'a.vox', ...file }).materials.map(({ name }) => name);
  const own = model.materials.map(({ name }) => name);
  expect(names({ edits: [{ ...box([0, 0, 0], [1, 1, 1]), material: 'oak' }] })).toEqual(own);
  expect(names(HOUSE)).toEqual([...own, ...['plaster', 'oak', 'lamp'].filter((name) => !own.includes(name)), 'tile']);
});

test('bad rooms are refused with their cause, and an unknown material is a warning', async () => {
  const room = box([0, 0, 0], [4, 4, 4]);
  await expect(read({ rooms: [room], leaves: [room] })).rejects.toThrow('rooms[0]: "room 1" overlaps "leaf 1"');
  await expect(read({ rooms: [box([0, 0, 0], [4, 0, 4])] })).rejects.toThrow('rooms[0]: holds no voxel');
  await expect(read({ rooms: [room], stairs: [room] })).rejects.toThrow('stairs[0]: "up" is missing');
  await expect(read({ rooms: [box([0, 0, 0], [4000, 40, 4000])] })).rejects.toThrow('voxels in its rooms');
  expect((await read({ rooms: [{ ...room, floor: 'oka' }] })).warnings).toEqual([
    expect.stringMatching(/^a.level.json: rooms: the level has no material "oka"/),
  ]);
});
