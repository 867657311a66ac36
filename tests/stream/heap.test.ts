import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { BoxGeometry, Mesh, MeshLambertMaterial, PerspectiveCamera, Scene } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { bake, generate } from '../../src/bake/index.js';
import { VoxelWorld } from '../../src/three/index.js';
import { vec3 } from '../../src/voxels/box.js';
import { seededRandom } from '../../src/voxels/random.js';
import { collect } from '../three/driver.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const SIZE = [256, 14, 256] as const;
const STOPS = 300;

test('the heap levels off while a camera teleports, and props, lamps and entities come and go', async () => {
  let now = 0;
  const pack = await bake(generate('rooms', { size: SIZE }), { threads: 1, quality: 'draft' });
  const world = await VoxelWorld.load(pack, { now: () => now, edits: false, unloadDelay: 0, viewDistance: 32 });
  onTestFinished(() => world.dispose());
  const scene = new Scene().add(world);
  const { furnishings, level } = world;
  const camera = new PerspectiveCamera(70, 1.5, 0.1, 100);
  const random = seededRandom(1);

  async function teleport() {
    let position;
    do position = vec3((axis) => Math.floor(SIZE[axis] * random()) + 0.5);
    while (await level.voxelAt(...position));
    camera.position.set(...position);
    const handles = [
      furnishings.addProp({ model: new Mesh(new BoxGeometry(), new MeshLambertMaterial()), position }),
      furnishings.addLight({ position, range: 4 }),
      furnishings.addEntity({ type: 'particles', position }),
    ];
    await world.ready(camera);
    for (let frame = 0; frame < 7; frame++, now += 200) {
      camera.rotation.y++;
      world.update(camera);
      collect(scene, camera);
      await setImmediate();
    }
    for (const handle of handles) handle.remove();
  }

  async function heapAfter(stops: number) {
    for (let stop = 0; stop < stops; stop++) await teleport();
    collectGarbage();
    return process.memoryUsage().heapUsed;
  }

  const [warm, later] = [await heapAfter(STOPS), await heapAfter(STOPS)];
  expect(furnishings.stats).toMatchObject({ total: 0, models: 0, bytes: 0 });
  expect((later - warm) / STOPS).toBeLessThan(4096);
});
