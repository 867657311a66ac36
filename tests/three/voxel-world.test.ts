import { execFileSync } from 'node:child_process';
import { Box3, OrthographicCamera, Raycaster, Scene, Vector3 } from 'three';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openLevel } from '../../src/level/index.js';
import { MeshStore } from '../../src/three/draw/mesh-store.js';
import { type VoxelIntersection, VoxelWorld, type WorldProgress } from '../../src/three/index.js';
import { Culler } from '../../src/visibility/culler.js';
import { type Vec3, vec3 } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { seededRandom } from '../../src/voxels/random.js';
import { bakeModel, modelFromPlan } from '../support/levels.js';
import { SimulatedNetwork } from '../support/picture-network.js';
import { aim, cameraAt, collect, drawnTexels, drive } from './driver.js';
import { CELLAR, HALL, KITCHEN, SHED, VAULT, WELL, YARD, bakeHouse, house } from './house.js';

const { k, h, c, v } = house.places;
let pack: Uint8Array;

beforeAll(async () => {
  pack = await bakeHouse();
});

describe('loading', () => {
  test('loads what can be seen from the start, reports progress, and leaves the bytes alone', async () => {
    const progress: WorldProgress[] = [];
    const copy = pack.slice();
    const world = await VoxelWorld.load(copy, { speed: 0, onProgress: (event) => progress.push(event) });
    expect([KITCHEN, HALL, CELLAR, VAULT].map((leaf) => world.isResident(leaf))).toEqual([true, true, false, false]);
    expect(progress.at(-1)).toEqual({ step: 'leaves', loaded: world.stats.resident, total: world.stats.resident });
    expect(copy).toEqual(pack);
    await world.dispose();
  });

  test.each(['index', 'leaves'])('can be aborted during the %s step', async (step) => {
    const network = new SimulatedNetwork(pack);
    const controller = new AbortController();
    const onProgress = (progress: WorldProgress) => progress.step === step && controller.abort(new Error('enough'));
    const loading = VoxelWorld.load(network.url, { ...network.options, signal: controller.signal, onProgress });
    await expect(network.during(loading)).rejects.toThrow('enough');
  });

  test('ready stops waiting when it is aborted, or the world is disposed of', async () => {
    const world = await VoxelWorld.load(pack, { start: false });
    const controller = new AbortController();
    const [aborted, orphaned] = [world.ready(cameraAt(v, c), controller), world.ready(cameraAt(k, h))];
    controller.abort(new Error('enough'));
    await expect(aborted).rejects.toThrow('enough');
    await Promise.all([expect(orphaned).rejects.toThrow('disposed'), world.dispose()]);
  });

  test('refuses a setting that would stall it', async () => {
    await expect(VoxelWorld.load(pack, { loadsPerFrame: 0 })).rejects.toThrow(
      'loadsPerFrame must be a number above 0, not 0',
    );
  });

  test('streams for a game that makes a new camera every frame', async () => {
    const { world, run } = await drive(pack, { start: false, loadsPerFrame: 1 });
    for (let frame = 0; frame < 40; frame++) await run(1, cameraAt(k, h));
    expect([world.drawnLeaves, world.missingLeaves]).toEqual([[KITCHEN, HALL], []]);
  });

  test('leaves a level that it was given open', async () => {
    const level = await openLevel(pack);
    const world = await VoxelWorld.load(level);
    const scene = new Scene().add(world);
    await world.dispose();
    expect(scene.children).toEqual([]);
    expect(await level.voxelAt(0, 1, 0)).toBe(1);
  });

  test('does not keep Node alive', () => {
    const script = `
      import { readFileSync } from 'node:fs';
      import { PerspectiveCamera } from 'three';
      import { VoxelWorld } from 'voxleaf/three';
      const world = await VoxelWorld.load(readFileSync(0));
      const camera = new PerspectiveCamera();
      camera.position.set(${v.join()});
      await world.ready(camera);
      world.update(camera);
      console.log(world.drawnLeaves.join());`;
    const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
      input: pack,
      timeout: 60_000,
    });
    expect(String(printed).trim()).toBe(String(VAULT));
  });
});

