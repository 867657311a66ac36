import { Group, PerspectiveCamera, Vector3 } from 'three';
import { afterEach, expect, test, vi } from 'vitest';
import { NO_INTENT, VoxelWorld, Walker } from 'voxleaf/three';
import { GamepadInput } from '../../../src/three/walker/gamepad-input.js';
import { seededRandom } from '../../../src/voxels/random.js';
import { GLASS, bakeModel, modelFromPlan } from '../../support/levels.js';

const corridor = modelFromPlan(`${'#'.repeat(100)}\n#${'.'.repeat(98)}#\n${'#'.repeat(100)}`, { scale: 2 });
const pack = await bakeModel(corridor, {
  start: { position: [3, 1, 3], yaw: -90, height: 1.8 },
  doors: [{ name: 'gate', min: [8, 1, 2], max: [9, 5, 4], color: 0 }],
});

let world: VoxelWorld;
afterEach(() => world?.dispose());

async function begin(camera = new PerspectiveCamera(70, 16 / 9, 0.01)) {
  world = await VoxelWorld.load(pack, { start: false });
  const walker = new Walker(world, camera);
  /** Frames in which the walker waits do not count. */
  const walk = async (seconds: number, intent = {}) => {
    let waits = 0;
    for (let frame = 0; frame < seconds * 10; frame++) {
      walker.update(0.1, intent);
      if (!walker.waiting) continue;
      waits++;
      frame--;
      await new Promise((resolve) => setTimeout(resolve));
    }
    return waits;
  };
  return { walker, camera, walk };
}

test('starts at the start, loads its own way, and needs the door opened', async () => {
  const { walker, camera, walk } = await begin();
  expect(camera.position.distanceTo(new Vector3(3, 2.62, 3))).toBeCloseTo(0);
  expect(camera.getWorldDirection(new Vector3()).x).toBeCloseTo(1);
  expect(await walk(3, { forward: 1 })).toBeGreaterThan(0);
  expect(walker.position[0]).toBeCloseTo(7.7);
  world.setDoor('gate', true);
  await walk(30, { forward: 1, sprint: true });
  expect(walker.position[0]).toBeCloseTo(197.7);
  expect(walker.position[1]).toBe(1);
});

test('gets out of a door that closes on it, and of glass that is built in it', async () => {
  const { walker, walk } = await begin();
  world.setDoor('gate', true);
  walker.teleport([8.2, 1, 3]);
  await walk(0.2);
  world.setDoor('gate', false);
  await walk(0.1);
  expect(walker.box.max[0]).toBeLessThanOrEqual(8);
  walker.teleport([4, 1, 3]);
  await walk(0.2);
  await world.level.fillBox({ min: [2, 1, 2], max: [7, 2, 4] }, GLASS);
  await walk(1);
  expect(walker.position).toEqual([4, 2, 3]);
});

test('falls through a floor that is dug away, and then starts again', async () => {
  const { walker, walk } = await begin();
  await walk(0.5, { forward: 1 });
  await walk(0.5);
  await world.level.fillBox({ min: [4, 0, 2], max: [7, 1, 4] }, 0);
  await walk(1);
  expect(walker.position[1]).toBeLessThan(-5);
  await walk(3);
  expect(walker.position).toEqual([3, 1, 3]);
});

test('comes back beside a hole that was dug under the start, and stays there', async () => {
  const { walker, walk } = await begin();
  await walk(0.2);
  await world.level.fillBox({ min: [2, 0, 2], max: [4, 1, 4] }, 0);
  await walk(1);
  expect(walker.position[1]).toBeLessThan(-5);
  await walk(3);
  const beside = [...walker.position];
  expect([beside, walker.grounded]).toEqual([[expect.closeTo(4.2), 1, 3], true]);
  walker.restart();
  for (let frame = 0; frame < 10; frame++) {
    await walk(0.1);
    expect(walker.position).toEqual(beside);
  }
});

