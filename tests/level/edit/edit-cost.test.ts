import { expect, test, vi } from 'vitest';
import { generate } from '../../../src/bake/index.js';
import { type Box, type Level, type Vec3, growBox, vec3 } from '../../../src/level/index.js';
import { Transaction } from '../../../src/level/edit/transaction.js';
import { bakeLight } from '../../../src/light/bake-light.js';
import { Relighter } from '../../../src/light/relighter.js';
import { boxContains, boxVolume } from '../../../src/voxels/box.js';
import { ChunkStore } from '../../../src/voxels/chunk-store.js';
import { occluderTable } from '../../../src/voxels/materials.js';
import { seededRandom } from '../../../src/voxels/random.js';
import type { VoxelModel } from '../../../src/voxels/voxel-model.js';
import { LAMP, WALL, bakeModel, modelFromPlan } from '../../support/levels.js';
import { allRows, firstDifference, house, memoryStore, open } from '../fixtures.js';
import { freshRows, leavesOnLine } from './references.js';

const voxelIn = ({ min, max }: Box, random: () => number) =>
  vec3((axis) => Math.floor(min[axis] + random() * (max[axis] - min[axis])));

const pairsIn = (level: Level, rows: ArrayLike<number>[]) =>
  rows.slice(0, level.tree.firstOutside).reduce((sum, row) => sum + row.length, 0);

async function setVoxels(level: Level, model: VoxelModel, voxels: Vec3[], material: number) {
  for (const voxel of voxels) model.voxels.set(...voxel, material);
  await level.setVoxels(voxels.flatMap((voxel) => [...voxel, material]));
}

/** Casts lines through the voxels, and returns how many of them joined more than two leaves. */
async function expectSafePvs(level: Level, model: VoxelModel, through: Vec3[], lines: number) {
  const rows = (await allRows(level)).map((row) => new Set(row));
  const [random, occluders] = [seededRandom(5), occluderTable(model.materials)];
  const isOpaque = (x: number, y: number, z: number) => occluders[model.voxels.get(x, y, z)] === 1;
  let long = 0;
  for (let line = 0; line < lines; line++) {
    const from = vec3((axis) => through[line % through.length][axis] + random());
    const along = vec3((axis) => (random() - 0.5) * (axis === 1 ? 0.1 : 1));
    const leaves = leavesOnLine(level, isOpaque, from, along);
    long += Number(leaves.length > 2);
    if (leaves.some((leaf) => leaves.some((other) => !rows[leaf].has(other)))) expect.fail(`${leaves.join()} is cut`);
  }
  return long;
}

async function expectBakedLight(level: Level, { voxels, materials }: VoxelModel, box: Box) {
  await level.settled();
  await level.load(box);
  expect(firstDifference(level.readLight(box), bakeLight(voxels, materials).read(box))).toBe(-1);
}

test.each([5, 60, 3000])(
  'the boxes around %i voxels in a chunk cover them, and are small while they are few',
  (count) => {
    const random = seededRandom(count);
    const voxels = Array.from({ length: count }, () => voxelIn({ min: [0, 0, 0], max: [32, 32, 32] }, random));
    const transaction = new Transaction(new ChunkStore(), Uint8Array.of(0, 1));
    transaction.apply({ type: 'list', keys: [], voxels: Int32Array.from(voxels.flatMap((voxel) => [...voxel, 1])) });
    const boxes = transaction.boxes('closed');
    expect(voxels.filter((voxel) => !boxes.some((box) => boxContains(box, ...voxel)))).toEqual([]);
    expect(boxes.reduce((sum, box) => sum + boxVolume(box), 0)).toBeLessThanOrEqual(count < 100 ? 8 * count : 32 ** 3);
  },
);

test('a batch leaves a safe PVS that is tightened only on request, and reopening its save starts no work', async () => {
  const model = generate('rooms', { size: [160, 21, 160], seed: 4 });
  const [pack, edits, random] = [await bakeModel(model), memoryStore(), seededRandom(1)];
  const level = await open(pack, { edits });
  const dug = Array.from({ length: 600 }, () => voxelIn(level.bounds, random));
  await setVoxels(level, model, dug, 0);
  await expectBakedLight(level, model, growBox(level.bounds, 16));
  expect(await expectSafePvs(level, model, dug, 20_000)).toBeGreaterThan(1000);
  await level.save();

  const [loose, fresh] = [pairsIn(level, await allRows(level)), pairsIn(level, freshRows(level, model))];
  expect(loose / fresh).toBeLessThan(1.3);
  const reopened = await open(pack, { edits: memoryStore(await edits.list()) });
  await reopened.settled();
  expect(pairsIn(level, await allRows(reopened))).toBe(loose);
  await reopened.tightenPvs();
  const tight = pairsIn(level, await allRows(reopened));
  expect(tight).toBeLessThan(loose);
  expect(tight / fresh).toBeLessThan(1.03);
  await expectSafePvs(reopened, model, dug, 20_000);
});

test('a batch that would cost more than a bake gets the PVS of a bake', async () => {
  const model = generate('rooms', { size: [96, 21, 96], seed: 3 });
  const [level, random] = [await open(await bakeModel(model)), seededRandom(2)];
  const dug = Array.from({ length: 3000 }, () => voxelIn(level.bounds, random));
  await setVoxels(level, model, dug, 0);
  expect(await allRows(level)).toEqual(freshRows(level, model).map((row) => [...row]));
  await expectBakedLight(level, model, growBox(level.bounds, 16));
});

test('a dig between two vast fields is safe, though its sweeps load only the chunks nearby', async () => {
  const model = modelFromPlan('#');
  model.voxels.fill({ min: [0, 0, 0], max: [700, 12, 400] }, WALL);
  for (const x of [1, 351]) model.voxels.fill({ min: [x, 1, 1], max: [x + 349 - Number(x > 1), 11, 399] }, 0);
  const leaves = Array.from({ length: 56 }, (_, at): Box & { name: string } => {
    const [x, z] = [50 * (at % 14), 100 * Math.floor(at / 14)];
    return { name: String(at), min: [x, 0, z], max: [x + 50, 12, z + 100] };
  });
  const level = await open(await bakeModel(model, { leaves }));
  expect(await level.maySee([5, 5, 200], [695, 5, 200])).toBe(false);
  const hole: Vec3[] = [[350, 5, 200]];
  await setVoxels(level, model, hole, 0);
  expect(await expectSafePvs(level, model, hole, 1000)).toBeGreaterThan(300);
  await level.settled();
  await expectSafePvs(level, model, hole, 1000);
});

test('the shade of a high platform is baked and not spread voxel by voxel, while other edits go on', async () => {
  const model = house();
  const level = await open(await bakeModel(model));
  const steps = vi.spyOn(Relighter.prototype, 'step');
  const platform: Box = { min: [10, 600, -20], max: [74, 601, 44] };
  const region: Box = { min: [-10, -20, -40], max: [100, 620, 64] };
  for (const material of [WALL, 0]) {
    model.voxels.fill(platform, material);
    await level.fillBox(platform, material);
    for (let x = 0; x < 100; x += 12) {
      await setVoxels(level, model, [[x, 20 + x, 30]], material ? LAMP : 0);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    await expectBakedLight(level, model, region);
  }
  // Each platform changes the light of 2.4 million voxels.
  expect(steps.mock.calls.reduce((sum, [budget]) => sum + budget, 0)).toBeLessThan(500_000);
  steps.mockRestore();
});
