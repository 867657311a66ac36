import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { BoxGeometry, Frustum, LOD, Matrix4, Mesh, MeshBasicMaterial, Scene } from 'three';
import { type Level, type Vec3, growBox, seededRandom, vec3 } from 'voxleaf';
import { VoxelWorld } from 'voxleaf/three';
import type { BenchLevel } from '../levels.js';
import { sprints } from '../paths.js';
import { eyePlaces } from '../places.js';
import { type Pose, cameraFor, setPose } from '../pose.js';
import type { SuiteResult } from '../report.js';
import type { Run } from '../run.js';
import { MIB, median, percentile } from '../statistics.js';

const OBJECTS = 10_000;
const FURNISHINGS = 100_000;
const SPRINTS = 4;
const FRAMES = 60;

const CRATE = new Mesh(new BoxGeometry(), new MeshBasicMaterial());

/** Each of these adds one thing of its kind to a world. */
const KINDS: Record<string, (world: VoxelWorld, position: Vec3, index: number) => unknown> = {
  nothing: () => {},
  props: (world, position) => world.furnishings.addProp({ model: CRATE, position }),
  lights: (world, position) => world.furnishings.addLight({ position }),
  doors: (world, position, index) => {
    const min = vec3((axis) => Math.floor(position[axis]) - Number(axis === 1));
    return world.addDoor({ name: `${index}`, min, max: [min[0] + 1, min[1] + 3, min[2] + 2], motion: 'swing' });
  },
};

/** Measures what a game's own objects, and a level's props, lights and doors, add to a frame. */
export async function objects(run: Run): Promise<SuiteResult> {
  const rows = [];
  for (const level of run.levels('rooms'))
    for (const row of await level.use((opened) => measure(opened, run.settings.seed)))
      rows.push({ level: level.name, ...row });
  const furnished = [];
  for (const level of run.levels('rooms-324'))
    for (const row of await measureFurnishings(level, run.settings.seed)) furnished.push({ level: level.name, ...row });
  return {
    tables: [
      { title: '10,000 objects: world.update and the frustum tests of one pass', rows },
      { title: '100,000 props, lights or doors: world.update and one pass over the scene', rows: furnished },
    ],
  };
}

type FurnishedResult = { '100,000 of': string; 'median ms': number; '95% ms': number; 'memory MiB': number };

/**
 * Doors are opened where the sprints pass. The memory is all that the world holds on the main thread afterwards, so
 * `nothing` is the baseline.
 */
async function measureFurnishings(source: BenchLevel, seed: number): Promise<FurnishedResult[]> {
  const { places, poses } = await source.use(async (level) => {
    await level.load(level.bounds);
    const places = await eyePlaces(level, FURNISHINGS, seededRandom(seed));
    return { places, poses: (await sprints(level, SPRINTS, FRAMES, seed)).flat() };
  });
  const results: FurnishedResult[] = [];
  for (const [kind, add] of Object.entries(KINDS))
    await source.use(async (level) => {
      const before = await liveBytes();
      const world = await VoxelWorld.load(level, { start: false, now: () => 0 });
      places.forEach((position, index) => add(world, position, index));
      for (const { position } of poses)
        for (const { name } of level.doorsIn(growBox({ min: position, max: position }, 1))) level.setDoor(name, true);
      await passTimes(world, poses);
      const times = await passTimes(world, poses);
      const memory = ((await liveBytes()) - before) / MIB;
      results.push({
        '100,000 of': kind,
        'median ms': median(times),
        '95% ms': percentile(times, 0.95),
        'memory MiB': memory,
      });
      await world.dispose();
    });
  return results;
}

/** Times all that a renderer does with the scene before it draws: it updates the matrices, and collects the meshes. */
async function passTimes(world: VoxelWorld, poses: Pose[]): Promise<number[]> {
  const [scene, camera] = [new Scene().add(world), cameraFor(world.level)];
  const [frustum, clipFromScene] = [new Frustum(), new Matrix4()];
  const times: number[] = [];
  for (const pose of poses) {
    await world.ready(setPose(camera, pose));
    const began = performance.now();
    world.update(camera);
    scene.updateMatrixWorld();
    frustum.setFromProjectionMatrix(clipFromScene.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse));
    scene.traverseVisible((object) => {
      if (object instanceof LOD) object.update(camera);
      else if (object instanceof Mesh && object.frustumCulled) object.intersectsFrustum(frustum);
    });
    times.push(performance.now() - began);
  }
  return times;
}

async function liveBytes(): Promise<number> {
  // The last world's workers keep it alive until they have ended.
  await setTimeout(500);
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

type Result = { objects: string; 'unregistered ms': number; 'registered ms': number; 'added ms': number };

async function measure(level: Level, seed: number): Promise<Result[]> {
  const world = await VoxelWorld.load(level, { start: false, now: () => 0 });
  const scene = new Scene().add(world);
  const [geometry, material] = [new BoxGeometry(), new MeshBasicMaterial()];
  await level.load(level.bounds);
  const meshes = (await eyePlaces(level, OBJECTS, seededRandom(seed))).map((at) => {
    const mesh = new Mesh(geometry, material);
    mesh.position.set(...at);
    scene.add(mesh);
    return mesh;
  });
  const poses = (await sprints(level, SPRINTS, FRAMES, seed)).flat();
  const results: Result[] = [];
  for (const moving of [false, true]) {
    const before = await frameMs(world, meshes, poses, moving);
    for (const mesh of meshes) world.addObject(mesh);
    const after = await frameMs(world, meshes, poses, moving);
    for (const mesh of meshes) world.removeObject(mesh);
    const objects = moving ? 'moving' : 'still';
    results.push({ objects, 'unregistered ms': before, 'registered ms': after, 'added ms': after - before });
  }
  await world.dispose();
  return results;
}

async function frameMs(world: VoxelWorld, meshes: Mesh[], poses: Pose[], moving: boolean): Promise<number> {
  const camera = cameraFor(world.level);
  const [frustum, clipFromScene] = [new Frustum(), new Matrix4()];
  const times: number[] = [];
  for (const [frame, pose] of poses.entries()) {
    await world.ready(setPose(camera, pose));
    if (moving) for (const mesh of meshes) mesh.position.x += frame & 1 ? 0.05 : -0.05;
    world.parent?.updateMatrixWorld();
    const began = performance.now();
    world.update(camera);
    frustum.setFromProjectionMatrix(clipFromScene.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse));
    for (const mesh of meshes) mesh.intersectsFrustum(frustum);
    times.push(performance.now() - began);
  }
  return median(times);
}
