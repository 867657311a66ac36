import * as THREE from 'three';
import { beforeAll, expect, test } from 'vitest';
import type { Vec3 } from '../../../src/voxels/box.js';
import { cameraAt, collect, drive } from '../driver.js';
import { bakeHouse, house } from '../house.js';

const { k, h, v, w } = house.places;
/** In the hall, behind the kitchen's wall. */
const HIDDEN: Vec3 = [16, 2, 3];
let pack: Uint8Array;

beforeAll(async () => {
  pack = await bakeHouse();
});

function at<Placed extends THREE.Object3D>(object: Placed, position: Vec3) {
  object.position.set(...position);
  object.updateMatrixWorld();
  return object;
}

const crateAt = (position: Vec3) => at(new THREE.Mesh(new THREE.BoxGeometry()), position);

async function kitchenView() {
  const { world, ready } = await drive(pack);
  const camera = cameraAt(k, h);
  await ready(camera);
  const events: string[] = [];
  for (const type of ['viewenter', 'viewleave'] as const)
    world.on(type, ({ object }) => events.push(`${type} ${object.name}`));
  const isSeen = (object: THREE.Object3D) => {
    world.update(camera);
    return world.isInView(object);
  };
  return { world, ready, camera, events, isSeen };
}

test('tells when an object comes into view and goes out, once each, and never writes `visible`', async () => {
  const { world, camera, events, isSeen } = await kitchenView();
  const crate = Object.assign(crateAt(HIDDEN), { name: 'crate' });
  world.addObject(crate);
  const steps = [HIDDEN, h, h, HIDDEN, v].map((position) => [
    isSeen(at(crate, position)),
    collect(crate, camera).length,
  ]);
  expect(steps).toEqual([
    [false, 0],
    [true, 1],
    [true, 1],
    [false, 0],
    [false, 0],
  ]);
  expect(events).toEqual(['viewenter crate', 'viewleave crate']);
  expect(crate.visible).toBe(true);
  crate.visible = false;
  expect([isSeen(at(crate, h)), crate.visible]).toEqual([true, false]);
});

test('an object stays in view while any of several cameras sees it', async () => {
  const { world, ready, camera, events } = await kitchenView();
  const second = cameraAt([40, 2, 7], v);
  await ready(second);
  world.addObject(Object.assign(crateAt(v), { name: 'gold' }));
  for (let frame = 0; frame < 3; frame++) for (const one of [camera, second]) world.update(one);
  expect(events).toEqual(['viewenter gold']);
  for (let frame = 0; frame < 3; frame++) world.update(camera);
  expect(events).toEqual(['viewenter gold', 'viewleave gold']);
});

test('the children of an object are hidden one by one, wherever they move', async () => {
  const { world, camera, isSeen } = await kitchenView();
  const [near, far] = [crateAt(HIDDEN), crateAt(w)];
  const group = new THREE.Group().add(near, far);
  world.addObject(group);
  expect(isSeen(group)).toBe(false);
  at(near, h);
  expect([isSeen(group), collect(group, camera)]).toEqual([true, [near]]);
});

test('bounds follow a new geometry, instances, a sphere set by hand, and a sprite that faces the camera', async () => {
  const { world, camera } = await kitchenView();
  const isDrawn = (object: THREE.Object3D) => collect(object, camera).length > 0;
  const [grown, swollen] = [crateAt(HIDDEN), crateAt(HIDDEN)];
  const instances = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 1);
  const sprite = at(new THREE.Sprite(), HIDDEN);
  const objects = [grown, swollen, at(instances, HIDDEN), sprite];
  for (const object of objects) world.addObject(object);
  expect(objects.map(isDrawn)).toEqual([false, false, false, false]);
  grown.geometry = new THREE.BoxGeometry(1, 1, 8);
  swollen.geometry.boundingSphere!.radius = 4;
  instances.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 0, 4));
  instances.computeBoundingSphere();
  sprite.scale.x = 8;
  sprite.updateMatrixWorld();
  expect(objects.map(isDrawn)).toEqual([true, true, true, true]);
});

test('an object with nothing to draw is a point, unless it is given a box', async () => {
  const { world, isSeen } = await kitchenView();
  const sound = at(new THREE.Object3D(), HIDDEN);
  world.addObject(sound);
  expect(isSeen(sound)).toBe(false);
  world.addObject(sound, new THREE.Box3().setFromCenterAndSize(new THREE.Vector3(), new THREE.Vector3(1, 1, 8)));
  expect(isSeen(sound)).toBe(true);
});

