import { type Accessor, Document, TextureInfo, WebIO } from '@gltf-transform/core';
import { encode } from 'fast-png';
import { normalOf } from '../../mesh/block-models.js';
import { DIRECTIONS, type Element, placeElement } from './faces.js';
import { type Image, resized } from './texture.js';

/** The back of a door shows its texture mirrored, so that the hinges stay on one side. Its edges show the texture's rim. */
const UVS = {
  west: [0, 0, 1, 16],
  east: [15, 0, 16, 16],
  down: [0, 15.5, 16, 16],
  up: [0, 0, 16, 0.5],
  north: [16, 0, 0, 16],
  south: [0, 0, 16, 16],
};

/** Returns a GLB file of a door, with its hinge towards -x, from the textures of its two halves. */
export async function doorModel(top: Image, bottom: Image): Promise<Uint8Array> {
  const edge = Math.max(top.width, bottom.width);
  const data = Uint8Array.from([top, bottom].flatMap((half) => [...resized(half, edge).data]));
  const faces = Object.fromEntries(DIRECTIONS.map((direction) => [direction, { texture: '', uv: UVS[direction] }]));
  const slab = placeElement({ from: [0, 0, 0], to: [16, 32, 3], faces: faces as Element['faces'] }).faces;

  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: 'VEC2' | 'VEC3', values: number[]): Accessor =>
    document.createAccessor('', buffer).setType(type).setArray(Float32Array.from(values));
  const texture = document
    .createTexture()
    .setMimeType('image/png')
    .setImage(encode({ width: edge, height: 2 * edge, data }));
  const material = document.createMaterial().setMetallicFactor(0).setAlphaMode('MASK').setBaseColorTexture(texture);
  const { MagFilter, WrapMode } = TextureInfo;
  material
    .getBaseColorTextureInfo()!
    .setMagFilter(MagFilter.NEAREST)
    .setWrapS(WrapMode.CLAMP_TO_EDGE)
    .setWrapT(WrapMode.CLAMP_TO_EDGE);
  const vertices = slab.flatMap(({ corners, uv }) =>
    [0, 1, 2, 2, 1, 3].map((corner) => ({
      position: corners[corner],
      uv: uv[corner],
      normal: normalOf({ corners: corners.flat() }),
    })),
  );
  const primitive = document
    .createPrimitive()
    .setMaterial(material)
    .setAttribute(
      'POSITION',
      accessor(
        'VEC3',
        vertices.flatMap(({ position }) => position),
      ),
    )
    .setAttribute(
      'NORMAL',
      accessor(
        'VEC3',
        vertices.flatMap(({ normal }) => normal),
      ),
    )
    .setAttribute(
      'TEXCOORD_0',
      accessor(
        'VEC2',
        vertices.flatMap(({ uv: [u, v] }) => [u / 16, 1 - v / 16]),
      ),
    );
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  return new WebIO().writeBinary(document);
}
