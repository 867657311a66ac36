import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { NodeIO } from '@gltf-transform/core';
import { encode } from 'fast-png';
import fc from 'fast-check';
import { Box3, BoxGeometry, Matrix4, type Mesh, Raycaster, Triangle, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeVox } from '../../../src/bake/index.js';
import { openLevel } from '../../../src/level/index.js';
import type { PropHit } from '../../../src/three/index.js';
import { type Vec3, growBox } from '../../../src/voxels/box.js';
import { ChunkStore } from '../../../src/voxels/chunk-store.js';
import { LAMP, bakeModel } from '../../support/levels.js';
import { staticHost } from '../../support/static-host.js';
import { BALL_TRIANGLES, HOUSE, MODELS, bakeHouse, glbOf, onFloor, prop, readFrom } from './fixtures.js';
import { openFurnished, openHouse } from './world.js';

const { a, b, c, s, t } = HOUSE.places;

test('props in sight are drawn, and those round a corner or behind a wall are not', async () => {
  const { world, furnishings, look, drawn } = await openHouse({
    props: [b, c, s].map((at) => prop('crate.glb', onFloor(at))),
  });
  await look(a, b);
  expect(drawn().map(({ count }) => count)).toEqual([1]);
  expect(furnishings.stats).toMatchObject({ drawn: 1, triangles: 12, total: 3 });
  world.culling = 'off';
  await look(a, b);
  expect(drawn().map(({ count }) => count)).toEqual([3]);
});

test('5,000 chairs of three nodes and two materials are two meshes and one fetch', async () => {
  const props = Array.from({ length: 5000 }, (_, at) => prop('chair.glb', [b[0] - at / 1000, 1, b[2]]));
  const { look, drawn, fetched } = await openHouse({ props });
  await look(a, b);
  expect(drawn().map(({ count }) => count)).toEqual([5000, 5000]);
  expect(fetched).toEqual(['chair.glb']);
});

test('a model is fetched with its leaf and freed after it, unless it is always drawn', async () => {
  const props = [
    prop('crate.glb', onFloor(b)),
    prop('ball.glb', onFloor(t)),
    prop('vase.glb', onFloor(s), { alwaysDrawn: true }),
  ];
  const { world, furnishings, camera, clock, fetched, look, drawn } = await openHouse(
    { props, start: { position: onFloor(a) } },
    { speed: 1 },
  );
  await look(a, b);
  expect(fetched.toSorted()).toEqual(['crate.glb', 'vase.glb']);
  const crate = drawn().find((mesh) => mesh.geometry.index!.count === 36)!;
  const freed = vi.fn();
  crate.geometry.addEventListener('dispose', freed);

  await look([t[0] - 3, t[1], t[2]], t);
  for (let check = 0; check < 60; check++, clock.now += 500) {
    world.update(camera);
    await setImmediate();
  }
  expect(freed).toHaveBeenCalledOnce();
  expect(crate.parent).toBeNull();
  expect(furnishings.stats).toMatchObject({ resident: 2, models: 2 });
  expect(drawn()).toHaveLength(2);

  await look(a, b);
  expect(fetched.filter((path) => path === 'crate.glb')).toHaveLength(2);
  expect(drawn()).toHaveLength(2);
});

test('LODs, generated or authored, are chosen by distance', async () => {
  const lods = [
    { distance: 5, ratio: 0.2 },
    { distance: 12, model: 'crate.glb' },
  ];
  const { furnishings, look, drawn } = await openHouse({ props: [prop('ball.glb', onFloor(b), { lods })] });
  const trianglesFrom = async (distance: number) => {
    await look([b[0] - distance, 2, b[2]], b);
    drawn();
    return furnishings.stats.triangles;
  };
  expect(await trianglesFrom(3)).toBe(BALL_TRIANGLES);
  expect(await trianglesFrom(8)).toBeCloseTo(0.2 * BALL_TRIANGLES, -1);
  expect(await trianglesFrom(14)).toBe(12);
  furnishings.lodScale = 10;
  expect(await trianglesFrom(14)).toBe(BALL_TRIANGLES);
});

