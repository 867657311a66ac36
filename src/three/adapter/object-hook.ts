import { Layers, type Object3D } from 'three';
import type { PassFrustum } from './frustums.js';

/** `layers` are those that the pass draws, or undefined if they are not known. */
export type HidesObject = (frustum: PassFrustum, layers: Layers | undefined) => boolean;

let testedLayers: Layers | undefined;

function recordTest(this: Layers, layers: Layers): boolean {
  testedLayers = layers;
  return Layers.prototype.test.call(this, layers);
}

/**
 * Lets `hides` leave a mesh out of a render pass, and returns a function that undoes this. In every pass, both
 * renderers test a mesh's layers against the camera's, and then at once ask the mesh whether it is in the frustum.
 */
export function hookFrustumTest(mesh: Object3D, hides: HidesObject): () => void {
  const own = Object.getOwnPropertyDescriptor(mesh, 'intersectsFrustum');
  const intersects = mesh.intersectsFrustum.bind(mesh);
  const { layers } = mesh;
  layers.test = recordTest;
  mesh.intersectsFrustum = (frustum) =>
    !hides(frustum, mesh.layers.test === recordTest ? testedLayers : undefined) && intersects(frustum);
  return () => {
    Reflect.deleteProperty(layers, 'test');
    if (own) Object.defineProperty(mesh, 'intersectsFrustum', own);
    else Reflect.deleteProperty(mesh, 'intersectsFrustum');
  };
}