describe('what is drawn', () => {
  test('each mode narrows the one before, and update loads what it draws', async () => {
    const { world, run } = await drive(pack, { start: false });
    const camera = cameraAt(k, h);
    const drawn: Record<string, number[]> = {};
    const triangles: number[] = [];
    for (const mode of ['full', 'pvs', 'frustum', 'off'] as const) {
      world.culling = mode;
      await run(400, camera);
      expect(world.missingLeaves).toEqual([]);
      drawn[mode] = world.drawnLeaves;
      triangles.push(world.stats.triangles);
    }
    expect(drawn.full).toEqual([KITCHEN, HALL]);
    expect(drawn.pvs).toContain(CELLAR);
    expect(drawn.pvs).not.toContain(VAULT);
    expect(drawn.frustum).toContain(VAULT);
    expect(drawn.off).toHaveLength(world.level.leafCount);
    expect(triangles).toEqual([...new Set(triangles)].sort((a, b) => a - b));
  });

  test('refuses an unknown mode', async () => {
    const { world } = await drive(pack);
    expect(() => Object.assign(world, { culling: 'ful' })).toThrow('choose from off, frustum, pvs, full');
  });

  test('a door hides the cellar until it opens', async () => {
    const { world, run } = await drive(pack);
    const camera = cameraAt([22, 2.5, 7], c);
    await run(1000, camera);
    const look = () => {
      world.update(camera);
      return [world.drawnLeaves.includes(CELLAR), collect(world, camera).some(({ name }) => name === 'cellar')];
    };
    expect(look()).toEqual([false, true]);
    world.setDoor('cellar', true);
    expect(look()).toEqual([true, false]);
    expect(world.missingLeaves).toEqual([]);
    world.setDoor('cellar', false);
    expect(look()).toEqual([false, true]);
  });

  test('a closed door is drawn on whichever layer the world is', async () => {
    const { world, ready } = await drive(pack);
    const camera = cameraAt(h, c);
    for (const { layers } of [world, camera]) layers.set(2);
    await ready(camera);
    world.update(camera);
    expect(collect(world, camera).map(({ name }) => name)).toContain('cellar');
  });

  test('doors that share a name all open, and all stop hiding things', async () => {
    const corridor = modelFromPlan(`${'#'.repeat(22)}\n#a${'.'.repeat(18)}b#\n${'#'.repeat(22)}`, { height: 2 });
    const doors = [6, 12].map((x) => ({ name: 'gate', min: [x, 1, 1] as Vec3, max: [x + 1, 3, 2] as Vec3, color: 0 }));
    const { world, ready } = await drive(await bakeModel(corridor, { doors }));
    const camera = cameraAt(corridor.places.a, corridor.places.b);
    await ready(camera);
    const look = () => [
      world
        .createSight()
        .look(camera, 'full')
        .sees({ min: [20, 1, 1], max: [21, 2, 2] }),
      world.getObjectByName('doors')!.children.map(({ visible }) => visible),
    ];
    expect(look()).toEqual([false, [true, true]]);
    world.setDoor('gate', true);
    expect(look()).toEqual([true, [false, false]]);
  });

  test('is the same after a traversal has cleared frustumCulled', async () => {
    const { world, ready } = await drive(pack);
    const camera = cameraAt(k, h);
    await ready(camera);
    world.traverse((object) => (object.frustumCulled = false));
    expect(collect(world, camera).some(({ material }) => material === world.materials.opaque)).toBe(true);
  });

  test('the view distance limits a camera, and not a shadow', async () => {
    const { world, ready } = await drive(pack);
    const camera = cameraAt(k, h);
    await ready(camera);
    world.settings.viewDistance = 3;
    world.update(camera);
    expect(world.drawnLeaves).toEqual([KITCHEN]);
    const [near] = collect(world, camera);
    const [shadow] = collect(world, cameraAt([k[0] + 0.01, k[1], k[2]], h), true);
    expect(shadow.geometry.drawRange.count).toBeGreaterThan(near.geometry.drawRange.count);
  });

  test('a frozen world keeps its leaves, in the render pass too', async () => {
    const { world, ready, run } = await drive(pack);
    const camera = cameraAt(k, h);
    await ready(camera);
    world.update(camera);
    const { triangles } = world.stats;
    world.frozen = true;
    await run(600, aim(camera, [20, 40, 10], h));
    expect(world.drawnLeaves).toEqual([KITCHEN, HALL]);
    const batches = collect(world, camera).filter(({ name }) => name !== 'cellar');
    expect(batches.reduce((sum, { geometry }) => sum + geometry.drawRange.count / 3, 0)).toBe(triangles);
    world.frozen = false;
    world.update(camera);
    expect(world.drawnLeaves).toContain(YARD);
  });

  test('from above, an orthographic camera sees the yard and no sealed room', async () => {
    const { world, ready } = await drive(pack, { start: false });
    const camera = aim(new OrthographicCamera(-30, 30, 20, -20, 0, 100), [25, 40, 13], [25, 0, 12]);
    await ready(camera);
    world.update(camera);
    expect(world.drawnLeaves).toContain(YARD);
    expect(world.drawnLeaves.filter((leaf) => [VAULT, WELL, SHED].includes(leaf))).toEqual([]);
    expect(world.missingLeaves).toEqual([]);
  });

  test('nothing is culled or uploaded again while nothing moves', async () => {
    const { world, ready, run } = await drive(pack);
    const [camera, lamp] = [cameraAt(k, h), cameraAt(h, k)];
    await ready(camera);
    const frame = async () => {
      await run(1, camera);
      return [...collect(world, camera), ...collect(world, lamp, true)].map(({ geometry }) => geometry.index!.version);
    };
    for (let warm = 0; warm < 20; warm++) await frame();
    const versions = await frame();
    const cull = vi.spyOn(Culler.prototype, 'cull');
    for (let still = 0; still < 40; still++) expect(await frame()).toEqual(versions);
    expect(cull).not.toHaveBeenCalled();
    cull.mockRestore();
  });

  test('a change of lighting settings shades what is resident again, and keeps its quads', async () => {
    const { world, ready, run } = await drive(pack);
    const camera = cameraAt(k, h);
    await ready(camera);
    await run(2000, camera);
    const faceWords = (of: VoxelWorld) => new Set(drawnTexels(of, camera));
    const smooth = faceWords(world);
    const put = vi.spyOn(MeshStore.prototype, 'put');
    onTestFinished(() => put.mockRestore());
    Object.assign(world.settings, { smoothLight: false, ambientOcclusion: false, colouredLight: false });
    await run(200, camera);
    const sent = put.mock.calls.flatMap(([, pieces]) => pieces);
    expect([sent.some(({ faces }) => faces), sent.some(({ mesh }) => mesh)]).toEqual([true, false]);
    const flat = await drive(pack, { smoothLight: false, ambientOcclusion: false });
    await flat.ready(camera);
    await flat.run(220, camera);
    expect(faceWords(world)).toEqual(faceWords(flat.world));
    expect(faceWords(world).size).toBeLessThan(smooth.size);
    expect(world.materials.colouredLight).toBe(false);
  });
});

