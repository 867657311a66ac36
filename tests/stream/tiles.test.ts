import { type Camera, Raycaster, Vector3 } from 'three';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { openLevel } from '../../src/level/index.js';
import type { VoxelWorld } from '../../src/three/index.js';
import type { Vec3 } from '../../src/voxels/box.js';
import { occludes } from '../../src/voxels/materials.js';
import { seededRandom } from '../../src/voxels/random.js';
import { COARSE, bakeOpenGround } from '../support/open-ground.js';
import { aim, cameraAt, drawnTexels, drive } from '../three/driver.js';

const EYE: Vec3 = [100, 40, 100];
const FAR: Vec3 = [450, 15, 450];
let pack: Uint8Array;

beforeAll(async () => {
  pack = await bakeOpenGround();
});

async function lookOut(options = {}) {
  const driven = await drive(pack, { ...COARSE, ...options });
  const camera = cameraAt(EYE, FAR);
  await driven.ready(camera);
  driven.world.update(camera);
  return { ...driven, camera };
}

const meshHit = (world: VoxelWorld, from: Vec3, direction: Vector3) =>
  new Raycaster(new Vector3(...from), direction).intersectObject(world)[0];

const drawnHeight = (world: VoxelWorld, x: number, z: number) =>
  Math.round(meshHit(world, [x + 0.5, 100, z + 0.5], new Vector3(0, -1, 0)).point.y);

const trianglesOf = (world: VoxelWorld, camera: Camera) => (world.update(camera), world.stats.triangles);

test('distant ground takes a fraction of the bytes and triangles, and `pixelError: 0` brings back full detail', async () => {
  const { world, network, ready, camera } = await lookOut();
  const coarse = { ...world.stats, sent: network.sent };
  world.settings.pixelError = 0;
  await ready(camera);
  expect(coarse.triangles).toBeLessThan(trianglesOf(world, camera) / 4);
  expect(coarse.bytes).toBeLessThan(world.stats.bytes / 3);
  expect(coarse.sent).toBeLessThan(network.sent / 2);
  expect(world.missingLeaves).toEqual([]);
});

test('no ray gets through the seams between levels of detail', async () => {
  const { world, run, camera } = await lookOut();
  await run(1000, camera, 100);
  const [level, random] = [await openLevel(pack, { edits: false }), seededRandom(1)];
  onTestFinished(() => level.dispose());
  const leaks = [];
  let coarseHits = 0;
  for (let count = 0; count < 200; count++) {
    // Each ray comes from the eye's side, at a low angle, to the ground beside the border of a tile.
    const [across, along] = [64 * (3 + Math.floor(4 * random())) + 3 * random(), 10 + 380 * random()];
    const [x, z] = count & 1 ? [across, along] : [along, across];
    const ground = await level.raycast([x, 100, z], [0, -1, 0], { stopsAt: occludes });
    const direction = new Vector3(...ground!.point).sub(new Vector3(...EYE)).normalize();
    const exact = await level.raycast(EYE, direction, { stopsAt: occludes });
    const drawn = meshHit(world, EYE, direction)?.distance ?? Infinity;
    if (drawn > exact!.distance + 1e-6) leaks.push([x, z]);
    coarseHits += Number(drawn < exact!.distance - 1);
  }
  expect(leaks).toEqual([]);
  expect(coarseHits).toBeGreaterThan(30);
});

test('every culling mode has the same levels of detail', async () => {
  const { world, run, camera } = await lookOut();
  await run(1000, camera, 100);
  const heights = () => Array.from({ length: 40 }, (_, step) => drawnHeight(world, 13 * step, 11 * step));
  const before = heights();
  world.culling = 'off';
  await run(500, camera, 100);
  expect([heights(), world.missingLeaves]).toEqual([before, []]);
});

test('ground that has not arrived is drawn coarse, and is missing only once the eye goes under it', async () => {
  const { world, network, run, camera } = await lookOut();
  network.latency = 1e9;
  for (let at = 100; at <= 450; at += 10) {
    await run(100, aim(camera, [at, 31, at], [at + 10, 25, at]), 100);
    expect([world.missingLeaves, world.stats.triangles > 0]).toEqual([[], true]);
  }
  world.update(aim(camera, [450, drawnHeight(world, 450, 450) - 1, 450], EYE));
  expect(world.missingLeaves).not.toEqual([]);
});

test('an edit in distant ground is drawn, in full detail', async () => {
  const { world, network, run, camera } = await lookOut();
  await network.during(world.level.fillBox({ min: [451, 0, 451], max: [452, 50, 452] }, 1));
  await run(1500, camera, 100);
  expect([drawnHeight(world, 451, 451), drawnHeight(world, 450, 450) < 30]).toEqual([50, true]);
  expect(world.missingLeaves).toEqual([]);
});

test('a budget that is too small for the detail costs detail, and leaves no holes', async () => {
  const memoryBudget = 6 * 2 ** 20;
  const { world, run, camera } = await lookOut({ memoryBudget, pixelError: 2 });
  for (let at = 100; at <= 400; at += 10) {
    await run(200, aim(camera, [at, 40, at], FAR), 100);
    expect(world.missingLeaves).toEqual([]);
    expect(world.stats.bytes).toBeLessThan(1.05 * memoryBudget);
  }
});

test('a change of shading reaches the tiles', async () => {
  const { world, ready, camera } = await lookOut({ pixelError: 1e6, start: false });
  const hasOcclusion = () => drawnTexels(world, camera).some((word) => word >>> 30 > 0);
  expect(hasOcclusion()).toBe(true);
  world.settings.ambientOcclusion = false;
  await ready(camera);
  expect(hasOcclusion()).toBe(false);
});

test('the buffers of a culling mode that is out of use are given back along with its meshes', async () => {
  const { world, ready, run, camera } = await lookOut({ pixelError: 0, culling: 'frustum', unloadDelay: 0 });
  const before = world.stats.gpuBytes;
  Object.assign(world, { culling: 'full' }).settings.pixelError = 100;
  await ready(camera);
  await run(8000, camera, 250);
  expect(world.stats.gpuBytes).toBeLessThan(before / 5);
});
