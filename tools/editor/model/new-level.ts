import type { LevelFile } from 'voxleaf/bake';

/** A lawn to build on, with some materials to choose from. A voxel is about 30 cm. */
export const NEW_LEVEL: LevelFile = {
  start: { height: 6 },
  materials: {
    brick: { new: true, color: '#a8563e' },
    carpet: { new: true, color: '#44608c' },
    grass: { new: true, color: '#5f8f4a' },
    stone: { new: true, color: '#8e9096' },
  },
  ground: { min: [-48, 0, -36], max: [48, 1, 36], material: 'grass' },
};