test('glass is drawn from far to near across leaves, from either end', async () => {
  const corridor = modelFromPlan(`${'#'.repeat(45)}\n#a.${'=..'.repeat(13)}.b#\n${'#'.repeat(45)}`, { height: 2 });
  const { world, ready } = await drive(await bakeModel(corridor));
  const { a, b } = corridor.places;
  const paneOrder = async (from: Vec3, to: Vec3) => {
    const camera = cameraAt(from, to);
    await ready(camera);
    world.update(camera);
    const glass = collect(world, camera).find(({ material }) => material === world.materials.translucent)!;
    const corners = glass.geometry.index!.array.subarray(0, glass.geometry.drawRange.count);
    const distances = Array.from(corners, (corner) =>
      Math.abs(glass.localToWorld(glass.getVertexPosition(corner, new Vector3())).x - from[0]),
    );
    const panes = distances.filter(
      (distance, at) => at % 3 === 0 && distance === distances[at + 1] && distance === distances[at + 2],
    );
    expect(new Set(panes.map(Math.round)).size).toBeGreaterThan(12);
    return panes.every((distance, at) => at === 0 || distance <= panes[at - 1] + 0.01);
  };
  expect([await paneOrder(a, b), await paneOrder(b, a)]).toEqual([true, true]);
  world.settings.sortTranslucent = false;
  expect(await paneOrder(a, b)).toBe(false);
});

