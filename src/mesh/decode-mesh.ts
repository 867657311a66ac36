import { type Box, type Vec3, growBox, intersectBox, vec3 } from '../voxels/box.js';
import { chunkBox, chunkKeysIn } from '../voxels/chunk-store.js';
import { type Material, SHAPE_UNITS } from '../voxels/materials.js';
import type { VoxelModel } from '../voxels/voxel-model.js';
import { Mesher } from './mesh-piece.js';
import { type PieceMesh, TRANSLUCENT_RANGE } from './piece-mesh.js';
import { DARKEST_CORNER, FULLY_OPEN, OPENNESS_SHIFT, SIDE_SHIFT, VERTEX_WORDS, regionOrigin } from './vertex-format.js';

export interface Vertex {
  /** In the level's coordinates. */
  position: Vec3;
  material: number;
  side: number;
  /** The packed light and openness. */
  shade: number;
}

/** Triangles that any renderer can draw. */
export interface PlainGeometry {
  positions: Float32Array<ArrayBuffer>;
  normals: Float32Array<ArrayBuffer>;
  /** Linear RGBA, with ambient occlusion multiplied in. */
  colors: Float32Array<ArrayBuffer>;
  indices: Uint32Array<ArrayBuffer>;
}

export function decodeVertex({ vertices, bounds }: PieceMesh, index: number): Vertex {
  const [first, second, shade] = vertices.subarray(VERTEX_WORDS * index, VERTEX_WORDS * (index + 1));
  const sixteenths = [(first << 16) >> 16, first >> 16, (second << 16) >> 16];
  const origin = regionOrigin(bounds);
  const position = vec3((axis) => origin[axis] + sixteenths[axis] / SHAPE_UNITS);
  return { position, material: second >> 16, side: (shade >> SIDE_SHIFT) & 7, shade };
}

/** A whole model as plain geometry in its own coordinates. A part with no faces is undefined. */
export function meshModel({ voxels, materials }: VoxelModel): { opaque?: PlainGeometry; translucent?: PlainGeometry } {
  const mesher = new Mesher(materials);
  const around = growBox(voxels.measure().bounds, 1);
  const keys = new Set(
    [...voxels.chunks.keys()].flatMap((key) => chunkKeysIn(intersectBox(growBox(chunkBox(key), 1), around))),
  );
  const meshOf = (box: Box): PieceMesh[] | PieceMesh => mesher.mesh(box, voxels.read(growBox(box, 1))) ?? [];
  const meshes = [...keys].sort((a, b) => a - b).flatMap((key) => meshOf(intersectBox(chunkBox(key), around)));
  return {
    opaque: decodeRanges(meshes, materials, 0, TRANSLUCENT_RANGE),
    translucent: decodeRanges(meshes, materials, TRANSLUCENT_RANGE, TRANSLUCENT_RANGE + 1),
  };
}

function decodeRanges(meshes: PieceMesh[], materials: Material[], from: number, to: number): PlainGeometry | undefined {
  const [positions, normals, colors, indices]: number[][] = [[], [], [], []];
  const linearColors = materials.map(({ color }) =>
    [16, 8, 0].map((shift) => toLinear(((color >> shift) & 255) / 255)),
  );
  for (const mesh of meshes) {
    const renumbered = new Int32Array(mesh.vertices.length / VERTEX_WORDS).fill(-1);
    for (const index of mesh.indices.subarray(mesh.ranges[from], mesh.ranges[to])) {
      if (renumbered[index] < 0) {
        renumbered[index] = positions.length / 3;
        const { position, material, side, shade } = decodeVertex(mesh, index);
        const occlusion = DARKEST_CORNER + ((1 - DARKEST_CORNER) * (shade >> OPENNESS_SHIFT)) / FULLY_OPEN;
        positions.push(...position);
        normals.push(...vec3((axis) => (axis === side >> 1 ? 2 * (side & 1) - 1 : 0)));
        colors.push(...linearColors[material].map((channel) => channel * occlusion), materials[material].opacity);
      }
      indices.push(renumbered[index]);
    }
  }
  if (indices.length === 0) return undefined;
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    colors: Float32Array.from(colors),
    indices: Uint32Array.from(indices),
  };
}

const toLinear = (srgb: number): number => (srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4);
