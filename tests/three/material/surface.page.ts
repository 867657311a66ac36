import * as PMNDRS from 'postprocessing';
import * as THREE from 'three';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { GTAOPass } from 'three/addons/postprocessing/GTAOPass.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import type { Vec3 } from '../../../src/voxels/box.js';
import { type Backend, Picture } from '../../support/picture.js';
import type { Pose } from '../../support/picture-path.js';

/** The picture test's background, as a word of pixel data. */
const MAGENTA = 0xffff00ff;

/** Returns the colours that an override material gives to a room of voxels, and to a box of three's in its place. */
export async function compareNormals(pack: Uint8Array, pose: Pose, size: Vec3, backend: Backend) {
  const picture = await Picture.open(pack, { backend });
  const [{ scene }, { scene: reference, world }] = picture.sides;
  scene.overrideMaterial = reference.overrideMaterial = new THREE.MeshNormalMaterial();
  const box = new THREE.BoxGeometry(...size)
    .scale(-1, 1, 1)
    .translate(1 + size[0] / 2, 1 + size[1] / 2, 1 + size[2] / 2);
  box.computeVertexNormals();
  reference.add(new THREE.Mesh(box));
  world.visible = false;
  picture.place(pose);
  await picture.ready();
  await picture.frame();
  const [voxels, planes] = picture.pixels.map((pixels) => [...new Set(pixels)].sort((a, b) => a - b));
  await picture.dispose();
  return { voxels, planes };
}

/** Looks around a sealed level, where a pixel of the background can only be a crack. */
export async function countCracks(pack: Uint8Array, poses: Pose[], backend: Backend, override: boolean) {
  const picture = await Picture.open(pack, { backend, width: 240, height: 135 });
  if (override) for (const { scene } of picture.sides) scene.overrideMaterial = new THREE.MeshNormalMaterial();
  let cracks = 0;
  for (const pose of poses) {
    picture.place(pose);
    await picture.ready();
    await picture.frame();
    cracks += picture.pixels[0].filter((pixel) => pixel === MAGENTA).length;
  }
  await picture.dispose();
  return { cracks, differingPixels: picture.tally.differingPixels };
}

/** Counts the pixels that change clearly when the eye moves by a hundredth of a voxel. */
export async function countSmeared(pack: Uint8Array, { position, lookAt }: Pose, backend: Backend) {
  const picture = await Picture.open(pack, { backend });
  const pictures: Uint8Array[] = [];
  for (const nudge of [0, 0.01]) {
    const moved = ([x, y, z]: Vec3): Vec3 => [x + nudge, y, z + nudge];
    picture.place({ position: moved(position), lookAt: moved(lookAt) });
    await picture.ready();
    await picture.frame();
    pictures.push(new Uint8Array(picture.pixels[0].buffer));
  }
  await picture.dispose();
  return pictures[0].filter((red, at) => at % 4 === 0 && Math.abs(red - pictures[1][at]) > 8).length;
}

/** Renders one view plainly, with an override material, and with two kinds of ambient occlusion, and returns the colours at some points. */
export async function postProcess(pack: Uint8Array, pose: Pose, points: Vec3[]) {
  const picture = await Picture.open(pack);
  const { renderer, camera } = picture;
  const { width, height } = renderer.domElement;
  picture.place(pose);
  await picture.ready();
  const colours = () =>
    points.map((point) => {
      const { x, y } = new THREE.Vector3(...point).project(camera);
      const pixel = Math.floor(((1 + x) * width) / 2) + width * Math.floor(((1 - y) * height) / 2);
      return [...new Uint8Array(picture.pixels[0].buffer, 4 * pixel, 3)];
    });
  await picture.frame();
  const plain = colours();

  const override = new THREE.MeshNormalMaterial();
  for (const { scene } of picture.sides) scene.overrideMaterial = override;
  await picture.frame();
  const [normals, triangles] = [colours(), [renderer.info.render.triangles, picture.sides[1].world.stats.triangles]];

  // The passes make their noise at random, so both worlds go through the same ones, in one scene.
  const scene = new THREE.Scene();
  const occluded = [];
  for (const composer of [threeComposer(renderer, scene, camera), pmndrsComposer(renderer, scene, camera)]) {
    await picture.frame(camera, ({ world }) => {
      scene.clear().add(world);
      world.update(camera);
      composer.render();
    });
    occluded.push(colours());
  }
  await picture.dispose();
  const { differingPixels } = picture.tally;
  return { plain, normals, triangles, occluded, differingPixels, revision: THREE.REVISION };
}

export function threeComposer(renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera) {
  const [composer, gtao] = [new EffectComposer(renderer), new GTAOPass(scene, camera)];
  for (const pass of [new RenderPass(scene, camera), gtao, new OutputPass()]) composer.addPass(pass);
  gtao.updateGtaoMaterial({ radius: 1.5, scale: 4 });
  return composer;
}

export function pmndrsComposer(renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera) {
  const [composer, normals] = [new PMNDRS.EffectComposer(renderer), new PMNDRS.NormalPass(scene, camera)];
  const ssao = new PMNDRS.SSAOEffect(camera, normals.texture, {
    samples: 16,
    intensity: 2,
    worldProximityThreshold: 3,
    worldProximityFalloff: 1,
  });
  for (const pass of [new PMNDRS.RenderPass(scene, camera), normals, new PMNDRS.EffectPass(camera, ssao)])
    composer.addPass(pass);
  return composer;
}
