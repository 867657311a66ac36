// This is imported with the first model that the page has to make itself.
import {
  type AnimationClip,
  AnimationMixer,
  Box3,
  Group,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  type Material,
  Matrix4,
  type Object3D,
  SkinnedMesh,
} from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { writeLightBytes } from '../../light/light-value.js';
import { flatten, materialsOf, meshesIn, replaceMaterials } from './model-geometry.js';
import type { Actor, Model } from './model.js';

/** A clip is measured at this many poses a second, up to a limit, and its box is padded for those in between. */
const POSES_A_SECOND = 30;
const MAX_POSES = 300;
const PADDING = 0.05;

/** Returns a model that plays its clips, if there are any. It takes over the scene. */
export function modelOf(scene: Object3D, clips: AnimationClip[]): Model {
  const model = flatten(scene);
  if (clips.length === 0) return model;
  for (const clip of clips) model.bounds.union(boundsOf(clone(scene), clip));
  const animation = {
    clipNames: clips.map(({ name }) => name),
    geometries: meshesIn(scene).map(({ geometry }) => geometry),
    createActor: (drawList: Object3D) => createActor(scene, clips, drawList),
  };
  return { ...model, animation };
}

/** Makes a model of the user's object, which stays as it is. */
export function copyModel(object: Object3D): Model {
  const scene = clone(object);
  // `clone` leaves out the hooks that a material is extended with.
  replaceMaterials(scene, (material) => {
    const hooks = Object.entries(material).filter(([, value]) => typeof value === 'function');
    return Object.assign(material.clone(), Object.fromEntries(hooks) as Partial<Material>);
  });
  return modelOf(scene, object.animations);
}

/** A skinned vertex lies between the places where its bones would put it, so the mesh's box is placed by each bone. */
function boundsOf(scene: Object3D, clip: AnimationClip): Box3 {
  const [bounds, box, matrix] = [new Box3(), new Box3(), new Matrix4()];
  const mixer = new AnimationMixer(scene);
  const meshes = meshesIn(scene);
  const poses = Math.min(Math.ceil(POSES_A_SECOND * clip.duration), MAX_POSES) + 1;
  for (const { geometry } of meshes) geometry.computeBoundingBox();
  mixer.clipAction(clip).play();
  for (let pose = 0; pose <= poses; pose++) {
    mixer.setTime((0.9999 * clip.duration * pose) / poses);
    scene.updateMatrixWorld(true);
    for (const mesh of meshes) {
      const add = (placement: Matrix4): Box3 =>
        bounds.union(box.copy(mesh.geometry.boundingBox!).applyMatrix4(placement));
      if (!(mesh instanceof SkinnedMesh)) add(mesh.matrixWorld);
      else
        for (const [at, bone] of mesh.skeleton.bones.entries())
          add(matrix.multiplyMatrices(bone.matrixWorld, mesh.skeleton.boneInverses[at]).multiply(mesh.bindMatrix));
    }
  }
  return bounds.isEmpty() ? bounds : bounds.expandByScalar(PADDING * bounds.min.distanceTo(bounds.max));
}

/** A pose depends on the time alone, so an actor can stand for any prop, and one out of view costs nothing. */
function createActor(model: Object3D, clips: AnimationClip[], { layers }: Object3D): Actor {
  const scene = clone(model);
  const root = Object.assign(new Group().add(scene), { matrixAutoUpdate: false });
  const mixer = new AnimationMixer(scene);
  const bakedLight = new InstancedBufferAttribute(new Uint8Array(4), 4, true);
  const meshes = meshesIn(scene);
  // The file's lights, lines and points are in no layer, which leaves them out.
  scene.traverse((object) => object.layers.disableAll());
  for (const mesh of meshes) {
    // The vertices are shared, and one instance carries the light.
    const { index, attributes, morphAttributes, morphTargetsRelative, groups, boundingSphere } = mesh.geometry;
    const shared = { index, morphAttributes, morphTargetsRelative, groups, boundingSphere, instanceCount: 1 };
    const geometry = Object.assign(new InstancedBufferGeometry(), shared, {
      attributes: { ...attributes, bakedLight },
    });
    const castShadow = !materialsOf(mesh).some(({ transparent }) => transparent);
    Object.assign(mesh, { geometry, layers, castShadow, receiveShadow: true, frustumCulled: false });
  }
  let [playing, lit] = [-1, -1];
  return {
    root,
    pose(clip, seconds, light) {
      if (clip !== playing) mixer.stopAllAction().clipAction(clips[clip]).play();
      mixer.setTime(seconds % clips[clip].duration || 0);
      writeLightBytes(light, bakedLight.array, 0);
      bakedLight.needsUpdate = light !== lit;
      [playing, lit] = [clip, light];
    },
    dispose() {
      root.removeFromParent();
      for (const mesh of meshes) {
        mesh.geometry.dispose();
        if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
      }
    },
  };
}
