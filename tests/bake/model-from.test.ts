import { describe, expect, it } from 'vitest';
import { type ModelOptions, modelFromArray, modelFromFunction } from '../../src/bake/index.js';

const palette = [0x808080, { color: 0x88ccff, kind: 'translucent' }] as const;

describe('modelFromArray', () => {
  it('reads x fastest, then y, then z, across chunk borders', () => {
    const ids = Uint16Array.from({ length: 5 * 4 * 3 }, (_, i) => (i * i) % 3);
    const { voxels, materials } = modelFromArray(ids, { size: [5, 4, 3], origin: [-2, 30, 63], palette });
    expect(voxels.read({ min: [-2, 30, 63], max: [3, 34, 66] })).toEqual(ids);
    expect(materials.map(({ name, kind, opacity }) => [name, kind, opacity])).toEqual([
      ['air', 'air', 0],
      ['color-1', 'opaque', 1],
      ['color-2', 'translucent', 0.4],
    ]);
  });

  it('refuses an array of the wrong length', () => {
    expect(() => modelFromArray([1, 1], { size: [2, 2, 2], palette })).toThrow('2 ids do not fill 2 x 2 x 2 voxels');
  });
});

describe('modelFromFunction', () => {
  it('stores only the chunks that hold a voxel', () => {
    const { voxels } = modelFromFunction((x, y, z) => Number(x + y + z === 0), { size: [100, 40, 40], palette });
    expect(voxels.chunks.size).toBe(1);
  });

  it.each([3, -1, 0.5, NaN])('names the voxel whose id is %d', (id) => {
    const build = () => modelFromFunction((x) => (x === 2 ? id : 1), { size: [4, 1, 1], palette });
    expect(build).toThrow(`the id at 2, 0, 0 is ${id}, and must be 0 to 2`);
  });

  it.each<[ModelOptions['size'], string]>([
    [[0, 1, 1], 'at least 1'],
    [[1.5, 1, 1], 'whole numbers'],
    [[5000, 1, 1], 'the limit is 4096'],
    [[4000, 4000, 4000], 'cells'],
  ])('refuses the size %j before calling the function', (size, cause) => {
    expect(() => modelFromFunction(() => expect.unreachable(), { size, palette })).toThrow(cause);
  });
});
