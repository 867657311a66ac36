import { type Camera, Frustum, Matrix4, type Mesh, type Object3D, PerspectiveCamera } from 'three';
import { onTestFinished } from 'vitest';
import { TEXEL_WORDS } from '../../src/mesh/face-texels.js';
import { VoxelWorld, type WorldOptions } from '../../src/three/index.js';
import type { Vec3 } from '../../src/voxels/box.js';
import { FRAME_MS, SimulatedNetwork } from '../support/picture-network.js';

export function aim<Aimed extends Camera>(camera: Aimed, position: Vec3, lookAt: Vec3) {
  camera.position.set(...position);
  camera.lookAt(...lookAt);
  camera.updateMatrixWorld();
  return camera;
}

export const cameraAt = (position: Vec3, lookAt: Vec3) =>
  aim(new PerspectiveCamera(70, 16 / 9, 0.05, 1000), position, lookAt);

/** A world with no renderer, on a simulated clock and network. */
export async function drive(pack: Uint8Array, options: WorldOptions = {}) {
  const network = new SimulatedNetwork(pack);
  const world = await network.during(VoxelWorld.load(network.url, { ...network.options, ...options }));
  onTestFinished(() => world.dispose());
  return {
    world,
    network,
    ready: (camera: Camera) => network.during(world.ready(camera)),
    /** Runs frames until `milliseconds` have passed. */
    run: async (milliseconds: number, cameras: Camera | Camera[], frameTime = FRAME_MS) => {
      for (const end = network.time + milliseconds; network.time < end;) {
        for (const camera of [cameras].flat()) world.update(camera);
        await network.advance(frameTime, world);
      }
    },
  };
}

/** The meshes that a renderer would draw in one pass, found the way that it finds them. */
export function collect(root: Object3D, camera: Camera, shadow = false): Mesh[] {
  root.updateMatrixWorld();
  const frustum = new Frustum().setFromProjectionMatrix(
    new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
  );
  const meshes: Mesh[] = [];
  root.traverseVisible((object) => {
    if (!object.layers.test(camera.layers)) return;
    if ('isLOD' in object && !shadow) (object as unknown as { update(camera: Camera): void }).update(camera);
    if (
      'geometry' in object &&
      (!shadow || object.castShadow) &&
      (!object.frustumCulled || object.intersectsFrustum(frustum))
    )
      meshes.push(object as Mesh);
  });
  return meshes;
}

/** The words of the first texel of each quad that a camera draws. */
export function drawnTexels(world: VoxelWorld, camera: Camera): number[] {
  return collect(world, camera).flatMap(({ geometry: { attributes, index, drawRange } }) =>
    Array.from(attributes.voxelData ? index!.array.subarray(0, drawRange.count) : []).flatMap((vertex) => {
      const first = TEXEL_WORDS * attributes.voxelData.getX(vertex);
      return [...world.materials.atlas.texels.subarray(first, first + TEXEL_WORDS)];
    }),
  );
}
