import { Document, type Material, WebIO } from '@gltf-transform/core';
import { encode } from 'fast-png';
import { BoxGeometry } from 'three';
import { expect, test } from 'vitest';
import { seededRandom } from '../../../src/voxels/random.js';
import { useBrowser } from '../../support/browser.js';
import { HOUSE, MODELS, bakeHouse, lamp, prop } from './fixtures.js';

const browser = useBrowser({ webgpu: true });
const { a } = HOUSE.places;
const random = seededRandom(1);
const NOISE = encode({ width: 8, height: 8, channels: 4, data: new Uint8Array(256).map(() => 256 * random()) });

/** The positions, normals, texture coordinates and indices of a cube. */
const CUBE_BUFFER = new Uint8Array(24 * 32 + 36 * 2);

/** A cube with a texture in a file beside it, and `extensions` on its material. */
async function texturedCube(dress: (material: Material) => unknown, extensions: object = {}, bufferName = '') {
  const document = new Document();
  const buffer = document.createBuffer();
  const { attributes, index } = new BoxGeometry();
  const accessor = (name: string) =>
    document
      .createAccessor('', buffer)
      .setType(name === 'uv' ? 'VEC2' : 'VEC3')
      .setArray(Float32Array.from(attributes[name].array));
  const texture = document.createTexture().setImage(NOISE).setMimeType('image/png').setURI('noise.png');
  const material = document.createMaterial().setBaseColorTexture(texture).setMetallicFactor(0);
  dress(material);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('position'))
    .setAttribute('NORMAL', accessor('normal'))
    .setAttribute('TEXCOORD_0', accessor('uv'))
    .setIndices(document.createAccessor('', buffer).setArray(Uint16Array.from(index!.array)))
    .setMaterial(material);
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  const { json, resources } = await new WebIO().writeJSON(document);
  const [stored] = json.buffers!;
  if (bufferName) CUBE_BUFFER.set(resources[stored.uri!]);
  stored.uri =
    bufferName || `data:application/octet-stream;base64,${Buffer.from(resources[stored.uri!]).toString('base64')}`;
  json.extensionsUsed = ['KHR_texture_transform', ...Object.keys(extensions)];
  json.materials![0].extensions = { ...extensions };
  json.materials![0].pbrMetallicRoughness!.baseColorTexture!.extensions = {
    KHR_texture_transform: { offset: [0.25, 0], scale: [2, 0.5], rotation: 0.3 },
  };
  return new TextEncoder().encode(JSON.stringify(json));
}

const FILES: Record<string, Uint8Array> = {
  'matte.gltf': await texturedCube((material) => material.setAlphaMode('MASK').setDoubleSided(true)),
  'shiny.gltf': await texturedCube((material) =>
    material
      .setRoughnessFactor(0.3)
      .setNormalTexture(material.getBaseColorTexture())
      .setEmissiveTexture(material.getBaseColorTexture())
      .setEmissiveFactor([0.2, 0, 0.4]),
  ),
  'unlit.gltf': await texturedCube((material) => material.setAlphaMode('BLEND'), { KHR_materials_unlit: {} }),
  'coated.gltf': await texturedCube((material) => material.setRoughnessFactor(0.8), {
    KHR_materials_clearcoat: { clearcoatFactor: 1, clearcoatRoughnessFactor: 0.1 },
    KHR_materials_sheen: { sheenColorFactor: [0, 1, 0], sheenRoughnessFactor: 0.5 },
    KHR_materials_ior: { ior: 2 },
  }),
  'chair.glb': MODELS['chair.glb'],
  'ball.glb': MODELS['ball.glb'],
};

test.each(['webgl', 'webgpu'] as const)(
  "%s: models from the worker look as the page's loader's do",
  async (backend) => {
    const baseUrl = browser.serve('noise.png', NOISE);
    for (const [name, bytes] of Object.entries(FILES)) browser.serve(name, bytes);
    const props = Object.keys(FILES).map((name, at) =>
      prop(name, [a[0] + 3, 1.6 + 1.2 * (at & 1), a[2] - 1 + (at >> 1)], {
        rotation: [0, 20, 0],
        scale: [-0.8, 0.8, 0.8],
        lods: name === 'ball.glb' ? [{ distance: 1 }] : [],
      }),
    );
    const pack = await bakeHouse({ props, lights: [lamp('lamp', [a[0] + 1, 4, a[2]])] }, FILES);
    const { compareLoaders } = await browser.load<typeof import('./model-worker.page.js')>(
      new URL('model-worker.page.ts', import.meta.url),
    );
    const pose = { position: [a[0] + 0.13, 2.4, a[2] + 0.07], lookAt: [a[0] + 3, 2.4, a[2]] } as const;
    const { worker, page, differing } = await compareLoaders(pack, baseUrl, backend, pose);
    expect(worker).toMatchObject({ drawn: 6, parsedOnPage: false });
    expect(page).toMatchObject({ drawn: 6, parsedOnPage: true });
    expect(worker.colours).toBeGreaterThan(500);
    expect(differing).toBe(0);
  },
);

test.each([false, true])(
  "the user's fetch gets each buffer and image once, with an own loader: %s",
  async (ownLoader) => {
    const files = {
      'apart.gltf': await texturedCube(() => {}, {}, 'apart.bin'),
      'apart.bin': CUBE_BUFFER,
      'noise.png': NOISE,
    };
    const [baseUrl] = Object.entries(files).map(([name, bytes]) => browser.serve(name, bytes));
    const pack = await bakeHouse({ props: [prop('apart.gltf', a)] }, files);
    const page = await browser.load<typeof import('./model-worker.page.js')>(
      new URL('model-worker.page.ts', import.meta.url),
    );
    const load = (missing?: string) =>
      page.loadPrivately(pack, baseUrl, { position: a, lookAt: a }, ownLoader, missing);
    const fetched = ['apart.bin', 'apart.gltf', 'noise.png'];
    expect(await load()).toEqual({
      fetched,
      errors: [],
      models: 1,
      bytes: CUBE_BUFFER.length + Math.ceil((256 * 4) / 3),
    });
    expect(await load('noise.png')).toEqual({
      fetched,
      errors: [expect.stringMatching(/^The prop model apart.gltf is drawn without a texture: .*noise.png.*403/)],
      models: 1,
      bytes: CUBE_BUFFER.length,
    });
    expect(await load('apart.bin')).toMatchObject({
      errors: [expect.stringMatching(/left out: .*apart.bin.*403/)],
      models: 0,
    });
  },
);
