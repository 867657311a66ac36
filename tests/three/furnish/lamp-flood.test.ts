import { expect, onTestFinished, test } from 'vitest';
import { openLevel } from '../../../src/level/index.js';
import type { LevelDesign } from '../../../src/pack/content.js';
import { type Flood, flood } from '../../../src/three/furnish/lamp-flood.js';
import { type Vec3, boxContains, boxSize, vec3 } from '../../../src/voxels/box.js';
import { ChunkStore } from '../../../src/voxels/chunk-store.js';
import { seededRandom } from '../../../src/voxels/random.js';
import { LAMP, bakeModel } from '../../support/levels.js';
import { HOUSE, lamp } from './fixtures.js';

/** A room from 1 to 15 on each axis, with whatever `build` adds. */
async function openRoom(build: (voxels: ChunkStore) => void, design: Partial<LevelDesign> = {}) {
  const voxels = new ChunkStore();
  voxels.fill({ min: [0, 0, 0], max: [16, 16, 16] }, 1);
  voxels.fill({ min: [1, 1, 1], max: [15, 15, 15] }, 0);
  build(voxels);
  const level = await openLevel(await bakeModel({ voxels, materials: HOUSE.materials }, design));
  onTestFinished(() => level.dispose());
  await level.load(level.bounds);
  return level;
}

function shareAt({ box, bytes }: Flood, at: Vec3) {
  const [[x, y, z], [width, height]] = [vec3((axis) => at[axis] - box.min[axis]), boxSize(box)];
  return boxContains(box, ...at) ? bytes[x + width * (y + height * z)] : 0;
}

const WALL = { min: [8, 0, 0] as Vec3, max: [9, 16, 16] as Vec3 };
const from = (position: Vec3) => lamp('', position, { range: 30 });

test('light fills a convex room evenly, and stops at a wall of one voxel', async () => {
  const { box, bytes } = flood(await openRoom((voxels) => voxels.fill(WALL, 1)), from([2.5, 1.2, 13]));
  expect(box).toEqual({ min: [1, 1, 1], max: [8, 15, 15] });
  expect(new Set(bytes)).toEqual(new Set([255]));
});

test('every voxel with a line to the lamp is reached, and those in plain view are bright', async () => {
  const random = seededRandom(3);
  const anywhere = () => vec3(() => 1 + 14 * random());
  const level = await openRoom((voxels) => {
    for (let block = 0; block < 60; block++) voxels.set(...(anywhere().map(Math.floor) as Vec3), 1);
  });
  const shares = { seen: [] as number[], hidden: [] as number[] };
  for (let lamps = 0; lamps < 20; lamps++) {
    const position = anywhere();
    const found = flood(level, { ...from(position), shadows: true });
    for (let points = 0; points < 100; points++) {
      const point = anywhere();
      const isSeen = await level.lineOfSight(position, point);
      if (isSeen) expect(found.boxes.some((box) => boxContains(box, ...point))).toBe(true);
      shares[isSeen ? 'seen' : 'hidden'].push(shareAt(found, point.map(Math.floor) as Vec3));
    }
  }
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
  expect(mean(shares.seen)).toBeGreaterThan(200);
  expect(mean(shares.hidden)).toBeLessThan(mean(shares.seen) - 50);
});

test('a lamp on the face of a wall lights one side, and one in a glowing block lights all round it', async () => {
  const level = await openRoom((voxels) => {
    voxels.fill(WALL, 1);
    voxels.fill({ min: [3, 6, 6], max: [5, 8, 8] }, LAMP);
  });
  expect(flood(level, from([8, 12, 12])).box.max[0]).toBe(8);
  const housed = flood(level, from([3.5, 6.5, 6.5]));
  expect([shareAt(housed, [7, 14, 14]), shareAt(housed, [1, 1, 1]), housed.box.max[0]]).toEqual([255, 255, 8]);
});

test('a closed door is lit up to its middle, and an open one lets light through', async () => {
  const door = { name: 'door', min: [8, 1, 6] as Vec3, max: [11, 6, 10] as Vec3, color: 0 };
  const build = (voxels: ChunkStore) => {
    voxels.fill({ ...WALL, max: [11, 16, 16] }, 1);
    voxels.fill(door, 0);
  };
  const level = await openRoom(build, { doors: [door] });
  const through = () => [8, 9, 10, 13].map((x) => shareAt(flood(level, from([4, 3.5, 7.5])), [x, 3, 7]));
  expect(through()).toEqual([255, 0, 0, 0]);
  level.setDoor('door', true);
  expect(through()).toEqual([255, 255, 255, 255]);
});
