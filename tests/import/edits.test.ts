import { expect, test } from 'vitest';
import { type VoxelEdit, applyLevelFile, formatLevelFile, parseLevelFile } from 'voxleaf/bake';
import { GLASS, WALL, modelFromPlan } from '../support/levels.js';

const plan = modelFromPlan('###\n#.#\n###');
const model = { ...plan, materials: [...plan.materials, { ...plan.materials[WALL], color: 0 }] };
const apply = (...edits: VoxelEdit[]) => applyLevelFile(model, { voxels: 'a.vox', edits }).voxels;
const at = (x: number, material: string, variant?: number): VoxelEdit => ({
  min: [x, 1, 0],
  max: [x + 1, 2, 1],
  material,
  variant,
});

test('edits fill boxes in order, past the bounds too, and leave the source alone', () => {
  const voxels = apply(at(0, 'glass'), at(0, 'air'), at(1, 'glass'), at(-40, 'wall', 1), at(-41, 'wall', 9));
  expect([0, 1, 2, -40, -41].map((x) => voxels.get(x, 1, 0))).toEqual([0, GLASS, WALL, 5, WALL]);
  expect([0, 1, -40].map((x) => model.voxels.get(x, 1, 0))).toEqual([WALL, WALL, 0]);
});

test('an edit is one line of the file', async () => {
  const text = formatLevelFile({ voxels: 'a.vox', edits: [at(0, 'air')] });
  expect(text).toContain('\n    { "min": [0, 1, 0], "max": [1, 2, 1], "material": "air" }\n');
  expect(formatLevelFile(await parseLevelFile(new TextEncoder().encode(text), 'a.level.json'))).toBe(text);
});

test('edits of a material that the voxel file has lost are skipped, with one warning', () => {
  const edits = [at(0, 'glas'), at(1, 'glass'), at(2, 'glas')];
  const { voxels, warnings } = applyLevelFile(model, { voxels: 'a.vox', edits });
  expect([0, 1, 2].map((x) => voxels.get(x, 1, 0))).toEqual([WALL, GLASS, WALL]);
  expect(warnings).toEqual([
    'edits: the voxel file has no material "glas", so the edits that place it are skipped; did you mean "glass"?',
  ]);
});

test('a bad edit is refused with its cause', () => {
  expect(() => apply({ min: [0, 0, 0], max: [1, 0, 1], material: 'air' })).toThrow('edits[0]: holds no voxel');
  expect(() => apply({ min: [0, 0, 0], max: [4000, 4000, 4000], material: 'wall' })).toThrow('voxels in its edits');
  expect(() => apply({ min: [0, 0, 0], max: [4000, 1, 4000], material: 'wall' })).toThrow('chunks in its edits');
});
