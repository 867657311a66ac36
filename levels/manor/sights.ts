import type { Cell } from './room.js';

/** Where to stand and what to look at, in voxels from the middle of a cell's floor. */
type Pose = [x: number, z: number, lookX: number, lookY: number, lookZ: number];

export interface Sight {
  cell: Cell;
  caption?: string;
  /** Each in a clear line from the one before, the first and last from the doorways. */
  poses: Pose[];
}

export const SIGHTS: Sight[] = [
  {
    cell: [5, 0, 10],
    caption: 'The entrance hall. Over 200 rooms lie behind these walls, and only those in sight are drawn',
    poses: [
      [0, 8, -14, 9, -14],
      [0, 5, 14, 9, -14],
      [0, -4, 0, 5, -30],
    ],
  },
  {
    cell: [5, 0, 5],
    caption: 'The courtyard. Rooms are drawn only where a window shows them',
    poses: [
      [0, 40, 0, 8, 10],
      [0, 24, 0, 8, 0],
      [-11, 14, 0, 8, 0],
      [-11, 6, 0, 6, -30],
      [0, -4, 0, 5, -40],
    ],
  },
  {
    cell: [5, 0, 3],
    caption: 'The conservatory. Glass hides nothing',
    poses: [
      [0, 4, 20, 4, -2],
      [0, 0, 0, 5, -20],
    ],
  },
  {
    cell: [7, 0, 0],
    caption: 'The dining room',
    poses: [
      [6, 7, -4, 3, -4],
      [-4, 6, 14, 3, -2],
      [6, 7, 14, 4, -4],
    ],
  },
  {
    cell: [3, 0, 0],
    caption: 'The library. Each bookcase is one of two models, drawn as instances',
    poses: [
      [0, 6, -24, 6, -4],
      [-14, 4, -14, 7, 20],
      [-14, 4, 10, 6, 8],
      [22, 4, 32, 6, 12],
      [22, 4, 10, 6, 14],
      [0, 6, -8, 5, 14],
    ],
  },
  {
    cell: [3, -1, 0],
    caption: 'The wine cellar, with the whole house overhead',
    poses: [
      [0, 4, -24, 3, -4],
      [-14, 4, -14, 4, 20],
      [-14, 4, 10, 3, 6],
      [12, 4, 30, 3, 10],
      [12, 4, 4, 4, 14],
      [0, 4, -4, 4, 14],
    ],
  },
  {
    cell: [0, 1, 4],
    caption: 'The long gallery',
    poses: [
      [6, -4, -6, 5, 20],
      [5, 10, 5, 5, 40],
      [5, 50, 12, 5, 60],
      [5, 50, 12, 5, 40],
      [5, 4, 10, 5, -10],
    ],
  },
  {
    cell: [2, 1, 7],
    caption: 'One of many bedrooms',
    poses: [
      [-6, 6, 4, 3.5, -2],
      [-6, 5, 4, 4, 8],
      [-6, 6, -2, 4, -8],
    ],
  },
  {
    cell: [5, 1, 9],
    caption: 'The gallery over the hall',
    poses: [[-18, 0, 0, 0, 16]],
  },
  {
    cell: [5, 0, 10],
    poses: [
      [0, 4, 0, 7, -20],
      [0, -16, 20, 5, -16],
    ],
  },
  {
    cell: [10, 0, 6],
    caption: 'The chapel. Its coloured light is baked from the stained glass',
    poses: [
      [-4, 0, 8, 9, -8],
      [0, -1, 0, 6, -30],
      [0, -22, 0, 11, -34],
      [0, -22, -10, 8, -20],
      [0, -20, 0, 9, 30],
      [0, 16, 0, 10, 34],
      [0, 16, -10, 8, 10],
      [0, 0, 0, 9, -34],
    ],
  },
];
