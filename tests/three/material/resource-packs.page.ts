import * as THREE from 'three';
import type { VoxelIntersection } from '../../../src/three/index.js';
import type { Vec3 } from '../../../src/voxels/box.js';
import { Picture, type PictureOptions } from '../../support/picture.js';

/** Looks south to north at a wall that is 32 voxels square, at four pixels a voxel, now and 100 ms later. */
export async function lookAtWall(pack: Uint8Array, options: PictureOptions) {
  const world = { start: false, toneVariation: 0, material: new THREE.MeshBasicMaterial(), lightFloor: 1 } as const;
  const picture = await Picture.open(pack, { ...options, width: 128, height: 128, world });
  const camera = new THREE.OrthographicCamera(-16, 16, 16, -16, 0, 50);
  picture.place({ position: [16, 16, 20], lookAt: [16, 16, 0] }, camera);
  await picture.ready(camera);
  const frames: Uint8Array[] = [];
  for (let frame = 0; frame <= 6; frame++) {
    await picture.frame(camera);
    if (frame % 6 === 0) frames.push(new Uint8Array(picture.pixels[0].buffer));
  }
  const cast = (origin: Vec3) => {
    const ray = new THREE.Raycaster(new THREE.Vector3(...origin), new THREE.Vector3(0, 0, -1));
    const [{ voxel, point, voxelMaterial }] = ray.intersectObject(picture.world) as VoxelIntersection[];
    return { voxel, z: point.z, name: picture.world.level.materials[voxelMaterial].name };
  };
  const hit = cast([0.25, 0.5, 9]);
  await picture.dispose();
  return { frames, hit, differing: picture.tally.differingPixels };
}
