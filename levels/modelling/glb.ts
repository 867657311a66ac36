import { type Accessor, Document, type TypedArray, WebIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRMeshQuantization } from '@gltf-transform/extensions';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { Color } from 'three';
import type { Surface } from './surface.js';

/** Positions are rounded to this many steps a voxel. They stay floats, whose low bits are then zero and compress well. */
const POSITION_STEPS = 1024;

const EXTENSIONS = [EXTMeshoptCompression, KHRMeshQuantization];

/** Writes one meshopt-compressed mesh, with a primitive for each surface. A surface's key is the colour that it gives off. */
export async function writeGlb(name: string, surfaces: Map<number, Surface>): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const mesh = document.createMesh(name);
  const vectors = (values: TypedArray): Accessor =>
    document
      .createAccessor('', buffer)
      .setType('VEC3')
      .setArray(values)
      .setNormalized(!(values instanceof Float32Array));
  for (const [emission, { positions, normals, colors, indices }] of surfaces) {
    const { r, g, b } = new Color(emission);
    const material = document.createMaterial().setMetallicFactor(0).setRoughnessFactor(1);
    const primitive = document
      .createPrimitive()
      .setMaterial(material.setEmissiveFactor([r, g, b]))
      .setAttribute(
        'POSITION',
        vectors(Float32Array.from(positions, (at) => Math.round(at * POSITION_STEPS) / POSITION_STEPS)),
      )
      .setAttribute('NORMAL', vectors(Int8Array.from(normals, (share) => Math.round(127 * share))))
      // Eight bits would be too coarse for dark, linear colours.
      .setAttribute('COLOR_0', vectors(Uint16Array.from(colors, (level) => Math.round(1023 * level) << 6)))
      .setIndices(document.createAccessor().setBuffer(buffer).setArray(new Uint16Array(indices)));
    mesh.addPrimitive(primitive);
  }
  document.getRoot().setDefaultScene(document.createScene().addChild(document.createNode(name).setMesh(mesh)));
  document.createExtension(EXTMeshoptCompression).setRequired(true);
  document.createExtension(KHRMeshQuantization).setRequired(true);
  await MeshoptEncoder.ready;
  const io = new WebIO().registerExtensions(EXTENSIONS).registerDependencies({ 'meshopt.encoder': MeshoptEncoder });
  return io.writeBinary(document);
}
