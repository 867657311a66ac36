import { Mesh, MeshStandardMaterial, ShaderMaterial } from 'three';
import { expect, test } from 'vitest';
import { VoxelMaterials } from '../../../src/three/material/voxel-materials.js';
import { MATERIALS } from '../../mesh/scenes.js';

test('textured materials can be made in Node, where nothing is fetched', async () => {
  const fetch = () => Promise.reject(new Error('fetched'));
  const materials = await VoxelMaterials.create(MATERIALS, { textures: { tiles: ['a.png'] }, fetch });
  const mesh = new Mesh();
  materials.applyTo(mesh, 'translucent');
  expect(mesh.material).toMatchObject({ transparent: true, depthWrite: false });
});

test("a user's material is copied, so that it still suits their other meshes", async () => {
  const material = new MeshStandardMaterial({ roughness: 0.25 });
  const before = material.toJSON();
  const { opaque, translucent } = await VoxelMaterials.create(MATERIALS, { material });
  expect([opaque, translucent]).toMatchObject([{ roughness: 0.25, transparent: false }, { roughness: 0.25 }]);
  expect(material.toJSON()).toEqual(before);
  expect(Object.hasOwn(material, 'onBeforeCompile')).toBe(false);
});

test('materials with different extensions do not share a program', async () => {
  const [plain, same, extended] = await Promise.all([0, 1, 2].map(() => VoxelMaterials.create(MATERIALS)));
  extended.opaque.onBeforeCompile = (shader) => (shader.fragmentShader += ' ');
  expect(same.opaque.customProgramCacheKey()).toBe(plain.opaque.customProgramCacheKey());
  expect(extended.opaque.customProgramCacheKey()).not.toBe(plain.opaque.customProgramCacheKey());
});

test('a ShaderMaterial is refused', async () => {
  await expect(VoxelMaterials.create(MATERIALS, { material: new ShaderMaterial() })).rejects.toThrow('onBeforeCompile');
});
