import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Canvas } from '../../../src/bake/generate/canvas.js';
import { planBuilding } from '../../../src/bake/generate/floor-plan.js';
import { GENERATOR_KINDS, generate } from '../../../src/bake/generate/generate.js';
import { type Box, type Vec3, boxContains, growBox } from '../../../src/voxels/box.js';
import { AIR, SIDES, occludes } from '../../../src/voxels/materials.js';
import type { VoxelModel } from '../../../src/voxels/voxel-model.js';
import { walkFrom } from '../../support/on-foot.js';

const sizes = (min: Vec3, max: Vec3) =>
  fc.tuple(...min.map((low, axis) => fc.integer({ min: low, max: max[axis] }))) as fc.Arbitrary<Vec3>;
const seeds = fc.nat();
const runs = (numRuns: number) => ({ numRuns, seed: 1 });
const boundsOf = (size: Vec3): Box => ({ min: [0, 0, 0], max: size });

function digest({ voxels }: VoxelModel) {
  const values = voxels.read(voxels.measure().bounds);
  return createHash('sha256').update(values).digest('hex').slice(0, 12);
}

function materialsIn({ voxels, materials }: VoxelModel, box: Box) {
  return [...new Set(voxels.read(box))].map((id) => materials[id]);
}

function isSealed(model: VoxelModel, size: Vec3) {
  return SIDES.every((_, side) => {
    const skin = boundsOf([...size]);
    if (side & 1) skin.min[side >> 1] = size[side >> 1] - 1;
    else skin.max[side >> 1] = 1;
    return materialsIn(model, skin).every(occludes);
  });
}

describe.each(GENERATOR_KINDS)('%s', (kind) => {
  test('fills exactly the size asked for, however small', () => {
    const size = fc.oneof(sizes([1, 1, 1], [6, 6, 6]), sizes([1, 1, 1], [70, 40, 70]));
    fc.assert(
      fc.property(size, seeds, (size, seed) => {
        expect(generate(kind, { size, seed }).voxels.measure().bounds).toEqual(boundsOf(size));
      }),
      runs(60),
    );
  });

  test('depends on the seed and on nothing else', () => {
    const pinned = { rooms: 'f35ddbc3ecdc', caves: 'd79c8ce1122d', terrain: '2c6d7cf5066b' };
    expect(digest(generate(kind, { size: [64, 32, 48], seed: 5 }))).toBe(pinned[kind]);
    expect(digest(generate(kind, { size: [64, 32, 48], seed: 6 }))).not.toBe(pinned[kind]);
  });

  test('uses several materials, some of them lamps, and few enough for a .vox palette', () => {
    const model = generate(kind);
    const used = materialsIn(model, model.voxels.measure().bounds);
    expect(used.length).toBeGreaterThan(6);
    expect(used.some((material) => material.emissive > 0)).toBe(true);
    expect(model.materials.length).toBeLessThanOrEqual(256);
  });
});

test.each(['rooms', 'caves'] as const)('%s is sealed', (kind) => {
  fc.assert(
    fc.property(sizes([1, 1, 1], [80, 30, 80]), seeds, (size, seed) => isSealed(generate(kind, { size, seed }), size)),
    runs(40),
  );
});

describe('rooms', () => {
  function unreachedRooms(size: Vec3, seed: number) {
    const { voxels } = generate('rooms', { size, seed });
    const places = walkFrom([1, 1, 1], (x, y, z) => voxels.get(x, y, z) !== AIR, { width: 1, height: 2 });
    return planBuilding(new Canvas(size, seed)).rooms.filter(
      (room) => !places.some(([x, y, z]) => y === room.min[1] + 1 && boxContains(growBox(room, -1), x, y, z)),
    );
  }

  test('every room can be reached on foot', () => {
    const size = fc.oneof(
      sizes([3, 4, 3], [90, 30, 14]),
      sizes([3, 4, 3], [14, 30, 90]),
      sizes([3, 4, 3], [90, 22, 90]),
    );
    fc.assert(
      fc.property(size, seeds, (size, seed) => {
        expect(unreachedRooms(size, seed)).toEqual([]);
      }),
      runs(60),
    );
  });

  test('has glass between some rooms', () => {
    const names = materialsIn(generate('rooms'), boundsOf([128, 28, 128])).map((material) => material.name);
    expect(names).toContain('glass');
  });

  test.each([1, 2, 3])('1024,128,1024 holds 50,000 rooms with seed %i', (seed) => {
    expect(planBuilding(new Canvas([1024, 128, 1024], seed)).rooms.length).toBeGreaterThanOrEqual(50_000);
  });
});

test('terrain has lakes, woods and snow above, and caves beneath', () => {
  const model = generate('terrain');
  const names = (box: Box) => materialsIn(model, box).map((material) => material.name);
  expect(names(boundsOf([256, 80, 256]))).toEqual(expect.arrayContaining(['water', 'sand', 'grass', 'bark', 'snow']));
  expect(names(boundsOf([256, 16, 256]))).toContain('air');
  expect(names(boundsOf([256, 1, 256]))).not.toContain('air');
});

test.each([
  ['castle', {}, 'input', 'unknown kind "castle": choose from rooms, caves, terrain'],
  ['rooms', { size: [0, 8, 8] }, 'input', 'three whole numbers of at least 1, not 0,8,8'],
  ['rooms', { size: [8, 8.5, 8] }, 'input', 'not 8,8.5,8'],
  ['rooms', { size: [8, 8] }, 'input', 'not 8,8'],
  ['caves', { seed: NaN }, 'input', 'seed must be a 32-bit whole number'],
  ['caves', { size: [4097, 8, 8] }, 'limit', '4096 voxels an axis'],
  ['terrain', { size: [4096, 4096, 4096] }, 'limit', 'cells'],
])('refuses %s with %j', (kind, options, code, message) => {
  expect(() => generate(kind as 'rooms', options as object)).toThrow(
    expect.objectContaining({ name: 'VoxleafError', code, message: expect.stringContaining(message) }),
  );
});
