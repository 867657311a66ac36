// The heavy work on models, for whichever thread does it. A page imports this only if it must do the work itself.
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { BufferGeometry } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { type ModelPart, flatten, mirrored } from './model-geometry.js';

/** `folder` is the address that the file's own paths are relative to. */
export async function parse(
  bytes: Uint8Array,
  folder: string,
  loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder),
): Promise<ModelPart[]> {
  const parts = flatten((await loader.parseAsync(bytes.slice().buffer, folder)).scene);
  for (const { geometry } of parts) geometry.computeBoundingBox();
  return parts;
}

/** Copies that are simplified to `ratio`, or else mirrored. */
export async function derive(geometries: BufferGeometry[], ratio: number | undefined): Promise<BufferGeometry[]> {
  const change = ratio === undefined ? mirrored : await (await import('./simplify.js')).simplifier(ratio);
  const changed = geometries.map(change);
  for (const geometry of changed) geometry.computeBoundingBox();
  return changed;
}
