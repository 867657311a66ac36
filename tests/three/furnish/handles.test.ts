import { setImmediate } from 'node:timers/promises';
import {
  AnimationClip,
  BoxGeometry,
  Group,
  type Light,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  Raycaster,
  Vector3,
  VectorKeyframeTrack,
} from 'three';
import { expect, test, vi } from 'vitest';
import { designOf } from '../../../src/bake/index.js';
import type { PropHit } from '../../../src/three/index.js';
import { type Vec3, growBox } from '../../../src/voxels/box.js';
import { LAMP } from '../../support/levels.js';
import { HOUSE, MODELS, entity, glbOf, lamp, onFloor, prop } from './fixtures.js';
import { openHouse } from './world.js';

const { a, b, c, s, t } = HOUSE.places;
const around = (at: Vec3) => growBox({ min: at, max: at }, 0.6);
const cube = (material: Mesh['material'] = new MeshLambertMaterial()) =>
  new Mesh(new BoxGeometry().translate(0, 0.5, 0), material);

test("handles have a level file's defaults", async () => {
  const { furnishings } = await openHouse({});
  const given = { prop: { model: 'crate.glb', position: a }, entity: { type: 'npc', position: a } };
  const lights = [{ position: a }, { type: 'directional' as const, position: a }];
  const design = designOf({ voxels: '', props: [given.prop], entities: [given.entity], lights });
  expect(furnishings.addProp(given.prop).data).toEqual({ ...design.props[0], bounds: expect.anything() });
  expect(furnishings.addEntity(given.entity).data).toEqual(design.entities[0]);
  expect(lights.map((light) => furnishings.addLight(light).data)).toEqual(design.lights);
});

test('an added prop joins the batch of the baked ones, and is culled, picked and solid wherever it goes', async () => {
  const { world, furnishings, fetched, look, drawn } = await openHouse({ props: [prop('crate.glb', onFloor(b))] });
  const counts = () => drawn().map(({ count }) => count);
  await look(a, b);
  expect(counts()).toEqual([1]);
  const crate = furnishings.addProp({ model: 'crate.glb', position: new Vector3(12, 1, a[2]), name: 'new' });
  expect(await crate.ready()).toBe(true);
  expect(counts()).toEqual([2]);
  expect(fetched).toEqual(['crate.glb']);
  const [hit] = new Raycaster(new Vector3(a[0], 1.5, a[2]), new Vector3(1, 0, 0)).intersectObject(world) as PropHit[];
  expect(furnishings.props.get(hit.prop)).toBe(crate);
  expect(furnishings.blocks(around([12, 1, a[2]]))).toBe(true);

  crate.set({ position: onFloor(c) });
  expect(counts()).toEqual([1]);
  expect([around([12, 1, a[2]]), around(onFloor(c))].map((box) => furnishings.blocks(box))).toEqual([false, true]);
  crate.set({ collides: false });
  expect(furnishings.blocks(around(onFloor(c)))).toBe(false);

  const matrix = new Matrix4().makeRotationY(1).setPosition(10, 1, a[2]);
  crate.setMatrix(matrix);
  await crate.ready();
  expect(drawn()[0].getMatrixAt(1, new Matrix4()).elements).toEqual(matrix.elements.map(Math.fround));
  expect(crate.data).toMatchObject({
    position: [10, 1, a[2]],
    rotation: expect.arrayContaining([expect.closeTo(57.296)]),
  });

  crate.set({ model: 'chair.glb', scale: [-1, 1, 1] });
  await crate.ready();
  expect(counts()).toEqual([1, 1, 1]);
  expect(crate.modelBounds.max.x).toBeCloseTo(0.5);
  for (const handle of furnishings.props.values()) handle.remove();
  crate.set({ position: b });
  expect(await crate.ready()).toBe(false);
  expect(counts()).toEqual([]);
  expect(furnishings.stats).toMatchObject({ total: 0, resident: 0, models: 0, bytes: 0 });
});

