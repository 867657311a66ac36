import { type InstancedMesh, Object3D, PerspectiveCamera, Scene } from 'three';
import { onTestFinished } from 'vitest';
import type { LevelDesign } from '../../../src/pack/content.js';
import type { CameraVisibility } from '../../../src/three/cameras/camera-visibility.js';
import { VoxelWorld } from '../../../src/three/index.js';
import type { Vec3 } from '../../../src/voxels/box.js';
import { MODELS, bakeHouse } from './fixtures.js';

type Input = Parameters<typeof VoxelWorld.load>[0];
type Options = Parameters<typeof VoxelWorld.load>[1];

export const openHouse = async (design: Partial<LevelDesign>, options: Options = {}, served = MODELS, baked = MODELS) =>
  openFurnished(await bakeHouse(design, baked), options, served);

/** A level in a scene, with a clock and a server of its own and no renderer. */
export async function openFurnished(input: Input, options: Options = {}, served = MODELS) {
  const clock = { now: 0 };
  const fetched: string[] = [];
  const errors: Error[] = [];
  const fetch = async (url: string | URL | Request) => {
    const path = decodeURIComponent(new Request(url).url.replace('http://127.0.0.1/models/', ''));
    fetched.push(path);
    return served[path] ? new Response(served[path].slice()) : new Response(null, { status: 404 });
  };
  const world = await VoxelWorld.load(input, {
    baseUrl: 'http://127.0.0.1/models/',
    fetch,
    now: () => clock.now,
    ...options,
  });
  world.on('error', (error) => errors.push(error));
  onTestFinished(() => world.dispose());
  const scene = new Scene().add(world);
  const camera = new PerspectiveCamera(70, 1.5, 0.1, 200);
  const drawList = new Object3D();
  const sight = world.createSight();

  async function look(from: Vec3, to: Vec3) {
    camera.position.fromArray(from);
    camera.lookAt(...to);
    await world.ready(camera);
    world.update(camera);
  }

  /** The meshes that a render pass would draw. */
  function drawn() {
    const visible = sight.look(camera, world.culling) as CameraVisibility;
    world.furnishings.render({ camera, isUpdated: true, visible, unoccluded: visible }, drawList);
    return (drawList.children as InstancedMesh[]).filter((mesh) => mesh.count > 0);
  }

  return { world, furnishings: world.furnishings, scene, camera, clock, fetched, errors, drawList, look, drawn };
}
