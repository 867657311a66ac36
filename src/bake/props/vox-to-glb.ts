import { type Accessor, ColorUtils, Document, type Material, WebIO } from '@gltf-transform/core';
import { type PlainGeometry, meshModel } from '../../mesh/mesh-model.js';
import { vec3 } from '../../voxels/box.js';
import { ChunkStore } from '../../voxels/chunk-store.js';
import type { VoxelModel } from '../../voxels/voxel-model.js';

/** Returns a copy of the model with only the voxels whose material id passes the test. */
function only({ voxels, materials }: VoxelModel, passes: (id: number) => boolean): VoxelModel {
  const chunks = [...voxels.chunks].map(([key, chunk]) => [key, chunk.map((id) => (passes(id) ? id : 0))] as const);
  return { voxels: new ChunkStore(0, new Map(chunks)), materials };
}

/** Converts a voxel model to a GLB file whose origin is the bottom centre of its voxels. The runtime then needs no importer. */
export async function voxToGlb(model: VoxelModel): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const mesh = document.createMesh();
  const material = (name: string): Material => document.createMaterial(name).setMetallicFactor(0);
  const add = (surface: PlainGeometry | undefined, look: () => Material): void => {
    if (!surface) return;
    const accessor = (
      type: 'SCALAR' | 'VEC3' | 'VEC4',
      values: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>,
    ): Accessor => document.createAccessor('', buffer).setType(type).setArray(values);
    mesh.addPrimitive(
      document
        .createPrimitive()
        .setAttribute('POSITION', accessor('VEC3', surface.positions))
        .setAttribute('NORMAL', accessor('VEC3', surface.normals))
        .setAttribute('COLOR_0', accessor('VEC4', surface.colors))
        .setIndices(accessor('SCALAR', surface.indices))
        .setMaterial(look()),
    );
  };

  // glTF has no emission for each vertex, so each glowing colour is a material of its own.
  const glows = (id: number): boolean => model.materials[id].emissive > 0 && model.materials[id].kind === 'opaque';
  const { opaque, translucent } = await meshModel(only(model, (id) => !glows(id)));
  add(opaque, () => material('opaque'));
  add(translucent, () => material('translucent').setAlphaMode('BLEND'));
  for (const [id, { name, color }] of model.materials.entries()) {
    if (!glows(id)) continue;
    const emission = ColorUtils.hexToFactor(
      color,
      vec3(() => 0),
    );
    const glowing = await meshModel(only(model, (other) => other === id));
    add(glowing.opaque, () => material(name).setEmissiveFactor(emission));
  }

  const { min, max } = model.voxels.measure().bounds;
  const origin = vec3((axis) => (axis === 1 ? -min[axis] : -(min[axis] + max[axis]) / 2));
  document
    .getRoot()
    .setDefaultScene(document.createScene().addChild(document.createNode().setMesh(mesh).setTranslation(origin)));
  return new WebIO().writeBinary(document);
}
