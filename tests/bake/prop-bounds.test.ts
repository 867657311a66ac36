import fc from 'fast-check';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { Box3, Euler, MathUtils, type Mesh, type MeshStandardMaterial } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { writeVox } from '../../src/bake/index.js';
import { placeProps } from '../../src/bake/prop-bounds.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { AIR_MATERIAL, createMaterial } from '../../src/voxels/materials.js';
import { MODELS, prop, readFrom } from '../three/furnish/fixtures.js';

const sceneOf = async (glb: Uint8Array) => (await new GLTFLoader().parseAsync(glb.slice().buffer, '')).scene;
const json = (value: unknown) => new TextEncoder().encode(JSON.stringify(value));
const triple = (min: number, max: number) => {
  const value = fc.double({ min, max, noNaN: true });
  return fc.tuple(value, value, value);
};

test('the bounds hold the model wherever three puts it, and little more', async () => {
  const scenes = { 'chair.glb': await sceneOf(MODELS['chair.glb']), 'crate.glb': await sceneOf(MODELS['crate.glb']) };
  const models = fc.constantFrom('chair.glb' as const, 'crate.glb' as const);
  await fc.assert(
    fc.asyncProperty(
      models,
      triple(-99, 99),
      triple(-360, 360),
      triple(-4, 4),
      async (model, position, rotation, scale) => {
        const [{ bounds }] = (await placeProps([prop(model, position, { rotation, scale })], readFrom(MODELS))).props;
        const scene = scenes[model];
        scene.position.fromArray(position);
        scene.scale.fromArray(scale);
        scene.setRotationFromEuler(new Euler(...rotation.map(MathUtils.degToRad)));
        const exact = new Box3().setFromObject(scene, true);
        const slack = [0, 1, 2].flatMap((axis) => [
          exact.min.getComponent(axis) - bounds.min[axis],
          bounds.max[axis] - exact.max.getComponent(axis),
        ]);
        expect(Math.min(...slack)).toBeGreaterThan(-1e-5);
        if (model === 'crate.glb') expect(Math.max(...slack)).toBeLessThan(0.02);
      },
    ),
    { seed: 4, numRuns: 200 },
  );
});

test('a compressed, quantised model needs only its JSON, with or without a byte-order mark', async () => {
  const gltf = json({
    extensionsRequired: ['KHR_draco_mesh_compression', 'KHR_texture_basisu', 'KHR_mesh_quantization'],
    scenes: [{ nodes: [0] }],
    nodes: [
      { translation: [10, 0, 0], children: [1] },
      { scale: [2, 2, 2], mesh: 0 },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ componentType: 5122, normalized: true, min: [-32_767, 0, 0], max: [32_767, 32_767, 32_767] }],
  });
  const files = { 'a.gltf': gltf, 'b.gltf': Uint8Array.of(0xef, 0xbb, 0xbf, ...gltf) };
  const { props } = await placeProps([prop('a.gltf', [0, 1, 0]), prop('b.gltf', [0, 1, 0])], readFrom(files));
  for (const { bounds } of props) expect(bounds).toEqual({ min: [8, 1, 0], max: [12, 3, 2] });
});

test('the bounds cover authored LODs', async () => {
  const lods = [{ distance: 9, model: 'crate.glb' }];
  const { props } = await placeProps([prop('chair.glb', [0, 0, 0], { lods })], readFrom(MODELS));
  expect(props[0].bounds).toEqual({ min: [-0.5, 0, -0.5], max: [0.5, 1, 0.5] });
});

test('a .vox model becomes a GLB that stands on its origin and keeps its glass and glow', async () => {
  const voxels = new ChunkStore();
  for (const id of [1, 2, 3]) voxels.fill({ min: [5, 6 + id, 9], max: [9, 7 + id, 11] }, id);
  const materials = [
    AIR_MATERIAL,
    createMaterial('wood', 0x804020),
    createMaterial('glass', 0x80c0ff, { kind: 'translucent' }),
    createMaterial('flame', 0xff0000, { emissive: 15 }),
  ];
  const files = { 'lamp.vox': writeVox({ voxels, materials }) };
  const { props, attachments } = await placeProps(
    [prop('lamp.vox', [0, 0, 0], { scale: [0.5, 0.5, 0.5] })],
    readFrom(files),
  );
  expect(props[0].bounds).toEqual({ min: [-1, 0, -0.5], max: [1, 1.5, 0.5] });
  const meshes = (await sceneOf(attachments.get('lamp.vox')!)).getObjectsByProperty('isMesh', true) as Mesh<
    never,
    MeshStandardMaterial
  >[];
  expect(meshes.map(({ material }) => [material.transparent, material.emissive.getHex()])).toEqual([
    [false, 0],
    [true, 0],
    [false, 0xff0000],
  ]);
});