test('a missing or damaged model is reported once, and the rest loads', async () => {
  const served = {
    ...MODELS,
    'page.glb': new TextEncoder().encode('<!doctype html>'),
    'é #1 100%.glb': MODELS['crate.glb'],
  };
  const props = ['gone.glb', 'gone.glb', 'page.glb', 'é #1 100%.glb'].map((model) => prop(model, onFloor(b)));
  props.push(prop('ball.glb', onFloor(b), { lods: [{ distance: 1, model: 'gone.glb' }] }));
  const { furnishings, errors, look, drawn } = await openHouse({ props }, {}, served);
  await look(a, b);
  drawn();
  expect(furnishings.stats).toMatchObject({ drawn: 2, triangles: 12 + BALL_TRIANGLES, loading: 0 });
  await expect
    .poll(() => errors.map(({ message }) => message).toSorted())
    .toEqual([
      expect.stringMatching(/^The prop model gone.glb was left out: .*404/),
      'The prop model page.glb was left out: it is not a glTF file',
    ]);
});

test('a model that has grown since the bake is not culled by its old size', async () => {
  const served = { 'crate.glb': await glbOf({ geometry: new BoxGeometry(1, 1, 14) }) };
  const { look, drawn } = await openHouse({ props: [prop('crate.glb', [b[0], 2, 11.5])] }, {}, served);
  await look(c, b);
  await look(a, b);
  expect(drawn()).toHaveLength(1);
});

test("a .vox prop comes out of the pack, and a glTF goes through the user's loader", async () => {
  const voxels = new ChunkStore();
  voxels.set(0, 0, 0, 1);
  const baked = { ...MODELS, 'cube.vox': writeVox({ voxels, materials: HOUSE.materials }) };
  const gltfLoader = new GLTFLoader();
  const parse = vi.spyOn(gltfLoader, 'parseAsync');
  const props = [prop('cube.vox', onFloor(b)), prop('crate.glb', onFloor(b))];
  const { fetched, look, drawn } = await openHouse({ props }, { gltfLoader }, MODELS, baked);
  await look(a, b);
  expect(drawn()).toHaveLength(2);
  expect(fetched).toEqual(['crate.glb']);
  expect(parse).toHaveBeenCalledWith(expect.anything(), 'http://127.0.0.1/models/');
});

test('under Node, a pack that is opened by its path finds its props, with or without textures and buffers', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'voxleaf props #'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const io = new NodeIO();
  const crate = await io.readBinary(MODELS['crate.glb']);
  const image = encode({ width: 1, height: 1, data: new Uint8Array(4) });
  crate
    .getRoot()
    .listMaterials()[0]
    .setBaseColorTexture(crate.createTexture().setImage(image).setMimeType('image/png'));
  const { json, resources } = await io.writeJSON(crate, { basename: 'crate' });
  const textOf = (gltf: object) => new TextEncoder().encode(JSON.stringify(gltf));
  const uri = `data:application/octet-stream;base64,${Buffer.from(resources['crate.bin']).toString('base64')}`;
  const models = {
    'plain.glb': MODELS['crate.glb'],
    'textured.glb': await io.writeBinary(crate),
    'separate.gltf': textOf(json),
    'embedded.gltf': textOf({ ...json, buffers: [{ ...json.buffers![0], uri }] }),
  };
  const files = { ...models, ...resources };
  const pack = await bakeHouse({ props: Object.keys(models).map((model) => prop(model, onFloor(b))) }, files);
  for (const [name, bytes] of Object.entries({ ...files, 'house.voxleaf': pack }))
    writeFileSync(join(folder, name), bytes);
  const { furnishings, errors, look, drawn } = await openFurnished(join(folder, 'house.voxleaf'), {
    baseUrl: undefined,
    fetch: undefined,
  });
  await look(a, b);
  drawn();
  expect(errors).toEqual([]);
  expect(furnishings.stats).toMatchObject({ drawn: 4, triangles: 48 });
});

test('after a redirect, props are sought beside the address that it led to', async () => {
  const { url } = await staticHost({
    '/latest.voxleaf': { redirect: '/v2/house.voxleaf' },
    '/v2/house.voxleaf': await bakeHouse({ props: [prop('crate.glb', onFloor(b))] }),
    '/v2/crate.glb': MODELS['crate.glb'],
  });
  const options = { baseUrl: undefined, fetch: undefined };
  const { errors, look, drawn } = await openFurnished(`${url}latest.voxleaf`, options);
  await look(a, b);
  expect([errors, drawn().length]).toEqual([[], 1]);
});

test('a prop takes the light of its room, and follows it through an edit', async () => {
  const { world, look, drawn } = await openHouse({ props: [prop('crate.glb', onFloor(b))] });
  await look(a, b);
  const light = () => Array.from(drawn()[0].geometry.attributes.bakedLight.array, (byte) => byte / 17);
  expect(light()).toEqual([0, 0, 0, 0]);
  await world.level.setVoxel(Math.floor(b[0]), 4, Math.floor(b[2]), LAMP);
  await world.level.settled();
  const { red, green, blue, sky } = world.level.lightAt(b[0], 1.5, b[2])!;
  expect(red).toBeGreaterThan(10);
  expect(light()).toEqual([red, green, blue, sky]);
});