test('stands on the wall of a room that has no floor left, and flies when nothing is left at all', async () => {
  const { walker, walk } = await begin();
  await world.level.fillBox({ min: [2, 0, 2], max: [8, 1, 4] }, 0);
  await walk(2);
  expect([walker.position[1], walker.grounded]).toEqual([world.level.bounds.max[1], true]);
  world.setDoor('gate', true);
  await world.level.fillBox(world.level.bounds, 0);
  walker.restart();
  await walk(1);
  expect([walker.position, walker.mode]).toEqual([[3, 1, 3], 'fly']);
});

test('a teleport wins over the search for ground', async () => {
  const { walker, walk } = await begin();
  await world.level.fillBox({ min: [2, 0, 2], max: [4, 1, 4] }, 0);
  await world.level.load(world.level.bounds);
  walker.update(0.1);
  expect(walker.waiting).toBe(true);
  walker.teleport([20, 1, 3]);
  await new Promise((resolve) => setTimeout(resolve, 20));
  await walk(0.5);
  expect(walker.position).toEqual([20, 1, 3]);
});

test('in a moved, turned and scaled world, carries a camera in a rig with its near plane out of the walls', async () => {
  const { walker, camera, walk } = await begin(new PerspectiveCamera(100, 2.5, 1));
  const rig = new Group().add(camera);
  rig.position.set(5, 6, 7);
  rig.rotation.y = 2;
  rig.scale.setScalar(3);
  world.position.set(100, -40, 9);
  world.rotation.set(0.4, 1, -0.7);
  world.scale.setScalar(0.25);
  await walk(0.1);
  const inLevel = (x: number, y: number) => world.worldToLocal(new Vector3(x, y, -1).unproject(camera));
  const eye = world.worldToLocal(camera.getWorldPosition(new Vector3()));
  expect(eye.distanceTo(new Vector3(3, 2.62, 3))).toBeCloseTo(0);
  expect(inLevel(0, 0).sub(eye).normalize().x).toBeCloseTo(1);

  const random = seededRandom(1);
  walker.mode = 'fly';
  for (let leg = 0; leg < 200; leg++) {
    await walk(0.2, { forward: 1, turn: 4 * random() - 2, tilt: random() - 0.5 });
    for (const { x, y, z } of [inLevel(-1, -1), inLevel(1, -1), inLevel(-1, 1), inLevel(1, 1)])
      expect(world.level.peekVoxel(x, y, z)).toBe(0);
  }
  walker.dispose();
  expect(camera.near).toBe(1);
});

test('lets go of the voxels that it held', async () => {
  const { walker, walk } = await begin();
  const hold = world.level.hold.bind(world.level);
  const held = new Set<object>();
  vi.spyOn(world.level, 'hold').mockImplementation((box) => {
    const real = hold(box);
    held.add(real);
    return { ready: real.ready, release: () => (held.delete(real), real.release()) };
  });
  world.setDoor('gate', true);
  await walk(10, { forward: 1, sprint: true });
  expect(held.size).toBe(1);
  walker.dispose();
  expect(held.size).toBe(0);
});

test('a gamepad moves, looks and jumps, past a dead zone', () => {
  const read = (axes: number[], pressed: number[], mapping = 'standard') => {
    const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: pressed.includes(index) }));
    const intent = { ...NO_INTENT };
    new GamepadInput({ getGamepads: () => [null, { axes, buttons, mapping } as unknown as Gamepad] }).read(intent, 0.5);
    return intent;
  };
  expect(read([1, -1, 1, -1], [0, 10])).toEqual({ forward: 1, right: 1, turn: -1.2, tilt: 1.2, up: 1, sprint: true });
  expect(read([0.1, -0.1, 0.1, 0.1], [])).toEqual(NO_INTENT);
  expect(read([-1, -1, -1, -1], [0], '')).toEqual(NO_INTENT);
});
