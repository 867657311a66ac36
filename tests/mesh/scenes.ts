import { CELL, LeafTree } from '../../src/leaves/leaf-tree.js';
import { FaceEncoder, TEXEL_WORDS, texelCount } from '../../src/mesh/face-texels.js';
import { type MeshOptions, Mesher } from '../../src/mesh/mesh-piece.js';
import { type PieceMesh, Quad, decodeQuad, quadCount } from '../../src/mesh/piece-mesh.js';
import { type Box, type Vec3, boxSize, growBox, intersectBox, splitBox, vec3 } from '../../src/voxels/box.js';
import { ChunkStore, chunkBox, chunkKeysIn } from '../../src/voxels/chunk-store.js';
import { AIR_MATERIAL, type ShapeBox, createMaterial } from '../../src/voxels/materials.js';
import { seededRandom } from '../../src/voxels/random.js';

const shaped = (name: string, ...shape: ShapeBox[]) => createMaterial(name, 0x996633, { shape });

/** Every shape has its corners on quarters of a voxel. */
export const MATERIALS = [
  AIR_MATERIAL,
  createMaterial('stone', 0x808080),
  createMaterial('brick', 0xa04030),
  createMaterial('glass', 0xc0e0ff, { kind: 'translucent' }),
  createMaterial('water', 0x2040ff, { kind: 'translucent' }),
  createMaterial('leaves', 0x208020, { kind: 'cutout', tiles: [0, 0, 0, 0, 0, 0] }),
  shaped('slab', [0, 0, 0, 16, 8, 16]),
  shaped('stairs', [0, 0, 0, 16, 8, 16], [0, 0, 8, 16, 16, 16]),
  shaped('fence', [4, 0, 4, 12, 16, 12], [0, 8, 4, 16, 12, 8]),
  createMaterial('glass', 0xc0e0ff, { kind: 'translucent', shape: [[0, 0, 4, 16, 16, 8]] }),
  shaped('nothing'),
];

export const [STONE, BRICK, GLASS, WATER, LEAVES, SLAB, STAIRS, FENCE, PANE, NOTHING] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

export interface Scene {
  voxels: ChunkStore;
  light?: ChunkStore;
  /** Around the voxels and the air in front of them. */
  around: Box;
  leaves: Box[];
}

export function* voxelsIn({ min, max }: Box): Generator<Vec3> {
  for (let z = min[2]; z < max[2]; z++)
    for (let y = min[1]; y < max[1]; y++) for (let x = min[0]; x < max[0]; x++) yield [x, y, z];
}

export function sceneOf(...fills: [min: Vec3, max: Vec3, material: number][]): Scene {
  const voxels = new ChunkStore();
  for (const [min, max, material] of fills) voxels.fill({ min, max }, material);
  const around = growBox(voxels.measure().bounds, 1);
  return { voxels, around, leaves: [around] };
}

/** Boxes and specks of these materials around a corner of eight chunks, cut into random leaves. */
export function randomScene(seed: number, ids: number[], edge = 7): Scene & { tree: LeafTree } {
  const random = seededRandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const min = vec3(() => -below(edge + 4));
  const inner = { min, max: vec3((axis) => min[axis] + edge) };
  const voxels = new ChunkStore();
  for (let count = 4 + below(40); count > 0; count--) {
    const corner = vec3((axis) => min[axis] + below(edge));
    const reach = count > 12 || random() < 0.5 ? edge : 1;
    const box = { min: corner, max: vec3((axis) => corner[axis] + 1 + below(reach)) };
    voxels.fill(intersectBox(box, inner), random() < 0.3 ? 0 : ids[below(ids.length)]);
  }

  const around = growBox(inner, 1);
  const [leaves, nodes]: [Box[], number[]] = [[], []];
  const cut = (box: Box, depth: number) => {
    const axis = below(3);
    const length = boxSize(box)[axis];
    if (depth === 0 || length < 2) return void nodes.push(CELL, leaves.push(box) - 1);
    const plane = box.min[axis] + 1 + below(length - 1);
    const at = nodes.push(axis, plane) - 2;
    const [low, high] = splitBox(box, axis, plane);
    cut(low, depth - 1);
    nodes[at] |= (nodes.length / 2) << 2;
    cut(high, depth - 1);
  };
  cut(around, below(5));
  return { voxels, around, leaves, tree: new LeafTree({ inner: around, nodes: Int32Array.from(nodes) }) };
}

export function meshScene({ voxels, light, leaves }: Scene, options?: MeshOptions, materials = MATERIALS): PieceMesh[] {
  const mesher = new Mesher(materials, options);
  const boxes = leaves.flatMap((leaf) => chunkKeysIn(leaf).map((key) => intersectBox(leaf, chunkBox(key))));
  return boxes.flatMap((box) => mesher.mesh(box, voxels.read(growBox(box, 1)), light?.read(growBox(box, 1))) ?? []);
}

/** A mesh's quads, each with what a shader would find at a point of it. */
export function quadsOf(mesh: PieceMesh, materials = MATERIALS) {
  const encoder = new FaceEncoder(materials);
  return Array.from({ length: quadCount(mesh) }, (_, index) => {
    const quad = decodeQuad(mesh, index);
    const texels = new Uint32Array(TEXEL_WORDS * texelCount(mesh.quads, Quad.WORDS * index));
    encoder.write(mesh.quads, Quad.WORDS * index, mesh.faces, texels, 0);
    const [u, v] = [0, 1, 2].filter((axis) => axis !== quad.side >> 1);
    const steps = (to: number, axis: number) => Math.floor(to) - Math.floor(quad.min[axis]);
    const width = steps(Math.ceil(quad.max[u]), u);
    const texelAt = (point: Vec3) => texels.subarray(TEXEL_WORDS * (steps(point[u], u) + width * steps(point[v], v)));
    return {
      ...quad,
      texels,
      materialAt: (point: Vec3) => quad.faceAt(point).material,
      colorAt: (point: Vec3) =>
        [0, 1, 2, 3].reduce((color, corner) => color | (((texelAt(point)[corner] >> 6) & 0x30303) << (2 * corner)), 0),
      /** Sky, red, green and blue in thirds of a level, and then the occluders, at a corner of the face there. */
      cornerAt(point: Vec3, corner: number) {
        const word = texelAt(point)[corner];
        return [...[24, 8, 16, 0].map((shift) => (word >> shift) & 63), word >>> 30];
      },
    };
  });
}

export type TestQuad = ReturnType<typeof quadsOf>[number];