test('the light that a bake stores for props is what the runtime finds for a prop that is added', async () => {
  const voxels = new ChunkStore(0, structuredClone(HOUSE.voxels.chunks));
  voxels.set(10, 4, 4, LAMP);
  // In the open, sunk into a wall, buried, and high under the sky.
  const places: Vec3[] = [onFloor(a), [12, 1, 4.5], [11, 2, 2.9], [11, 2, 1], [11, 90, 4]];
  const props = places.map((at) => prop('crate.glb', at, { alwaysDrawn: true }));
  const pack = await bakeModel({ ...HOUSE, voxels }, { props }, { readFile: readFrom(MODELS) });
  const lightsWith = async (isStored: boolean) => {
    const level = await openLevel(pack);
    const added = isStored ? [] : level.content.props.splice(0);
    const { furnishings, look, drawn } = await openFurnished(level);
    for (const options of added) furnishings.addProp(options);
    await look(a, b);
    expect(level.bytes > 0).toBe(!isStored);
    return Array.from(new Uint32Array(drawn()[0].geometry.attributes.bakedLight.array.buffer, 0, places.length));
  };
  const stored = await lightsWith(true);
  expect(stored.map(Boolean)).toEqual([true, true, true, false, true]);
  expect(await lightsWith(false)).toEqual(stored);
});

test('a raycaster picks a mirrored prop from outside, in a moved and scaled world', async () => {
  const { world, look } = await openHouse({
    props: [prop('chair.glb', onFloor(b), { name: 'throne', scale: [-2, 2, 2] })],
  });
  await look(a, b);
  world.position.set(100, 0, 0);
  world.scale.setScalar(0.5);
  world.updateMatrixWorld();
  const [hit] = new Raycaster(world.localToWorld(new Vector3(...a)), new Vector3(1, 0, 0)).intersectObject(
    world,
  ) as PropHit[];
  expect(hit).toMatchObject({ instanceId: 0, prop: { name: 'throne' } });
  expect(hit.distance).toBeCloseTo((b[0] - 1 - a[0]) / 2);
});

test('collision equals a test of every triangle', async () => {
  const placed = prop('chair.glb', b, { rotation: [20, 50, -70], scale: [-2, 0.7, 1.3] });
  const { furnishings, look } = await openHouse({ props: [placed, prop('crate.glb', b, { collides: false })] });
  await look(a, b);
  const { scene } = await new GLTFLoader().parseAsync(MODELS['chair.glb'].slice().buffer, '');
  scene.position.fromArray(b);
  scene.scale.fromArray(placed.scale);
  scene.rotation.setFromVector3(new Vector3(...placed.rotation).multiplyScalar(Math.PI / 180));
  scene.updateMatrixWorld();
  const triangles = (scene.children as Mesh[]).flatMap(({ geometry, matrixWorld }) => {
    const points = geometry.toNonIndexed().applyMatrix4(new Matrix4().copy(matrixWorld)).attributes.position;
    return Array.from({ length: points.count / 3 }, (_, at) =>
      new Triangle().setFromAttributeAndIndices(points, 3 * at, 3 * at + 1, 3 * at + 2),
    );
  });
  const offset = fc.integer({ min: -120, max: 120 });
  const answers = fc.sample(fc.tuple(offset, offset, offset), { seed: 1, numRuns: 500 }).map((offsets) => {
    const at = offsets.map((value, axis) => b[axis] + value / 97) as Vec3;
    const box = growBox({ min: at, max: at }, 0.2);
    const exact = new Box3(new Vector3(...box.min), new Vector3(...box.max));
    expect(furnishings.blocks(box)).toBe(triangles.some((triangle) => exact.intersectsTriangle(triangle)));
    return furnishings.blocks(box);
  });
  expect(new Set(answers)).toEqual(new Set([true, false]));
});

test('a walker is told to wait for a prop that has not loaded', async () => {
  const { furnishings } = await openHouse({ props: [prop('crate.glb', onFloor(t))], start: { position: onFloor(a) } });
  const body = growBox({ min: onFloor(t), max: onFloor(t) }, 0.6);
  expect(furnishings.blocks(body)).toBeUndefined();
  await expect.poll(() => furnishings.blocks(body)).toBe(true);
});
