import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { type Vec3, growBox, intersectBox, vec3 } from '../voxels/box.js';
import { chunkBox, chunkKeysIn } from '../voxels/chunk-store.js';
import type { Material } from '../voxels/materials.js';
import type { VoxelModel } from '../voxels/voxel-model.js';
import { linearColor } from './looks.js';
import { Mesher } from './mesh-piece.js';
import { DARKEST_CORNER, type PieceMesh, TRIANGLE_CORNERS, decodeQuad, quadCount } from './piece-mesh.js';
import { uAxis, vAxis } from './points.js';

/** Triangles that any renderer can draw. */
export interface PlainGeometry {
  positions: Float32Array<ArrayBuffer>;
  normals: Float32Array<ArrayBuffer>;
  /** Linear RGBA, with ambient occlusion multiplied in. */
  colors: Float32Array<ArrayBuffer>;
  indices: Uint32Array<ArrayBuffer>;
}

/** Simplifying may move a surface by this much of a voxel. The weights make a visible change of colour count for more. */
const MAX_ERROR = 0.02;
const COLOR_WEIGHTS = [10, 10, 10];

/** A position, a normal and a colour. */
type Vertex = number[];

/** Returns a model of cubes as plain geometry in its own coordinates. A part with no faces is undefined. */
export async function meshModel(model: VoxelModel): Promise<{ opaque?: PlainGeometry; translucent?: PlainGeometry }> {
  const { voxels, materials } = model;
  const mesher = new Mesher(materials);
  const around = growBox(voxels.measure().bounds, 1);
  const keys = [...voxels.chunks.keys()].flatMap((key) => chunkKeysIn(intersectBox(growBox(chunkBox(key), 1), around)));
  const [opaque, translucent] = [new Surface(), new Surface()];
  for (const key of new Set(keys.sort((a, b) => a - b))) {
    const box = intersectBox(chunkBox(key), around);
    const mesh = mesher.mesh(box, voxels.read(growBox(box, 1)));
    for (let quad = 0; mesh && quad < quadCount(mesh); quad++)
      for (const corner of triangleCorners(mesh, quad, materials))
        (quad < mesh.opaqueCount ? opaque : translucent).add(corner);
  }
  await MeshoptSimplifier.ready;
  return { opaque: opaque.simplified(), translucent: translucent.simplified() };
}

/** Yields two triangles for each face of a quad. Their vertices meet those of every face beside them. */
function* triangleCorners(mesh: PieceMesh, quad: number, materials: Material[]): Generator<Vertex> {
  const decoded = decodeQuad(mesh, quad);
  const { min, max, side } = decoded;
  const [u, v] = [uAxis(side >> 1), vAxis(side >> 1)];
  const normal = vec3((axis) => (axis === side >> 1 ? 2 * (side & 1) - 1 : 0));
  const pointAt = (i: number, j: number): Vec3 =>
    vec3((axis) => Math.min(max[axis], min[axis] + (axis === u ? i : axis === v ? j : 0)));
  for (let j = 0; j < max[v] - min[v]; j++)
    for (let i = 0; i < max[u] - min[u]; i++) {
      const { material, corners } = decoded.faceAt(pointAt(i, j));
      const { color, opacity } = materials[material];
      for (const corner of TRIANGLE_CORNERS[side]) {
        const occlusion = 1 - ((1 - DARKEST_CORNER) * (corners[corner] >>> 30)) / 3;
        const shaded = linearColor(color).map((channel) => channel * occlusion);
        yield [...pointAt(i + (corner & 1), j + (corner >> 1)), ...normal, ...shaded, opacity];
      }
    }
}

/** Collects triangles, and shares the vertices that are equal. */
class Surface {
  private readonly vertices: Vertex[] = [];
  private readonly known = new Map<string, number>();
  private readonly indices: number[] = [];

  add(vertex: Vertex): void {
    const key = vertex.join();
    if (!this.known.has(key)) this.known.set(key, this.vertices.push(vertex) - 1);
    this.indices.push(this.known.get(key)!);
  }

  /** Removes the vertices that change neither shape nor colour. Unlike merged quads, the result has no T-junctions. */
  simplified(): PlainGeometry | undefined {
    if (this.indices.length === 0) return undefined;
    const fields = (vertices: Vertex[], from: number, to: number): Float32Array<ArrayBuffer> =>
      Float32Array.from(vertices.flatMap((vertex) => vertex.slice(from, to)));
    const [positions, colors] = [fields(this.vertices, 0, 3), fields(this.vertices, 6, 9)];
    const [kept] = MeshoptSimplifier.simplifyWithAttributes(
      Uint32Array.from(this.indices),
      positions,
      3,
      colors,
      3,
      COLOR_WEIGHTS,
      null,
      0,
      MAX_ERROR,
      ['ErrorAbsolute'],
    );
    const numbers = new Map([...new Set(kept)].map((vertex, index) => [vertex, index]));
    const used = [...numbers.keys()].map((vertex) => this.vertices[vertex]);
    const indices = Uint32Array.from(kept, (vertex) => numbers.get(vertex)!);
    return { positions: fields(used, 0, 3), normals: fields(used, 3, 6), colors: fields(used, 6, 10), indices };
  }
}
