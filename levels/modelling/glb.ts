import { type Accessor, Document, WebIO } from '@gltf-transform/core';
import { Color } from 'three';
import type { Surface } from './surface.js';

/** One mesh with a primitive for each surface. A surface's key is the colour that it gives off. */
export function writeGlb(name: string, surfaces: Map<number, Surface>): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const mesh = document.createMesh(name);
  const vectors = (values: number[]): Accessor =>
    document.createAccessor().setBuffer(buffer).setType('VEC3').setArray(new Float32Array(values));
  for (const [emission, { positions, normals, colors, indices }] of surfaces) {
    const { r, g, b } = new Color(emission);
    const material = document.createMaterial().setMetallicFactor(0).setRoughnessFactor(1);
    const primitive = document
      .createPrimitive()
      .setMaterial(material.setEmissiveFactor([r, g, b]))
      .setAttribute('POSITION', vectors(positions))
      .setAttribute('NORMAL', vectors(normals))
      .setAttribute('COLOR_0', vectors(colors))
      .setIndices(document.createAccessor().setBuffer(buffer).setArray(new Uint16Array(indices)));
    mesh.addPrimitive(primitive);
  }
  document.getRoot().setDefaultScene(document.createScene().addChild(document.createNode(name).setMesh(mesh)));
  return new WebIO().writeBinary(document);
}
