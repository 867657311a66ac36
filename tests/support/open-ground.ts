import { generate } from '../../src/bake/index.js';
import { bakeModel } from './levels.js';

/** Bakes a terrain that is just wide enough to get coarse voxels, and low so that it bakes quickly. */
export const bakeOpenGround = () =>
  bakeModel(
    generate('terrain', { size: [544, 28, 544] }),
    { start: { position: [100, 30, 100], height: 1.8 } },
    { quality: 'draft' },
  );

/** This error puts all the levels of detail within that terrain: only the nearest 40 voxels have full detail. */
export const COARSE = { pixelError: 20 };
