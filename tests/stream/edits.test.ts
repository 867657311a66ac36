import { Raycaster, Vector3 } from 'three';
import { beforeAll, expect, test, vi } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { type VoxelIntersection, VoxelWorld } from '../../src/three/index.js';
import { MeshWorkers } from '../../src/stream/mesh-workers.js';
import { type Box, type Vec3, boxesOverlap, growBox, vec3 } from '../../src/voxels/box.js';
import { seededRandom } from '../../src/voxels/random.js';
import { bakeModel } from '../support/levels.js';
import { cameraAt, collect, drive } from '../three/driver.js';
import { HALL, KITCHEN, WELL, bakeHouse, house } from '../three/house.js';

const { k, h } = house.places;
const DOORWAY: Box = { min: [12, 1, 6], max: [13, 5, 8] };
let pack: Uint8Array;

beforeAll(async () => {
  pack = await bakeHouse({ lamps: false });
});

const firstHit = (world: VoxelWorld, from: Vec3, direction: Vec3) =>
  (
    new Raycaster(new Vector3(...from), new Vector3(...direction)).intersectObject(world, false) as VoxelIntersection[]
  ).at(0)?.voxel;

test('a new wall hides the room behind only once it is drawn, even if the rows have tightened', async () => {
  const { world, ready, run, network } = await drive(pack);
  const camera = cameraAt(k, h);
  await ready(camera);
  await run(1000, camera);
  await network.during(world.level.fillBox(DOORWAY, 1).then(() => world.level.settled()));
  expect(await world.level.visibleFrom(KITCHEN)).not.toContain(HALL);
  const frames: unknown[] = [];
  for (let frame = 0; frame < 2; frame++) {
    world.update(camera);
    frames.push([world.drawnLeaves.includes(HALL), firstHit(world, k, [1, 0, 0])?.[0]]);
    await run(50, camera);
  }
  expect(frames).toEqual([
    [true, undefined],
    [false, 12],
  ]);
});

test('an edit meshes only the pieces that it touches', async () => {
  const { world, ready, run, network } = await drive(pack, { culling: 'off' });
  const camera = cameraAt(k, h);
  await ready(camera);
  const mesh = vi.spyOn(MeshWorkers.prototype, 'meshLoaded');
  await network.during(world.level.setVoxel(42, 2, 20, 1));
  await run(200, camera);
  const boxes = mesh.mock.calls.flatMap(([cell, keys]) => keys.map((key) => cell.pieceBox(key)));
  expect(boxes).toEqual([world.level.tree.box(WELL)]);
  mesh.mockRestore();
});

test('what is built far outside the level is drawn', async () => {
  const { world, ready, network } = await drive(pack);
  const camera = cameraAt([10, 20, 18], [150, 20, 18]);
  await ready(camera);
  await network.during(world.level.setVoxel(150, 20, 18, 1));
  await ready(camera);
  world.update(camera);
  expect(world.missingLeaves).toEqual([]);
  expect(firstHit(world, [10, 20.5, 18.5], [1, 0, 0])).toEqual([150, 20, 18]);
});

test('after edits that overlap each other and loads, the meshes are those of a world that loads afresh', async () => {
  const rooms = await bakeModel(generate('rooms', { size: [70, 14, 40] }));
  const { world, ready, network } = await drive(rooms, {
    culling: 'off',
    start: false,
    loadsPerFrame: 2,
    lightStepsPerFrame: 500,
  });
  const camera = cameraAt([1.5, 2.5, 1.5], [30, 2, 30]);
  const random = seededRandom(3);
  const { level } = world;
  const edits: Promise<unknown>[] = [];
  for (let frame = 0; frame < 60; frame++) {
    const min = vec3((axis) => Math.floor(random() * (level.tree.inner.max[axis] + 6)) - 3);
    const box = growBox({ min, max: vec3((axis) => min[axis] + 1) }, Math.floor(3 * random()));
    if (!boxesOverlap(box, { min: [0, 0, 0], max: [4, 4, 4] }))
      edits.push(level.fillBox(box, Math.floor(random() ** 2 * level.materials.length)));
    world.update(camera);
    // Not told of the world, so that workers are still busy when the next edit lands.
    await network.advance(17);
  }
  await network.during(Promise.all(edits).then(() => level.settled()));
  await ready(camera);
  const fresh = await VoxelWorld.load(level, { culling: 'off', start: false });
  await network.during(fresh.ready(camera));
  const [streamed, expected] = [world, fresh].map((one) => {
    one.update(camera);
    return collect(one, camera).map(({ geometry }) => {
      const { array } = geometry.getAttribute('position');
      const indices = geometry.index!.array.subarray(0, geometry.drawRange.count);
      return Array.from(indices, (vertex) => array.subarray(6 * vertex, 6 * vertex + 6).join()).join(' ');
    });
  });
  expect(expected[0].length).toBeGreaterThan(10_000);
  expect(streamed.map((batch, at) => batch === expected[at])).toEqual([true, true]);
  await fresh.dispose();
});