test('an added model is measured wherever its origin is, and is not kept if it is far away', async () => {
  const served = {
    ...MODELS,
    'far.glb': await glbOf({ geometry: new BoxGeometry(), translation: [b[0] - t[0], 0, b[2] - t[2]] }),
  };
  const { furnishings, look, drawn } = await openHouse({ start: { position: onFloor(a) } }, { speed: 1 }, served);
  furnishings.addProp({ model: 'far.glb', position: t });
  const ball = furnishings.addProp({ model: 'ball.glb', position: t });
  await look(a, b);
  expect(drawn()).toHaveLength(1);
  expect(furnishings.stats).toMatchObject({ resident: 1, models: 1 });
  expect([ball.isLoaded, await ball.ready(), ball.isLoaded]).toEqual([false, true, true]);
});

test('an object from code is instanced by material, with LODs, and is itself left alone', async () => {
  const { world, furnishings, look, drawn } = await openHouse({});
  const [red, blue] = [0xff0000, 0x0000ff].map((color) => new MeshLambertMaterial({ color }));
  const disposed = vi.fn();
  red.addEventListener('dispose', disposed);
  const [model, far] = [cube([red, red, blue, blue, red, red]), cube()];
  new Group().add(model).position.set(0, 500, 0);
  for (const x of [8, 9, 10, 18])
    furnishings.addProp({ model, position: [x, 1, a[2]], lods: [{ distance: 10, model: far }] });
  await look(a, b);
  expect(
    drawn()
      .map(({ count, geometry }) => [count, geometry.index!.count])
      .sort(([x, y], [u, v]) => x - u || y - v),
  ).toEqual([
    [1, 36],
    [3, 12],
    [3, 24],
  ]);
  await world.dispose();
  expect(disposed).not.toHaveBeenCalled();
  expect(Object.hasOwn(red, 'onBeforeCompile')).toBe(false);
});

test('a prop that moves takes the light of where it is', async () => {
  const { world, furnishings, look, drawn } = await openHouse({ props: [prop('crate.glb', [7, 1, a[2]])] });
  await world.level.setVoxel(Math.floor(b[0]), 4, Math.floor(b[2]), LAMP);
  await look(a, b);
  const red = () => drawn()[0].geometry.attributes.bakedLight.array[0] / 17;
  const before = red();
  furnishings.props.get(world.level.content.props[0])!.set({ position: onFloor(b) });
  await look(a, b);
  expect(red()).toBe(world.level.lightAt(b[0], 1.5, b[2])!.red);
  expect(red()).toBeGreaterThan(before + 5);
});

test('a prop plays its clip only while it is in view, and is culled by all of its motion', async () => {
  const { furnishings, clock, drawList, look, drawn } = await openHouse({});
  const box = Object.assign(cube(), { name: 'box' });
  const model = new Group().add(box);
  const slide = (name: string, z: number) =>
    new AnimationClip(name, 2, [new VectorKeyframeTrack('box.position', [0, 2], [0, 0, 0, 0, 0, z])]);
  model.animations = [slide('out', -12), slide('back', 2)];
  // At rest it is round the corner, and its first clip brings it into the corridor.
  const handle = furnishings.addProp({ model, position: onFloor(c) });
  const zAt = async (milliseconds: number, to = b) => {
    clock.now = milliseconds;
    await look(a, to);
    drawn();
    return drawList.getObjectByName('box')?.getWorldPosition(new Vector3()).z;
  };
  expect(await zAt(1000)).toBeCloseTo(c[2] - 6);
  expect(await zAt(3500)).toBeCloseTo(c[2] - 9);
  const actor = drawList.getObjectByName('box')!;
  expect(await zAt(4100, [0, a[1], a[2]])).toBeUndefined();
  expect(actor.position.z).toBeCloseTo(-9);
  handle.set({ animation: 'back' });
  expect(await zAt(5100)).toBeCloseTo(c[2] + 1);
  handle.set({ animation: false });
  expect(await zAt(5200)).toBeUndefined();
  expect(drawn().map(({ count }) => count)).toEqual([1]);
  expect(box.position.z).toBe(0);
});

