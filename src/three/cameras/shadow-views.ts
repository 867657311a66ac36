import { type Camera, type Light, type LightShadow, type Object3D, PerspectiveCamera, Vector3 } from 'three';
import { AXES } from '../../voxels/box.js';
import { ViewProjection } from './view-projection.js';

type ShadowLight = Light & { shadow?: LightShadow; target?: Object3D; distance?: number; isPointLight?: boolean };

/** Returns the views of every shadow map in the scene that holds `world`, as they will be when it next renders. */
export function shadowViews(world: Object3D): ViewProjection[] {
  let scene = world;
  while (scene.parent) scene = scene.parent;
  const views: ViewProjection[] = [];
  scene.traverseVisible((object) => {
    const light = object as ShadowLight;
    if (!light.castShadow || !light.shadow) return;
    light.updateWorldMatrix(true, false);
    if (light.isPointLight) views.push(...cubeViews(light, light.shadow.camera));
    else if (light.target) views.push(aimedView(light, light.target, light.shadow));
  });
  return views;
}

function aimedView(light: Light, target: Object3D, shadow: LightShadow): ViewProjection {
  // Like a renderer, this leaves alone a target that is not in the scene.
  if (target.parent) target.updateWorldMatrix(true, false);
  (shadow.camera as PerspectiveCamera).updateProjectionMatrix();
  shadow.updateMatrices(light);
  return new ViewProjection().setFromCamera(shadow.camera);
}

function cubeViews(light: ShadowLight, shadowCamera: Camera): ViewProjection[] {
  const { near, far } = shadowCamera as PerspectiveCamera;
  const face = new PerspectiveCamera(90, 1, near, light.distance || far);
  light.getWorldPosition(face.position);
  return AXES.flatMap((axis) =>
    [-1, 1].map((sign) => {
      face.up.set(0, 0, 0).setComponent((axis + 1) % 3, 1);
      face.lookAt(new Vector3().setComponent(axis, sign).add(face.position));
      face.updateMatrixWorld();
      return new ViewProjection().setFromCamera(face);
    }),
  );
}
