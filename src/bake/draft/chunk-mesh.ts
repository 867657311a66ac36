import { type PieceMesh, TRANSLUCENT_RANGE } from '../../mesh/piece-mesh.js';
import { VERTEX_SCALE, VERTEX_WORDS, regionOrigin } from '../../mesh/vertex-format.js';
import { type Box, type Vec3, unionBox } from '../../voxels/box.js';

/** The mesh of one chunk, joined from a piece for each leaf in it. */
export interface ChunkMesh {
  /** Pass these to `attachVoxelAttributes`, then place the mesh at `origin` and scale it by `scale`. */
  vertices: ArrayBuffer;
  origin: Vec3;
  scale: number;
  /** The opaque faces come first, and the translucent ones start at `translucentFrom`. */
  indices: Uint32Array<ArrayBuffer>;
  translucentFrom: number;
  bounds: Box;
  /** Four numbers for each piece: the x, y and z of a voxel in its leaf, and the index after its last vertex. */
  pieces: Int32Array<ArrayBuffer>;
}

export function joinPieces(meshes: PieceMesh[]): ChunkMesh | undefined {
  if (meshes.length === 0) return undefined;
  const total = (amount: (mesh: PieceMesh) => number): number => meshes.reduce((sum, mesh) => sum + amount(mesh), 0);
  const vertices = new Uint32Array(total((mesh) => mesh.vertices.length));
  const indices = new Uint32Array(total((mesh) => mesh.indices.length));
  const translucentFrom = total((mesh) => mesh.ranges[TRANSLUCENT_RANGE]);
  const pieces = new Int32Array(4 * meshes.length);
  let [vertex, opaque, translucent] = [0, 0, translucentFrom];
  meshes.forEach((mesh, piece) => {
    const opaqueEnd = mesh.ranges[TRANSLUCENT_RANGE];
    for (let at = 0; at < mesh.indices.length; at++)
      indices[at < opaqueEnd ? opaque++ : translucent++] = vertex + mesh.indices[at];
    vertices.set(mesh.vertices, vertex * VERTEX_WORDS);
    vertex += mesh.vertices.length / VERTEX_WORDS;
    pieces.set([...mesh.bounds.min, vertex], 4 * piece);
  });
  const bounds = meshes.map((mesh) => mesh.bounds).reduce(unionBox);
  const origin = regionOrigin(bounds);
  return { vertices: vertices.buffer, origin, scale: VERTEX_SCALE, indices, translucentFrom, bounds, pieces };
}
