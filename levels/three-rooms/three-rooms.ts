import { type Box, type Vec3, growBox } from 'voxleaf';
import { Draft, type LevelFiles } from '../draft.js';
import { Model } from '../modelling/model.js';
import { rectangle } from '../modelling/outlines.js';
import { SCULPTURES } from './sculptures.js';

//   x 0    5    10   15
//     ################  z 0      A voxel is two metres, which keeps the walls to a few triangles.
//     #1111#2222#3333#           No straight line leads from the porch through two doorways,
//     #1111#2222#3333#           so no model can be seen from there.
//     #1111#2222#3333#
//     ###-####-####-##  z 4
//  #pp#hhhhhhhhhhhhhh#
//  #pp-hhhhhhhhhhhhhh#
//  ###################  z 7

const METRES = 2;
const EYE = 0.8;
const WALL = 0xe6dcc8;
const WOOD = 0x6a4128;
const PORCH: Box = { min: [-3, 0, 5], max: [0, 2, 7] };
const HALL: Box = { min: [1, 0, 5], max: [15, 2, 7] };
const ROOMS = [0xd9907a, 0x9dbf9a, 0x8fb0d6].map((color, index) => ({
  color,
  box: { min: [1 + 5 * index, 0, 0], max: [5 + 5 * index, 2, 4] } satisfies Box,
  door: 3 + 5 * index,
}));
const LAMPS: Vec3[] = [
  [-1.5, 1.6, 6],
  [9.5, 1.6, 6],
];

/** Floors, door frames, plinths and lamps, modelled in voxels. */
const shell = new Model('shell', (m) =>
  m.posed({ scale: METRES }, () => {
    const doorFrame = (): void => {
      m.mirrored(() => m.box(WOOD, [0.1, 1, 1.08], [0.48, 0, 0]));
      m.box(WOOD, [1.16, 0.12, 1.12], [0, 0.97, 0]);
    };
    m.posed({ at: [0.5, 0, 6.5], turn: [0, 90, 0] }, doorFrame);
    for (const { box, door } of ROOMS) {
      m.posed({ at: [door + 0.5, 0, 4.5] }, doorFrame);
      m.box(0x4a4f58, [1, 0.2, 1], [box.min[0] + 2, 0, 2]);
    }
    for (const lamp of LAMPS) m.glowing(0xffe2b0, () => m.box(0, [0.3, 0.06, 0.3], [lamp[0], 1.94, lamp[2]]));
    m.posed({ turn: [-90, 0, 0] }, () => {
      for (let x = -3; x < 15; x += 0.5)
        for (let z = 5 + Math.abs(x % 1); z < 7; z++) m.sheet(0x3f4650, rectangle(x, -z - 0.5, x + 0.5, -z), 0.004);
    });
    for (const x of [1.5, 4.5, 7.5, 10.5, 13.5]) m.box(WOOD, [0.16, 0.1, 2], [x + 0.5, 1.9, 6]);
  }),
);

/** The classic test of leaf culling: a light shell that is always drawn, and a heavy model in each of three rooms. */
export function buildThreeRooms(): Promise<LevelFiles> {
  const draft = new Draft({ min: [-4, -1, -1], max: [16, 3, 8] }, 1 / METRES);
  const { voxels, lists } = draft;
  const hollow = (name: string, box: Box, color: number): void => {
    voxels.fillAir(growBox(box, 1), (x, y) => (y < 2 && x >= box.min[0] && x < box.max[0] ? color : WALL));
    voxels.fill(box, undefined);
    lists.leaves.push({ name, ...box });
  };
  hollow('porch', PORCH, WALL);
  hollow('hall', HALL, WALL);
  voxels.fill({ min: [0, 0, 6], max: [1, 1, 7] }, undefined);
  lists.tour.push(
    { position: [-2.5, EYE, 6.5], lookAt: [0, EYE, 6.5], caption: 'From the porch, only the shell is drawn' },
    { position: [1.5, EYE, 6.5], lookAt: [15, EYE, 6] },
  );
  ROOMS.forEach(({ box, color, door }, index) => {
    const model = SCULPTURES[index];
    const lookAt: Vec3 = [box.min[0] + 2, EYE, 2];
    hollow(`room-${index + 1}`, box, color);
    voxels.fill({ min: [door, 0, 4], max: [door + 1, 1, 5] }, undefined);
    draft.place({ model, position: [lookAt[0], 0.2, lookAt[2]] });
    draft.lightUp([lookAt[0], 1, 2]);
    const outside = { position: [door + 0.5, EYE, 6] satisfies Vec3, lookAt };
    lists.tour.push(outside, { position: [door + 0.5, EYE, 3.7], lookAt, caption: `The ${model.name}` }, outside);
  });
  for (const lamp of LAMPS) draft.lightUp(lamp);
  draft.place({ model: shell, position: [0, 0, 0], alwaysDrawn: true });
  for (const position of LAMPS) lists.lights.push({ position, color: '#ffe6c4', intensity: 2, range: 9 });
  return draft.write('three-rooms', { start: { position: [-2.5, 0, 6.5], yaw: -90, height: 0.9 } });
}
