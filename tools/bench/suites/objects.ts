import { BoxGeometry, Frustum, Matrix4, Mesh, MeshBasicMaterial, Scene } from 'three';
import { type Level, seededRandom } from 'voxleaf';
import { VoxelWorld } from 'voxleaf/three';
import { sprints } from '../paths.js';
import { eyePlaces } from '../places.js';
import { type Pose, cameraFor, setPose } from '../pose.js';
import type { SuiteResult } from '../report.js';
import type { Run } from '../run.js';
import { median } from '../statistics.js';

const OBJECTS = 10_000;
const SPRINTS = 4;
const FRAMES = 60;

/** Measures the time that registering objects adds to `world.update` and to the renderer's frustum tests. */
export async function objects(run: Run): Promise<SuiteResult> {
  const rows = [];
  for (const level of run.levels('rooms'))
    for (const row of await level.use((opened) => measure(opened, run.settings.seed)))
      rows.push({ level: level.name, ...row });
  return { tables: [{ title: '10,000 objects: world.update and the frustum tests of one pass', rows }] };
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