test('lights are added, moved, changed and removed, and their pool never shrinks', async () => {
  const { world, furnishings, look } = await openHouse({ lights: [lamp('baked', c)] }, { maxLights: 2 });
  const lit = async () => look(a, b).then(() => furnishings.activeLights.map(({ name }) => name));
  const slots = () => world.getObjectsByProperty('isLight', true) as Light[];
  const torch = furnishings.addLight({ name: 'torch', position: s, color: 'red' });
  expect(await lit()).toEqual(['baked']);
  torch.set({ position: new Vector3(...b), intensity: 7 });
  expect(await lit()).toEqual(['baked', 'torch']);
  expect([slots()[1].intensity, slots()[1].color.getHex(), slots()[1].position.toArray()]).toEqual([7, 0xff0000, b]);
  furnishings.lights.get(world.level.content.lights[0])!.remove();
  expect(await lit()).toEqual(['torch']);
  torch.set({ type: 'directional' });
  expect(await lit()).toEqual([]);
  expect(slots().map(({ type, intensity }) => [type, intensity])).toEqual([
    ['PointLight', 0],
    ['PointLight', 0],
    ['DirectionalLight', 7],
  ]);
  torch.remove();
  expect(slots()).toHaveLength(2);
});

test('entities wake and sleep as they are added, moved and removed, even from a listener', async () => {
  const { furnishings, look, drawn } = await openHouse({ entities: [entity('coin', b, { type: 'coin' })] });
  const events: string[] = [];
  for (const type of ['wake', 'sleep'] as const) furnishings.on(type, ({ name }) => events.push(`${type} ${name}`));
  furnishings.on('wake', (woken) => woken.type === 'coin' && furnishings.entities.get(woken)!.remove());
  const fire = furnishings.addEntity({ name: 'fire', type: 'particles', position: s, data: { count: 5 } });
  const particles = async () => look(a, b).then(() => drawn().map(({ count }) => count));
  expect(await particles()).toEqual([]);
  fire.set({ position: b });
  expect(await particles()).toEqual([5]);
  fire.set({ data: { count: 500 } });
  expect(await particles()).toEqual([500]);
  fire.remove();
  expect(await particles()).toEqual([]);
  expect(events).toEqual(['wake coin', 'sleep coin', 'wake fire', 'sleep fire']);
});

test('bad fields are refused, and change nothing', async () => {
  const { world, furnishings, errors } = await openHouse({});
  const crate = furnishings.addProp({ model: 'crate.glb', position: a });
  expect(() => crate.set({ name: 'x', position: [0, NaN, 0] })).toThrow('position must be three finite numbers');
  expect(() => crate.setMatrix(new Matrix4().setPosition(Infinity, 0, 0))).toThrow('must be finite');
  expect(crate.data).toMatchObject({ position: a });
  expect(crate.data.name).toBeUndefined();
  expect(() => furnishings.addProp({} as never)).toThrow('model must be a path or an Object3D');
  expect(() => furnishings.addLight({ range: Infinity })).toThrow('range must be a finite number');
  expect(() => furnishings.addLight({ type: 'area' as never })).toThrow('Unknown type of light "area"');
  expect([furnishings.props.size, furnishings.lights.size]).toEqual([1, 0]);
  expect(await furnishings.addProp({ model: 'gone.glb' }).ready()).toBe(false);
  await setImmediate();
  expect(errors).toHaveLength(1);
  await world.dispose();
  expect(() => furnishings.addLight({})).toThrow('disposed');
});

test('a prop that comes and goes leaves the batch of its model in place', async () => {
  const { furnishings, look, drawn } = await openHouse({ props: [prop('crate.glb', onFloor(b))] });
  const meshes = new Set();
  for (let round = 0; round < 3; round++) {
    const crate = furnishings.addProp({ model: 'crate.glb', position: onFloor(b) });
    await look(a, b);
    expect(drawn()[0].count).toBe(2);
    meshes.add(drawn()[0]);
    crate.remove();
  }
  expect(meshes.size).toBe(1);
});
