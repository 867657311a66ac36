import { type Camera, type Light, type LightShadow, type Object3D, PerspectiveCamera, Vector3 } from 'three';
import { AXES } from '../../voxels/box.js';
import { Lens } from './lens.js';

type ShadowLight = Light & { shadow?: LightShadow; target?: Object3D; distance?: number; isPointLight?: boolean };

/** The views of every shadow map in the scene that holds `world`, as they will be when it next renders. */
export function shadowLenses(world: Object3D): Lens[] {
  let scene = world;
  while (scene.parent) scene = scene.parent;
  const lenses: Lens[] = [];
  scene.traverseVisible((object) => {
    const light = object as ShadowLight;
    if (!light.castShadow || !light.shadow) return;
    light.updateWorldMatrix(true, false);
    if (light.isPointLight) lenses.push(...cubeLenses(light, light.shadow.camera));
    else if (light.target) lenses.push(aimedLens(light, light.target, light.shadow));
  });
  return lenses;
}

function aimedLens(light: Light, target: Object3D, shadow: LightShadow): Lens {
  // Like a renderer, this leaves alone a target that is not in the scene.
  if (target.parent) target.updateWorldMatrix(true, false);
  (shadow.camera as PerspectiveCamera).updateProjectionMatrix();
  shadow.updateMatrices(light);
  return new Lens().setFromCamera(shadow.camera);
}

function cubeLenses(light: ShadowLight, shadowCamera: Camera): Lens[] {
  const { near, far } = shadowCamera as PerspectiveCamera;
  const face = new PerspectiveCamera(90, 1, near, light.distance || far);
  light.getWorldPosition(face.position);
  return AXES.flatMap((axis) =>
    [-1, 1].map((sign) => {
      face.up.set(0, 0, 0).setComponent((axis + 1) % 3, 1);
      face.lookAt(new Vector3().setComponent(axis, sign).add(face.position));
      face.updateMatrixWorld();
      return new Lens().setFromCamera(face);
    }),
  );
}
