import type { FaceEncoder } from '../../mesh/face-texels.js';
import { packMeshes } from '../../mesh/packed-meshes.js';
import { type PieceMesh, Quad, TRIANGLE_CORNERS, quadCount } from '../../mesh/piece-mesh.js';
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

export function joinPieces(meshes: PieceMesh[], encoder: FaceEncoder): ChunkMesh | undefined {
  if (meshes.length === 0) return undefined;
  const [opaque, translucent, pieces]: number[][] = [[], [], []];
  let vertex = 0;
  for (const mesh of meshes) {
    for (let quad = 0; quad < quadCount(mesh); quad++, vertex += 4)
      for (const corner of TRIANGLE_CORNERS[mesh.quads[Quad.WORDS * quad + Quad.STYLE] & 7])
        (quad < mesh.opaqueCount ? opaque : translucent).push(vertex + corner);
    pieces.push(...mesh.box.min, vertex);
  }
  return {
    vertices: packMeshes(meshes, encoder),
    origin: [0, 0, 0],
    scale: 1,
    indices: Uint32Array.from(opaque.concat(translucent)),
    translucentFrom: opaque.length,
    bounds: meshes.map((mesh) => mesh.bounds).reduce(unionBox),
    pieces: Int32Array.from(pieces),
  };
}
