import type { BufferGeometry } from 'three';
import { unpackMeshes } from '../../mesh/packed-meshes.js';
import { FACE_WORDS, quadCount } from '../../mesh/piece-mesh.js';
import { sharedAtlas } from '../material/face-atlas.js';
import { QuadVertices } from './quad-vertices.js';

/**
 * Gives a geometry the `vertices` of a draft's mesh, to be drawn with the materials from `VoxelMaterials.create`.
 * Dispose of the geometry when it is no longer drawn, which frees its faces.
 */
export function attachVoxelAttributes(geometry: BufferGeometry, vertices: ArrayBuffer): void {
  const atlas = sharedAtlas();
  const meshes = unpackMeshes(vertices).map((mesh) => ({ ...mesh, firstFace: atlas.add(mesh.faces) }));
  const quads = new QuadVertices(
    geometry,
    meshes.reduce((sum, mesh) => sum + quadCount(mesh), 0),
  );
  let slot = 0;
  for (const mesh of meshes) {
    quads.write(slot, { shape: mesh, firstFace: mesh.firstFace, pinnedSides: 0 }, 0, quadCount(mesh));
    slot += quadCount(mesh);
  }
  geometry.addEventListener('dispose', () => {
    for (const { firstFace, faces } of meshes.splice(0)) atlas.remove(firstFace, faces.length / FACE_WORDS);
  });
}
