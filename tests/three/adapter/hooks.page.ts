import * as THREE from 'three';
import { VoxelWorld } from '../../../src/three/index.js';

/** Each stands for a release of three that has dropped something that the adapter relies on. */
const CHANGES = {
  nothing: () => {},
  intersectsFrustum: (world: VoxelWorld) =>
    world.traverse((object) => Reflect.deleteProperty(object, 'intersectsFrustum')),
  'LOD.update': (world: VoxelWorld) => world.traverse((object) => Object.assign(object, { autoUpdate: false })),
  map_fragment: () => {
    const shader = THREE.ShaderLib.lambert;
    shader.fragmentShader = shader.fragmentShader.replace('#include <map_fragment>', '');
  },
};

/** Renders with shadows, and returns the messages of the world's errors. */
export async function errorsAfter(pack: Uint8Array, change: keyof typeof CHANGES) {
  const world = await VoxelWorld.load(pack, { edits: false });
  const messages: string[] = [];
  world.on('error', ({ message }) => messages.push(message));
  const renderer = new THREE.WebGLRenderer();
  renderer.shadowMap.enabled = true;
  const lamp = Object.assign(new THREE.PointLight(), { castShadow: true });
  const camera = new THREE.PerspectiveCamera();
  for (const { position } of [camera, lamp]) position.set(7, 2, 7);
  const scene = new THREE.Scene().add(world, lamp);
  await world.ready(camera);
  CHANGES[change](world);
  for (let frame = 0; frame < 2; frame++) {
    world.update(camera);
    renderer.render(scene, camera);
  }
  await world.dispose();
  return messages;
}

export const revision = () => THREE.REVISION;
