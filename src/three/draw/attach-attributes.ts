import type { BufferGeometry } from 'three';
import { TEXEL_WORDS, texelCount } from '../../mesh/face-texels.js';
import { unpackMeshes } from '../../mesh/packed-meshes.js';
import { Quad, quadCount } from '../../mesh/piece-mesh.js';
import { NO_TEXELS, sharedAtlas } from '../material/face-atlas.js';
import { QuadVertices } from './quad-vertices.js';

/**
 * Gives a geometry the `vertices` of a draft's mesh, to be drawn with the materials from `VoxelMaterials.create`.
 * Dispose of the geometry when it is no longer drawn, which frees its faces.
 */
export function attachVoxelAttributes(geometry: BufferGeometry, vertices: ArrayBuffer): void {
  const atlas = sharedAtlas();
  const meshes = unpackMeshes(vertices);
  const count = meshes.reduce((sum, { texels }) => sum + texels.length / TEXEL_WORDS, 0);
  let range = atlas.exchange(NO_TEXELS, count);
  const quads = new QuadVertices(
    geometry,
    meshes.reduce((sum, mesh) => sum + quadCount(mesh), 0),
  );
  let [slot, texel] = [0, range.first];
  for (const mesh of meshes) {
    atlas.texels.set(mesh.texels, TEXEL_WORDS * texel);
    for (let at = 0; at < mesh.quads.length; texel += texelCount(mesh.quads, at), at += Quad.WORDS)
      quads.write(slot++, mesh, at, texel, 0);
  }
  atlas.flag(range.first, texel);
  geometry.addEventListener('dispose', () => (range = atlas.exchange(range, 0)));
}
