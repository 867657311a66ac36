import { type Light, type PointLight, PerspectiveCamera, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { fade } from '../../../src/three/furnish/light-pool.js';
import { CULLING_MODES } from '../../../src/visibility/culler.js';
import { type Vec3, growBox, vec3 } from '../../../src/voxels/box.js';
import { seededRandom } from '../../../src/voxels/random.js';
import { HOUSE, lamp } from './fixtures.js';
import { openHouse } from './world.js';

const { a, b, c, s, t } = HOUSE.places;
const LAMPS = [lamp('corner', c), lamp('sealed', s), lamp('far', t)];

type House = Awaited<ReturnType<typeof openHouse>>;
const lit = ({ furnishings }: House) => furnishings.activeLights.map(({ name }) => name);
const slotsOf = ({ world }: House) => world.getObjectsByProperty('isLight', true) as Light[];

test('a lamp round a corner is on, and one behind a wall is off, in every culling mode', async () => {
  const house = await openHouse({ lights: LAMPS });
  for (const mode of CULLING_MODES) {
    house.world.culling = mode;
    await house.look(a, b);
    expect(lit(house)).toEqual(['corner']);
    await house.look(a, [0, a[1], a[2]]);
    expect(lit(house)).toEqual([]);
  }
});

test('doors and digging change what a lamp reaches at once', async () => {
  const house = await openHouse({
    lights: LAMPS,
    doors: [{ name: 'gate', min: [18, 1, 12], max: [21, 5, 13], color: 0 }],
  });
  await house.look(a, b);
  expect(lit(house)).toEqual([]);
  house.world.setDoor('gate', true);
  house.world.update(house.camera);
  expect(lit(house)).toEqual(['corner']);
  await house.world.level.fillBox({ min: [9, 1, 6], max: [12, 5, 9] }, 0);
  await house.look(a, b);
  expect(lit(house)).toEqual(['corner', 'sealed']);
});

test('no lamp is off while it has a line to a point in view', async () => {
  const random = seededRandom(7);
  const inCorridor = (): Vec3 =>
    random() < 0.5
      ? [3.3 + 17 * random(), 1.3 + 3 * random(), 3.3 + 2.4 * random()]
      : [18.3 + 2.4 * random(), 1.3 + 3 * random(), 3.3 + 14 * random()];
  const lights = Array.from({ length: 12 }, (_, at) => lamp(`${at}`, inCorridor(), { range: 2 + 8 * random() }));
  const house = await openHouse({ lights }, { maxLights: 12 });
  const { camera, world } = house;
  let [needed, off] = [0, 0];
  for (let view = 0; view < 40; view++) {
    await house.look(inCorridor(), inCorridor());
    off += lights.length - lit(house).length;
    for (let ray = 0; ray < 30; ray++) {
      const direction = camera.position
        .clone()
        .set(2 * random() - 1, 2 * random() - 1, 0)
        .unproject(camera)
        .sub(camera.position);
      const hit = (await world.level.raycast(camera.position.toArray(), direction.toArray()))!;
      const point = hit.point.map((value, axis) => value + 0.01 * hit.normal[axis]) as Vec3;
      for (const { name, position, range } of lights) {
        if (
          Math.hypot(...point.map((value, axis) => value - position[axis])) > range ||
          !(await world.level.lineOfSight(position, point))
        )
          continue;
        expect(lit(house)).toContain(name);
        needed++;
      }
    }
  }
  expect(needed).toBeGreaterThan(500);
  expect(off).toBeGreaterThan(50);
});

test('the pool is fixed, and past its size the weakest lamp fades out without a jump', async () => {
  const lights = [4, 8, 12, 16, 20].map((x) => lamp(`${x}`, [x, 4, 4.5], { range: 24 }));
  const house = await openHouse({ lights }, { maxLights: 3 });
  const slots = slotsOf(house);
  expect(slots).toHaveLength(3);
  const strengths = () => lights.map(({ name }) => slots.find((slot) => slot.name === name)?.intensity ?? 0);
  await house.look([4, 2, 4.5], b);
  let before = strengths();
  expect(before).toEqual([20, 20, 20, 0, 0]);
  for (let x = 4; x < 20; x += 0.05) {
    house.camera.position.x = x;
    house.world.update(house.camera);
    strengths().forEach((strength, at) => expect(Math.abs(strength - before[at])).toBeLessThan(2));
    before = strengths();
    expect(slotsOf(house).filter(({ visible }) => visible)).toEqual(slots);
  }
  expect(before).toEqual([0, 0, 20, 20, 20]);
});

test('lamps that tie do not all fade', () => {
  expect(fade(5, 5, 5)).toBe(1);
  expect(fade(5, 5, 20)).toBe(0);
});

test('two cameras each get their lamps, until one is no longer used', async () => {
  const house = await openHouse({ lights: LAMPS });
  const other = new PerspectiveCamera();
  other.position.fromArray(t);
  await house.world.ready(other);
  await house.look(a, b);
  for (const camera of [other, house.camera, other, house.camera]) house.world.update(camera);
  expect(lit(house)).toEqual(['corner', 'far']);
  for (let frame = 0; frame < 3; frame++) house.world.update(house.camera);
  expect(lit(house)).toEqual(['corner']);
});

test('a scaled world scales the range and intensity of its lamps', async () => {
  const house = await openHouse({ lights: [lamp('corner', c)] });
  house.world.scale.setScalar(2);
  await house.look(a.map((value) => 2 * value) as Vec3, b.map((value) => 2 * value) as Vec3);
  expect(slotsOf(house)[0] as PointLight).toMatchObject({ distance: 32, intensity: 80 });
});

test('of thousands of lamps, those that are on are the strongest of all that light something in view', async () => {
  const random = seededRandom(5);
  const house = await openHouse({}, { maxLights: 3 });
  // They hang in the open air over the house, and the camera looks down on all of them.
  const lamps = Array.from({ length: 3000 }, (_, at) => {
    const position = vec3((axis) => (axis === 1 ? 20 + 10 * random() : 1000 * random() - 500));
    return house.furnishings.addLight({ name: `${at}`, position, range: 1, intensity: 100 ** random() }).data;
  });
  house.camera.far = 2000;
  house.camera.updateProjectionMatrix();
  for (const height of [33, 45, 80, 200, 900]) {
    const eye = new Vector3(10, height, 10);
    await house.look(eye.toArray(), [11, 0, 10]);
    const sight = house.world.createSight().look(house.camera, 'frustum');
    const scoreOf = ({ intensity, position }: (typeof lamps)[0]) =>
      intensity / eye.distanceToSquared(new Vector3(...position));
    const inView = lamps.filter(({ position }) => sight.sees(growBox({ min: position, max: position }, 1)));
    const strongest = inView.toSorted((x, y) => scoreOf(y) - scoreOf(x)).slice(0, 3);
    expect(new Set(house.furnishings.activeLights)).toEqual(new Set(strongest));
  }
  expect(lit(house)).toHaveLength(3);
});
