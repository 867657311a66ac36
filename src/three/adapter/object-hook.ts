import { Layers, type Object3D } from 'three';
import type { PassFrustum } from './frustums.js';

/**
 * Answers a renderer's frustum test for one mesh. `layers` are those that the pass draws, or undefined if they are not
 * known, and `ownTest` is the test that the mesh had.
 */
export type FrustumTest = (
  frustum: PassFrustum,
  layers: Layers | undefined,
  ownTest: (frustum: PassFrustum) => boolean,
) => boolean;

let testedLayers: Layers | undefined;

function recordTest(this: Layers, layers: Layers): boolean {
  testedLayers = layers;
  return Layers.prototype.test.call(this, layers);
}

/**
 * Replaces a mesh's frustum test, and returns a function that undoes this. In every pass, both
 * renderers test a mesh's layers against the camera's, and then at once ask the mesh whether it is in the frustum.
 */
export function hookFrustumTest(mesh: Object3D, test: FrustumTest): () => void {
  const own = Object.getOwnPropertyDescriptor(mesh, 'intersectsFrustum');
  const intersects = mesh.intersectsFrustum.bind(mesh);
  const { layers } = mesh;
  layers.test = recordTest;
  mesh.intersectsFrustum = (frustum) =>
    test(frustum, mesh.layers.test === recordTest ? testedLayers : undefined, intersects);
  return () => {
    Reflect.deleteProperty(layers, 'test');
    if (own) Object.defineProperty(mesh, 'intersectsFrustum', own);
    else Reflect.deleteProperty(mesh, 'intersectsFrustum');
  };
}

/**
 * Makes the renderers call a mesh's frustum test even while the game has cleared `frustumCulled`. Returns a function that
 * gives the game's value, and one that undoes this.
 */
export function forceFrustumTest(mesh: Object3D): { isCulled(): boolean; undo(): void } {
  let value = mesh.frustumCulled;
  Object.defineProperty(mesh, 'frustumCulled', {
    get: () => true,
    set(next: boolean) {
      value = next;
    },
  });
  return {
    isCulled: () => value,
    undo: () => Object.defineProperty(mesh, 'frustumCulled', { value, writable: true }),
  };
}
