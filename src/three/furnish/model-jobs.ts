// The heavy work on models, for whichever thread does it. A page imports this only if it must do the work itself.
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { BufferGeometry } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { type ModelPart, flatten, mirrored } from './model-geometry.js';

const defaultLoader = (): GLTFLoader => new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);

/**
 * three's own ways to read a model's buffers and images need a browser. Under Node, `read` is given the address of
 * each buffer instead, and textures are left out, since picking and collision need none.
 */
export const nodeLoader = (read: (uri: string) => Promise<Uint8Array>): GLTFLoader =>
  defaultLoader().register((parser) => {
    const loadEmbedded = parser.loadBuffer.bind(parser);
    Object.assign(parser, {
      loadTextureImage: async () => null,
      async loadBuffer(index: number) {
        const { uri }: { uri?: string } = parser.json.buffers[index];
        return uri === undefined ? loadEmbedded(index) : (await read(uri)).slice().buffer;
      },
    });
    return { name: 'voxleaf_node' };
  });

/** `folder` is the address that the file's own paths are relative to. */
export async function parse(bytes: Uint8Array, folder: string, loader = defaultLoader()): Promise<ModelPart[]> {
  const parts = flatten((await loader.parseAsync(new Uint8Array(bytes).buffer, folder)).scene);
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
