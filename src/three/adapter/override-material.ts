import { type Material, type Mesh, MeshBasicMaterial, type WebGLRenderer } from 'three';
import { growQuads } from './glsl-shading.js';

const variants = new WeakMap<Material, Material>();

/** Returns a material that inherits every property of an override material, as it changes, and also grows quads. */
function variantOf(override: Material): Material {
  if (!variants.has(override)) {
    const onBeforeCompile: Material['onBeforeCompile'] = (shader, renderer) => {
      growQuads(shader, renderer);
      override.onBeforeCompile(shader, renderer);
    };
    const variant = Object.create(override, {
      id: Object.getOwnPropertyDescriptor(new MeshBasicMaterial(), 'id')!,
      _listeners: { value: {} },
      onBeforeCompile: { value: onBeforeCompile },
      customProgramCacheKey: { value: () => `grown quads ${override.customProgramCacheKey()}` },
    }) as Material;
    override.addEventListener('dispose', () => variant.dispose());
    variants.set(override, variant);
  }
  return variants.get(override)!;
}

/**
 * Keeps a mesh of quads free of cracks under `scene.overrideMaterial`, which is left as it is for other meshes.
 * `WebGLRenderer` has chosen the material by the time of `onBeforeRender`, so this draws the mesh there with a variant,
 * and leaves the renderer nothing to draw. `WebGPURenderer` needs no help: it keeps a mesh's own `positionNode`.
 */
export function growQuadsUnderOverride(mesh: Mesh): void {
  const before = mesh.onBeforeRender.bind(mesh);
  let hidden: number | undefined;
  mesh.onBeforeRender = (renderer: WebGLRenderer, scene, camera, geometry, material, group) => {
    before(renderer, scene, camera, geometry, material, group);
    if (material === mesh.material || !('isWebGLRenderer' in renderer) || 'isRawShaderMaterial' in material) return;
    mesh.modelViewMatrix.multiplyMatrices(camera.matrixWorldInverse, mesh.matrixWorld);
    mesh.normalMatrix.getNormalMatrix(mesh.modelViewMatrix);
    material.onBeforeRender(renderer, scene, camera, geometry, mesh, group);
    renderer.renderBufferDirect(camera, scene, geometry, variantOf(material), mesh, null!);
    hidden = geometry.drawRange.count;
    geometry.drawRange.count = -1;
  };
  mesh.onAfterRender = () => {
    if (hidden !== undefined) mesh.geometry.drawRange.count = hidden;
    hidden = undefined;
  };
}
