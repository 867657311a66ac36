import type { Box } from '../../src/voxels/box.js';
import { bakeModel, modelFromPlan } from '../support/levels.js';

// The kitchen opens on the hall, and the hall through a door on the cellar. The vault and the well are sealed.
// The yard has no roof, and the hall has a window and a doorway on it.
export const house = modelFromPlan(
  `
  #########################
  #.....#.....#.....#.....#
  #.....#.....#.....#.....#
  #..k.....h.....c..#..v..#
  #.....#.....#.....#.....#
  #..*..#.....#..*..#..*..#
  #######==#.##############
  #^^^^^^^^^^^#.....#.....#
  #^^^^^^^^^^^#.....#.....#
  #^^^^^^^^^^^...s..#..w..#
  #^^^^^^^^^^^#.....#.....#
  #########################`,
  { scale: 2 },
);

const room = (name: string, x0: number, x1: number, z0: number, z1: number): Box & { name: string } => ({
  name,
  min: [x0, 0, z0],
  max: [x1, 6, z1],
});

export const [KITCHEN, HALL, CELLAR, VAULT, YARD, SHED, WELL] = [0, 1, 2, 3, 4, 5, 6];

export const bakeHouse = ({ lamps = true } = {}) =>
  bakeModel(
    lamps ? house : { ...house, materials: house.materials.map((material) => ({ ...material, emissive: 0 })) },
    {
      leaves: [
        room('kitchen', 0, 13, 0, 13),
        room('hall', 13, 25, 0, 13),
        room('cellar', 25, 37, 0, 13),
        room('vault', 37, 50, 0, 13),
        room('yard', 0, 25, 13, 24),
        room('shed', 25, 37, 13, 24),
        room('well', 37, 50, 13, 24),
      ],
      doors: [{ name: 'cellar', min: [24, 1, 6], max: [25, 5, 8], color: 0x994422 }],
      start: { position: [7, 1, 7], height: 1.8 },
    },
  );