test('each model that cannot be read is one warning, and the rest are placed', async () => {
  const files = {
    ...MODELS,
    'cut.glb': MODELS['crate.glb'].slice(0, 40),
    'empty.gltf': json({ asset: { version: '2.0' } }),
    'loop.gltf': json({ scenes: [{ nodes: [0] }], nodes: [{ children: [0] }] }),
  };
  const names = ['gone.glb', 'gone.glb', 'cut.glb', 'empty.gltf', 'loop.gltf', 'crate.glb'];
  const { props, warnings } = await placeProps(
    names.map((name) => prop(name, [1, 2, 3])),
    readFrom(files),
  );
  expect(warnings).toEqual([
    'prop model gone.glb: no such file',
    'prop model cut.glb: is not a whole glTF, GLB or .vox file',
    'prop model empty.gltf: holds no mesh',
    'prop model loop.gltf: has a node with more than one parent',
  ]);
  expect(props.map(({ model }) => model)).toEqual(names);
  expect(props[5].bounds).toEqual({ min: [0.5, 2, 2.5], max: [1.5, 3, 3.5] });
});

/** A triangle from -1, 0, 0 to 1, 2, 0, and one more accessor for `nodes` to use, with its data in `buffer`. */
function triangleWith(accessor: object, view: object, buffer: object, rest: object) {
  return json({
    scenes: [{ nodes: [0] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      { min: [-1, 0, 0], max: [1, 2, 0] },
      { bufferView: 0, componentType: 5126, ...accessor },
    ],
    bufferViews: [{ buffer: 0, ...view }],
    buffers: [buffer],
    ...rest,
  });
}

const floats = (...values: number[]) => Buffer.from(Float32Array.from(values).buffer);
const dataUri = (bytes: Uint8Array) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;

test('a skinned mesh is placed by its joints, and not by its node', async () => {
  const inverse = floats(100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 1);
  const nodes = [{ scale: [0.01, 0.01, 0.01], children: [1, 2] }, { mesh: 0, skin: 0 }, { translation: [0, 300, 0] }];
  const rest = { nodes, skins: [{ joints: [2], inverseBindMatrices: 1 }] };
  const files = {
    'props/a.gltf': triangleWith({ type: 'MAT4', count: 1 }, { byteLength: 64 }, { uri: 'a%20b.bin' }, rest),
    'props/a b.bin': inverse,
  };
  const { props } = await placeProps([prop('props/a.gltf', [0, 0, 0])], readFrom(files));
  expect(props[0].bounds).toEqual({ min: [-1, 3, 0], max: [1, 5, 0] });
});

test('the bounds hold every instance of a mesh, with or without meshopt compression', async () => {
  const moves = floats(20, 0, 0, 40, 0, 0);
  await MeshoptEncoder.ready;
  const packed = MeshoptEncoder.encodeGltfBuffer(moves, 2, 12, 'ATTRIBUTES');
  const meshopt = { buffer: 0, byteLength: packed.length, byteStride: 12, count: 2, mode: 'ATTRIBUTES' };
  const extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } };
  const model = (view: object, bytes: Uint8Array) =>
    triangleWith(
      { type: 'VEC3', count: 2 },
      { byteLength: 24, ...view },
      { uri: dataUri(bytes) },
      { nodes: [{ mesh: 0, translation: [0, 1, 0], extensions }] },
    );
  const files = {
    'a.gltf': model({}, moves),
    'b.gltf': model({ extensions: { EXT_meshopt_compression: meshopt } }, packed),
  };
  const { props } = await placeProps([prop('a.gltf', [0, 0, 0]), prop('b.gltf', [0, 0, 0])], readFrom(files));
  for (const { bounds } of props) expect(bounds).toEqual({ min: [19, 1, 0], max: [41, 3, 0] });
});
