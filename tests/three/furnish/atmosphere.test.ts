import { Box3, Color, Fog, Matrix4, Vector3 } from 'three';
import { expect, test } from 'vitest';
import type { AuthoredLeaf } from '../../../src/pack/content.js';
import { PRESETS, applyPreset } from '../../../src/three/index.js';
import { HOUSE, entity } from './fixtures.js';
import { openHouse } from './world.js';

const { a, b, c, s } = HOUSE.places;

test('entities wake when they come into sight, and sleep when they leave it or the world ends', async () => {
  const { world, furnishings, look } = await openHouse({
    entities: [entity('fire', b), entity('ghost', c, { type: 'npc' }), entity('dust', s)],
  });
  const events: string[] = [];
  for (const type of ['wake', 'sleep'] as const) furnishings.on(type, ({ name }) => events.push(`${type} ${name}`));
  await look(a, b);
  await look(a, b);
  await look([b[0], 2, 8], c);
  expect([...furnishings.awake].map(({ name }) => name)).toEqual(['ghost']);
  await world.dispose();
  expect(events).toEqual(['wake fire', 'sleep fire', 'wake ghost', 'sleep ghost']);
});

test.each(['rise', 'fall', 'drift'])(
  'particles that %s move, stay in their box, and are drawn only in sight',
  async (motion) => {
    const entities = [entity('seen', b, { data: { motion, count: 40, size: 0.3 } }), entity('hidden', s)];
    const { clock, look, drawn } = await openHouse({ entities });
    const box = new Box3().setFromCenterAndSize(new Vector3(...b), new Vector3(1, 2, 1)).expandByScalar(1e-5);
    const places = new Set<number>();
    for (; clock.now < 3000; clock.now += 250) {
      await look(a, b);
      const [mesh] = drawn();
      expect(mesh.count).toBe(40);
      mesh.computeBoundingBox();
      expect(box.containsBox(mesh.boundingBox!)).toBe(true);
      places.add(mesh.getMatrixAt(0, new Matrix4()).elements[13]);
    }
    expect(places.size).toBeGreaterThan(4);
  },
);

const ROOM: AuthoredLeaf = {
  name: 'end',
  min: [15, 0, 0],
  max: [24, 6, 9],
  fog: { color: 0xff0000, near: 2, far: 10 },
};

test("a leaf's fog blends into the level's across its border, in one Fog object", async () => {
  const { scene, look } = await openHouse({ leaves: [ROOM], fog: { color: 0x0000ff, near: 20, far: 100 } });
  const fogAt = async (x: number) => {
    await look([x, 3, 4.5], [40, 3, 4.5]);
    const { color, near, far } = scene.fog as Fog;
    return [color.getHex(), +near.toFixed(3), +far.toFixed(3)];
  };
  expect(await fogAt(5)).toEqual([0x0000ff, 20, 100]);
  const { fog } = scene;
  expect((await fogAt(15))[2]).toBeCloseTo(1 / (0.5 / 10 + 0.5 / 100), 2);
  expect(await fogAt(19)).toEqual([0xff0000, 2, 10]);
  expect(scene.fog).toBe(fog);
});

test("the scene's own fog holds outside a foggy leaf, and is put back", async () => {
  const { world, scene, look } = await openHouse({ leaves: [ROOM] });
  const own = (scene.fog = new Fog(0x00ff00, 5, 50));
  await look(a, b);
  expect([scene.fog.color.getHex(), scene.fog.near, scene.fog.far]).toEqual([
    0x00ff00,
    expect.closeTo(5),
    expect.closeTo(50),
  ]);
  await world.dispose();
  expect(scene.fog).toBe(own);
});

test("a preset's view distance grows with the body, however it is applied", async () => {
  const { world } = await openHouse({ start: { height: 18 } }, PRESETS.low);
  expect(world.settings.viewDistance).toBe(1280);
  applyPreset(world, 'medium');
  expect(world.settings.viewDistance).toBe(5120);
  expect((await openHouse({ start: { height: 18 } }, { viewDistance: 128 })).world.settings.viewDistance).toBe(128);
});

test.each([{}, { fog: { color: 0x123456, near: 100, far: 900 } }])(
  'fog is opaque at the view distance, even in a corner of the picture: %o',
  async (design) => {
    const { world, scene, camera, look } = await openHouse(design, { viewDistance: 50 });
    scene.background = new Color(0x123456);
    await look(a, b);
    const { color, near, far } = scene.fog as Fog;
    const corner = new Vector3(1, 1, 0).applyMatrix4(camera.projectionMatrixInverse).setLength(50);
    expect(far).toBeCloseTo(-corner.z);
    expect(near).toBeLessThan(0.7 * far);
    expect(color.getHex()).toBe(0x123456);
    world.settings.viewDistance = Infinity;
    await look(a, b);
    expect((scene.fog as Fog | null)?.far).toEqual(design.fog && expect.closeTo(900));
  },
);

test('a level with no fog, sky or lights leaves the scene alone', async () => {
  const { furnishings, scene, look } = await openHouse({});
  const own = { fog: new Fog(0), background: new Color(1, 0, 1) };
  Object.assign(scene, own);
  await look(a, b);
  expect(scene.fog).toBe(own.fog);
  expect(scene.background).toBe(own.background);
  expect(furnishings.group.children).toEqual([]);
});