test('walls hide nothing that they should not: once removed, disposed of, invisible, or casting no shadow', async () => {
  const { world, camera } = await kitchenView();
  const crates = [crateAt(HIDDEN), crateAt(HIDDEN)];
  const scene = new THREE.Group().add(...crates);
  for (const crate of crates) world.addObject(Object.assign(crate, { castShadow: true }));
  world.update(camera);
  const lamp = cameraAt([6, 2, 7], h);
  const drawn = () => [collect(scene, camera).length, collect(scene, lamp, true).length];
  expect(drawn()).toEqual([0, 0]);
  world.castShadow = false;
  expect(drawn()).toEqual([0, 2]);
  Object.assign(world, { castShadow: true, visible: false });
  expect(drawn()).toEqual([2, 2]);
  world.visible = true;
  world.removeObject(crates[0]);
  expect(drawn()).toEqual([1, 1]);
  await world.dispose();
  expect(drawn()).toEqual([2, 2]);
});

test('a camera whose layers leave the world out sees the objects behind its walls', async () => {
  const { world, camera, isSeen } = await kitchenView();
  const crate = crateAt(HIDDEN);
  crate.layers.enable(1);
  world.addObject(crate);
  const xRay = camera.clone();
  xRay.layers.set(1);
  expect(isSeen(crate)).toBe(false);
  expect([camera, xRay, camera].map((one) => collect(crate, one).length)).toEqual([0, 1, 0]);
  world.update(xRay);
  expect(world.isInView(crate)).toBe(true);
});

test('a world whose parent is invisible, or that has left the scene, hides nothing', async () => {
  const { world, camera, isSeen } = await kitchenView();
  const [crate, parent] = [crateAt(HIDDEN), new THREE.Group().add(world)];
  const scene = new THREE.Scene().add(parent, crate);
  world.addObject(crate);
  const shows = () => [isSeen(crate), collect(scene, camera).includes(crate)];
  expect(shows()).toEqual([false, false]);
  parent.visible = false;
  expect(shows()).toEqual([true, true]);
  parent.visible = true;
  parent.remove(world);
  expect(shows()).toEqual([true, true]);
  parent.add(world);
  expect(shows()).toEqual([false, false]);
});

test('an object leaves the view when it, or its parent, leaves the scene', async () => {
  const { world, events, isSeen } = await kitchenView();
  const crate = Object.assign(crateAt(h), { name: 'crate' });
  const parent = new THREE.Group().add(crate);
  const scene = new THREE.Scene().add(world, parent);
  world.addObject(crate);
  const moves = [() => {}, () => scene.remove(parent), () => scene.add(parent), () => parent.remove(crate)];
  expect(moves.map((move) => (move(), isSeen(crate)))).toEqual([true, false, true, false]);
  expect(events).toEqual(['viewenter crate', 'viewleave crate', 'viewenter crate', 'viewleave crate']);
});

test('instances are culled and reported one by one, unless a shader of the game may move them', async () => {
  const { world, camera } = await kitchenView();
  const crowd = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial(), 3);
  for (const [instance, place] of [HIDDEN, h, v].entries())
    crowd.setMatrixAt(instance, new THREE.Matrix4().setPosition(...place));
  const drawn = (options = {}) => {
    world.addObject(crowd, options);
    world.update(camera);
    return collect(crowd, camera).map(({ count }) => count);
  };
  expect(drawn()).toEqual([1]);
  expect([0, 1, 2].map((instance) => world.isInView(crowd, instance))).toEqual([false, true, false]);
  crowd.material.onBeforeCompile = () => {};
  expect([drawn(), drawn({ cullInstances: true }), crowd.count]).toEqual([[3], [1], 3]);
});

test('a lit material is given back as it was, and a batch cannot be lit', async () => {
  const { world } = await kitchenView();
  const crate = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshLambertMaterial());
  const keys = () => [
    crate.material.customProgramCacheKey(),
    Object.hasOwn(crate.material, 'onBeforeCompile'),
    'defaultAttributeValues' in crate.material,
  ];
  const before = keys();
  world.addObject(crate, { lit: true });
  expect(keys()).not.toEqual(before);
  expect(() => world.addObject(new THREE.BatchedMesh(1, 3), { lit: true })).toThrow('cannot be lit');
  await world.dispose();
  expect(keys()).toEqual(before);
});
