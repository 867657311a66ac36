import { WebGLRenderer } from 'three';
import type { Backend } from '../../support/picture.js';

export async function createRenderer(backend: Backend) {
  return backend === 'webgl' ? new WebGLRenderer() : new (await import('three/webgpu')).WebGPURenderer().init();
}
