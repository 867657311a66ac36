import fc from 'fast-check';
import { Box3, DoubleSide, MeshBasicMaterial, Raycaster, Vector3 } from 'three';
import { expect, test } from 'vitest';
import type { Door } from '../../../src/pack/content.js';
import { DoorMesh } from '../../../src/three/objects/door-mesh.js';
import { type Vec3, vec3 } from '../../../src/voxels/box.js';
import { bakeModel, modelFromPlan } from '../../support/levels.js';
import { cameraAt, collect, drive } from '../driver.js';
import { CELLAR, bakeHouse, house } from '../house.js';

const { h, c } = house.places;

function meshOf(door: Omit<Door, 'name' | 'color'>, openness: number) {
  const mesh = new DoorMesh({ name: '', color: 0, ...door }, new MeshBasicMaterial({ side: DoubleSide }));
  mesh.setOpenness(openness);
  mesh.updateMatrixWorld(true);
  return mesh;
}

test('no ray gets through the box of a shut door, whatever its shape, edge and model', () => {
  const triple = <Value>(value: fc.Arbitrary<Value>) => fc.tuple(value, value, value);
  const doors = fc.record({
    max: triple(fc.integer({ min: 1, max: 9 })),
    motion: fc.constantFrom('swing', 'slide', undefined),
    edge: fc.constantFrom('-x', '+x', '-y', '+y', '-z', '+z', undefined),
    model: fc.constantFrom('door.glb', undefined),
  });
  const shares = triple(fc.integer({ min: 1, max: 996 }).map((share) => share / 997));
  fc.assert(
    fc.property(doors, shares, triple(fc.integer({ min: -50, max: 50 })), (door, share, towards) => {
      const direction = new Vector3(...towards).addScalar(0.31).normalize();
      const inside = new Vector3(...vec3((axis) => share[axis] * door.max[axis]));
      const ray = new Raycaster(inside.addScaledVector(direction, -40), direction);
      expect(ray.intersectObject(meshOf({ min: [0, 0, 0], ...door }, 0))).not.toEqual([]);
    }),
    { seed: 1, numRuns: 600 },
  );
});

test.each([
  [{ motion: 'swing' }, [0, 4, -1]],
  [{ motion: 'swing', angle: -90 }, [0, 4, 2]],
  [{ motion: 'swing', edge: '+x' }, [4, 4, 2]],
  [{ motion: 'slide' }, [-2, 4, 1]],
  [{ motion: 'slide', edge: '+y' }, [2, 12, 1]],
] as const)('an open door with %o has its panel about %o', (options, centre) => {
  const { panel } = meshOf({ min: [0, 0, 0], max: [4, 8, 1], ...options }, 1);
  const found = new Box3().setFromObject(panel!).getCenter(new Vector3());
  expect(found.toArray().map((value) => Math.round(value) + 0)).toEqual(centre);
});

test('a swinging door hides the room only while it is fully shut', async () => {
  let time = 0;
  const { world, ready } = await drive(await bakeHouse(), { now: () => time, culling: 'off' });
  const camera = cameraAt(h, c);
  world.level.door('cellar').set({ motion: 'swing', duration: 400 });
  await ready(camera);
  Object.assign(world, { culling: 'full' }).settings.unloadDelay = Infinity;
  const lookAfter = (milliseconds: number) => {
    time += milliseconds;
    world.update(camera);
    return [world.drawnLeaves.includes(CELLAR), collect(world, camera).filter(({ name }) => name === 'cellar').length];
  };
  expect(lookAfter(0)).toEqual([false, 2]);
  world.setDoor('cellar', true);
  expect([lookAfter(1), lookAfter(500)]).toEqual([
    [true, 2],
    [true, 2],
  ]);
  world.setDoor('cellar', false);
  expect([lookAfter(0), lookAfter(399), lookAfter(2)].map(([isDrawn]) => isDrawn)).toEqual([true, true, false]);
  world.level.door('cellar').remove();
  expect(lookAfter(0)).toEqual([true, 0]);
});

test('of very many doors, only those beside resident leaves have meshes', async () => {
  const rooms = modelFromPlan(`${'#'.repeat(61)}\n#a..${'#'.repeat(20)}${'.'.repeat(36)}#\n${'#'.repeat(61)}`, {
    height: 2,
  });
  const doors = Array.from({ length: 1200 }, (_, at) => {
    const x = at === 0 ? 3 : 40 + (at % 10);
    return { name: `door ${at}`, color: 0, min: [x, 1, 1] as Vec3, max: [x + 1, 3, 2] as Vec3 };
  });
  const leaves = [
    { name: 'cell', min: [0, 0, 0] as Vec3, max: [5, 4, 3] as Vec3 },
    { name: 'rock', min: [5, 0, 0] as Vec3, max: [24, 4, 3] as Vec3 },
  ];
  const { world } = await drive(await bakeModel(rooms, { doors, leaves }), { start: [1.5, 1.5, 1.5], speed: 1 });
  expect(world.getObjectByName('doors')!.children.map(({ name }) => name)).toEqual(['door 0']);
});

test('a pass visits only the doors near what it sees, and all stay in their group and move with the world', async () => {
  const { world, ready } = await drive(await bakeHouse());
  const [x, y, z] = c.map(Math.floor);
  for (let at = 0; at < 50; at++) world.addDoor({ name: `hidden${at}`, min: [x, y, z], max: [x + 1, y + 1, z + 1] });
  const visited = new Set<string>();
  for (const mesh of world.getObjectByName('doors')!.children) mesh.intersectsFrustum = () => !visited.add(mesh.name);
  const camera = cameraAt(h, c);
  const visit = async () => {
    await ready(camera);
    world.update(camera);
    collect(world, camera);
    return [...visited].filter((name) => name.startsWith('hidden')).length;
  };
  expect(await visit()).toBe(0);
  expect(visited).toContain('cellar');
  expect(world.getObjectByName('doors')!.children.length).toBeGreaterThan(50);
  world.setDoor('cellar', true);
  expect(await visit()).toBe(50);

  world.position.x = 100;
  world.updateMatrixWorld();
  expect(world.getObjectByName('hidden0')!.matrixWorld.elements[12]).toBe(100.5 + x);
});