test('a level far from the origin is drawn in its place', async () => {
  const voxels = new ChunkStore();
  voxels.fill({ min: [2000, 0, 0], max: [2030, 1, 4] }, 1);
  const { world, ready } = await drive(await bakeModel({ voxels, materials: house.materials }));
  const camera = cameraAt([2015, 30, 2], [2015, 0, 3]);
  await ready(camera);
  const batches = collect(world, camera);
  const drawn = new Box3();
  for (const batch of batches)
    for (const corner of batch.geometry.index!.array.subarray(0, batch.geometry.drawRange.count))
      drawn.expandByPoint(batch.localToWorld(batch.getVertexPosition(corner, new Vector3())).round());
  expect([batches.length, drawn.min.x, drawn.max.x]).toEqual([1, 2000, 2030]);
  expect(new Box3().setFromObject(world)).toEqual(new Box3(new Vector3(2000, 0, 0), new Vector3(2030, 1, 4)));
});

test('a Raycaster finds what a voxel ray cast does, in a world that is moved, turned and scaled', async () => {
  const { world, ready } = await drive(pack, { culling: 'off' });
  await ready(cameraAt(k, h));
  world.setDoor('cellar', true);
  world.position.set(5, -3, 9);
  world.rotation.set(0.3, 1, 0);
  world.scale.setScalar(0.5);
  world.updateMatrixWorld();
  const random = seededRandom(1);
  for (let ray = 0; ray < 200; ray++) {
    const origin: Vec3 = vec3((axis) => [k, h, c, v][ray % 4][axis] + random());
    const direction = new Vector3(...vec3(() => random() - 0.5)).normalize();
    const expected = await world.level.raycast(origin, direction.toArray());
    const raycaster = new Raycaster(
      world.localToWorld(new Vector3(...origin)),
      direction.transformDirection(world.matrixWorld),
    );
    const hit = raycaster.intersectObject(world).find(({ object }) => object === world) as
      | VoxelIntersection
      | undefined;
    expect(hit?.voxel).toEqual(expected?.voxel);
    if (!hit || !expected) continue;
    expect(hit.distance).toBeCloseTo(expected.distance / 2);
    expect(hit.voxelMaterial).toBe(expected.material);
    expect(hit.normal!.distanceTo(new Vector3(...expected.normal))).toBe(0);
    raycaster.far = 0.99 * hit.distance;
    expect(raycaster.intersectObject(world, false)).toEqual([]);
  }
});

test('a setting that the materials share is one value, which no frame resets', async () => {
  const { world, run } = await drive(pack, { textureFilter: 'linear' });
  expect([world.settings.textureFilter, world.materials.textureFilter]).toEqual(['linear', 'linear']);
  Object.assign(world.materials, { colouredLight: false, textureFilter: 'nearest' });
  await run(50, cameraAt(k, h));
  for (const owner of [world.materials, { ...world.settings }])
    expect([owner.colouredLight, owner.textureFilter]).toEqual([false, 'nearest']);
});

test('a scene that holds a world can be cloned', async () => {
  const { world } = await drive(pack);
  world.name = 'house';
  world.position.x = 3;
  const [copy] = new Scene().add(world).clone().children;
  expect([copy.name, copy.position.x, copy.children]).toEqual(['house', 3, []]);
});

test('events reach addEventListener too, and an error that is heard there stays off the console', async () => {
  const { world, run } = await drive(pack, { start: false });
  const warn = vi.spyOn(console, 'warn');
  const [leaves, errors]: unknown[][] = [[], []];
  world.addEventListener('leafenter', ({ leaf, target }) => leaves.push([leaf, target === world]));
  world.addEventListener('error', ({ error }) => errors.push(error));
  await run(20, cameraAt(k, h));
  expect(leaves).toEqual([[KITCHEN, true]]);
  vi.spyOn(world.level, 'loadRow').mockRejectedValue(new Error('lost'));
  vi.spyOn(world.level, 'peekRow').mockReturnValue(undefined);
  await run(600, cameraAt(v, h));
  expect(errors).toContainEqual(new Error('lost'));
  expect(warn).not.toHaveBeenCalled();
  warn.mockRestore();
});
