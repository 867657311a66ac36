import { REVISION, type WebGLRenderer } from 'three';
import type { VoxelMaterials } from '../../src/three/material/voxel-materials.js';

/** On r186 the shading for WebGPU starts to load at the first frame. This does what that frame would, and waits. */
export async function loadShading(materials: VoxelMaterials, renderer: WebGLRenderer) {
  if (REVISION !== '186' || !('isWebGPURenderer' in renderer)) return;
  materials.useRenderer(renderer);
  while (!materials.opaque.visible) await new Promise(requestAnimationFrame);
}
