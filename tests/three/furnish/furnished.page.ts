import * as THREE from 'three';
import { type LightOptions, type PropOptions, VoxelWorld, Walker, tourPath } from '../../../src/three/index.js';
import type { Vec3 } from '../../../src/voxels/box.js';
import { BoxedLoader } from '../../support/boxed-loader.js';
import type { Pose } from '../../support/picture-path.js';
import { type Backend, Picture, type PictureOptions, countDiffering } from '../../support/picture.js';
import { createRenderer } from './renderer.js';

const pause = () => new Promise((resolve) => setTimeout(resolve, 1));

/** Models come from a real server, and take none of the simulated time. */
async function modelsLoaded(world: VoxelWorld) {
  while (world.furnishings.stats.loading > 0) await pause();
}

/** Teleports to each pose. `switched` counts the pixels that change when culling goes to `frustum`. */
export async function visit(pack: Uint8Array, options: PictureOptions, poses: Pose[]) {
  const picture = await Picture.open(pack, options);
  const { world } = picture;
  const views = [];
  for (const pose of poses) {
    picture.place(pose);
    await picture.ready();
    const { triangles } = picture.tally;
    await picture.frame();
    views.push({
      ...world.furnishings.stats,
      voxelTriangles: world.stats.triangles,
      rendered: picture.tally.triangles - triangles,
      lights: world.furnishings.activeLights.length,
      pixels: picture.pixels[0],
    });
  }
  const tally = { ...picture.tally };
  world.culling = 'frustum';
  await picture.ready();
  const switched = await picture.frame();
  await picture.dispose();
  return { tally, views, switched };
}

/** The pixels that differ between two levels from one pose. */
export async function compareLevels(packs: Uint8Array[], options: PictureOptions, pose: Pose) {
  const [first, second] = [await visit(packs[0], options, [pose]), await visit(packs[1], options, [pose])];
  return countDiffering(first.views[0].pixels, second.views[0].pixels);
}

/** Takes the level's tour, streaming only through `update`, and compares `samples` frames along it. */
export async function tour(pack: Uint8Array, options: PictureOptions, samples: number) {
  const STEP_MS = 100;
  const gltfLoader = new BoxedLoader();
  const picture = await Picture.open(pack, {
    ...options,
    logarithmicDepth: true,
    world: { ...options.world, gltfLoader },
  });
  const { world, camera, network } = picture;
  const path = tourPath(world.level.content.tour, 1.6 * world.level.content.start.height);
  const steps = Math.floor((1000 * path.duration) / STEP_MS);
  const lit = new Set();
  picture.place(path.at(0));
  await picture.ready();
  for (let step = 0; step < steps; step++) {
    picture.place(path.at((step * STEP_MS) / 1000));
    if (step % Math.ceil(steps / samples) === 0) {
      await network.during(picture.sides[1].world.ready(camera));
      await picture.frame();
    } else world.update(camera);
    for (const light of world.furnishings.activeLights) lit.add(light);
    await network.advance(STEP_MS, world);
    await modelsLoaded(world);
  }
  await picture.dispose();
  return { tally: picture.tally, lampsLit: lit.size };
}

/** The x at which a walker stands after walking east for six seconds. */
export async function walkEast(pack: Uint8Array, baseUrl: string, feet: Vec3) {
  const world = await VoxelWorld.load(pack, { baseUrl, edits: false });
  await world.level.load(world.level.bounds);
  const walker = new Walker(world, new THREE.PerspectiveCamera());
  walker.teleport(feet);
  walker.yaw = -Math.PI / 2;
  for (let frame = 0; frame < 360; frame++) {
    walker.update(1 / 60, { forward: 1 });
    await modelsLoaded(world);
  }
  await world.dispose();
  return walker.position[0];
}

function countCalls(prototype: object, name: string, counter: { calls: number }) {
  const original = Reflect.get(prototype, name);
  Reflect.set(prototype, name, function (this: unknown, ...args: unknown[]) {
    counter.calls++;
    return Reflect.apply(original, this, args);
  });
}

/** Goes from pose to pose, waiting at each until the last has unloaded, and counts the shaders compiled at each. */
export async function compilesAt(pack: Uint8Array, baseUrl: string, backend: Backend, poses: Pose[]) {
  const compiles = { calls: 0 };
  countCalls(WebGL2RenderingContext.prototype, 'compileShader', compiles);
  if (backend === 'webgpu') countCalls(Reflect.get(globalThis, 'GPUDevice').prototype, 'createShaderModule', compiles);
  const renderer = await createRenderer(backend);
  renderer.setSize(32, 18);
  let time = 0;
  const world = await VoxelWorld.load(pack, { baseUrl, edits: false, now: () => time, speed: 1, unloadDelay: 0 });
  const scene = new THREE.Scene().add(world);
  const camera = new THREE.PerspectiveCamera(70, 32 / 18, 0.1, 500);
  const stops = [];
  for (const { position, lookAt } of poses) {
    compiles.calls = 0;
    camera.position.set(...position);
    camera.lookAt(...lookAt);
    await world.ready(camera);
    for (let check = 0; check < 4; check++, time += 600) {
      await new Promise(requestAnimationFrame);
      world.update(camera);
      renderer.render(scene, camera);
    }
    const { activeLights, stats } = world.furnishings;
    stops.push({
      compiles: compiles.calls,
      lights: activeLights.length,
      models: stats.models,
      geometries: renderer.info.memory.geometries,
    });
  }
  await world.dispose();
  await renderer.dispose();
  return stops;
}

/** Returns the pictures of some props that are added at run time, each two seconds into its clip. */
export async function picturesOf(pack: Uint8Array, options: PictureOptions, pose: Pose, lists: PropOptions[][]) {
  const picture = await Picture.open(pack, options);
  picture.place(pose);
  const pictures = [];
  for (const props of lists) {
    const handles = picture.sides.flatMap(({ world }) => props.map((prop) => world.furnishings.addProp(prop)));
    await picture.ready();
    await picture.network.advance(2000, picture.world);
    await picture.frame();
    pictures.push(picture.pixels[0].slice());
    for (const handle of handles) handle.remove();
  }
  await picture.dispose();
  return { tally: picture.tally, differing: pictures.map((pixels) => countDiffering(pixels, pictures[0])) };
}

/** Adds one light after another to a turned and scaled world, and counts the pixels that each changes in each half. */
export async function halvesLit(pack: Uint8Array, options: PictureOptions, pose: Pose, lights: LightOptions[]) {
  const picture = await Picture.open(pack, { ...options, width: 128, height: 64 });
  const { world, camera } = picture;
  for (const side of picture.sides) {
    side.world.rotation.y = 1;
    side.world.scale.setScalar(0.5);
    side.world.updateMatrixWorld();
  }
  camera.position.copy(world.localToWorld(new THREE.Vector3(...pose.position)));
  camera.lookAt(world.localToWorld(new THREE.Vector3(...pose.lookAt)));
  const shoot = async () => {
    await picture.ready();
    await picture.frame();
    return [0, 1].map((half) => picture.pixels[0].filter((_, at) => (at >> 6) % 2 === half));
  };
  const dark = await shoot();
  const changed = [];
  for (const light of lights) {
    const handles = picture.sides.map((side) => side.world.furnishings.addLight(light));
    changed.push((await shoot()).map((pixels, half) => countDiffering(pixels, dark[half])));
    for (const handle of handles) handle.remove();
  }
  await picture.dispose();
  return changed;
}
