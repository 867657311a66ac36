import { type BakeOptions, bake } from '../../src/bake/index.js';
import type { LevelDesign } from '../../src/pack/content.js';
import type { Vec3 } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { AIR_MATERIAL, createMaterial } from '../../src/voxels/materials.js';
import type { VoxelModel } from '../../src/voxels/voxel-model.js';

export const [WALL, FLOOR, GLASS, LAMP] = [1, 2, 3, 4];

export interface PlanModel extends VoxelModel {
  /** For each letter of the plan, the middle of its cell, 1.5 above the floor. */
  places: Record<string, Vec3>;
}

/**
 * One storey from a floor plan, x across and z down, with its floor at y = 0 and a roof over `height` free voxels.
 * `#` is wall, `=` glass, `*` has a lamp in the roof, `^` has no roof, and a letter names a place. A character is
 * `scale` voxels wide.
 */
export function modelFromPlan(plan: string, { height = 4, scale = 1 } = {}): PlanModel {
  const voxels = new ChunkStore();
  const places: Record<string, Vec3> = {};
  const rows = plan.trim().split('\n');
  rows.forEach((row, z) =>
    row
      .trim()
      .split('')
      .forEach((mark, x) => {
        const fill = (from: number, to: number, id: number) =>
          voxels.fill({ min: [x * scale, from, z * scale], max: [(x + 1) * scale, to, (z + 1) * scale] }, id);
        fill(0, 1, FLOOR);
        if (mark === '#' || mark === '=') fill(1, height + 1, mark === '#' ? WALL : GLASS);
        if (mark !== '^') fill(height + 1, height + 2, mark === '*' ? LAMP : WALL);
        if (/[a-z]/i.test(mark)) places[mark] = [(x + 0.5) * scale, 2.5, (z + 0.5) * scale];
      }),
  );
  const materials = [
    AIR_MATERIAL,
    createMaterial('wall', 0xc8bfae),
    createMaterial('floor', 0x8a6a48),
    createMaterial('glass', 0x9fd0e8, { kind: 'translucent' }),
    createMaterial('lamp', 0xffe0a0, { emissive: 15 }),
  ];
  return { voxels, materials, places };
}

/** The pack of a model, baked on this thread. */
export const bakeModel = (model: VoxelModel, design?: Partial<LevelDesign>, options?: BakeOptions) =>
  bake({ voxels: model.voxels, materials: model.materials, design }, { threads: 1, ...options });
