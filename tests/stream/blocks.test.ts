import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { openLevel } from '../../src/level/index.js';
import { VoxelTasks } from '../../src/three/furnish/voxel-tasks.js';
import { VoxelWorld } from '../../src/three/index.js';
import { MeshWorkers } from '../../src/stream/mesh-workers.js';
import { voxelBox } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { bakeModel } from '../support/levels.js';
import { cameraAt, collect, drive } from '../three/driver.js';
import { CELLAR, bakeHouse, house } from '../three/house.js';

const { k, h } = house.places;
const camera = cameraAt(k, h);
let pack: Uint8Array;

beforeAll(async () => {
  pack = await bakeHouse();
});

/** Every vertex that is drawn, in order, with the first face of its quad, and the light of the door. */
function drawn(world: VoxelWorld): string[] {
  world.update(camera);
  return collect(world, camera).map(({ geometry, name }) => {
    const { bakedLight, position, voxelData } = geometry.attributes;
    if (name === 'cellar') return bakedLight.array.join();
    const indices = geometry.index!.array.subarray(0, geometry.drawRange.count);
    const { texels } = world.materials.atlas;
    const item = (array: typeof position.array, at: number, size: number) => array.subarray(size * at, size * (at + 1));
    return Array.from(indices, (vertex) => [
      item(position.array, vertex, 3),
      item(texels, voxelData.getX(vertex), 4),
    ]).join(' ');
  });
}

test('leaves that workers decode are drawn, and hide what is behind them, as those made of loaded voxels', async () => {
  const [streamed, copied] = [await drive(pack, { start: false }), await drive(pack, { start: false })];
  const meshLoaded = vi.spyOn(MeshWorkers.prototype, 'meshLoaded');
  onTestFinished(() => meshLoaded.mockRestore());
  await streamed.run(1000, camera);
  expect([meshLoaded.mock.calls.length, streamed.world.level.bytes]).toEqual([0, 0]);
  vi.spyOn(copied.world.level, 'isEdited').mockReturnValue(true);
  await copied.run(1000, camera);
  expect(meshLoaded).toHaveBeenCalled();
  expect(drawn(streamed.world)).toEqual(drawn(copied.world));
  expect(streamed.world.stats.drawn).toBe(copied.world.stats.drawn);
  const closed = streamed.world.stats.drawn;
  for (const { world } of [streamed, copied]) world.level.setDoor('cellar', true);
  for (const { run } of [streamed, copied]) await run(500, camera);
  expect(streamed.world.isResident(CELLAR)).toBe(true);
  expect(drawn(streamed.world)).toEqual(drawn(copied.world));
  expect(streamed.world.stats.drawn).toBeGreaterThan(closed);
});

test('leaves that stream in after an edit show it, and its light', async () => {
  const { world, run, network } = await drive(pack, { start: false });
  const { level } = world;
  await network.during(level.prepareEdits(k));
  await network.during(level.fillBox({ min: [12, 1, 2], max: [14, 5, 10] }, 0).then(() => level.settled()));
  await run(1000, camera);
  const awaited = await VoxelWorld.load(level, { start: false });
  await network.during(awaited.ready(camera));
  expect(drawn(world)).toEqual(drawn(awaited));
  await awaited.dispose();
});

test('preparing for edits changes nothing', async () => {
  const { world, network } = await drive(pack);
  const before = await network.during(world.level.exportEdits());
  for (const near of [k, [0.5, 0.5, 0.5], [-500, 0, 0]] as const) await network.during(world.level.prepareEdits(near));
  expect(await network.during(world.level.exportEdits())).toEqual(before);
});

test('a task waits for a chunk that holds light but no voxels', async () => {
  const voxels = new ChunkStore();
  voxels.fill({ min: [31, 31, 31], max: [65, 65, 65] }, 1);
  voxels.fill({ min: [32, 32, 32], max: [64, 64, 64] }, 0);
  const level = await openLevel(await bakeModel({ voxels, materials: house.materials }));
  const skies: number[] = [];
  const tasks = new VoxelTasks(
    level,
    () => voxelBox(48, 48, 48),
    () => skies.push(level.readLight(voxelBox(48, 48, 48))[0]),
  );
  tasks.run(0);
  await tasks.pending(0);
  expect(skies).toEqual([0]);
  await level.dispose();
});
