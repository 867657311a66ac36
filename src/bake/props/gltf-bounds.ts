import { type GLTF, MathUtils, type mat4, type vec3 as Triple, type vec4 } from '@gltf-transform/core';
import type { ReadFile } from '../../import/read-source.js';
import { type Box, unionBox, vec3 } from '../../voxels/box.js';
import { VoxleafError } from '../../voxels/errors.js';
import { GltfFile, decodeValue } from './gltf-file.js';
import { IDENTITY, type Matrix, multiply, transformBox } from './transform.js';

function localMatrix({
  matrix,
  translation = [0, 0, 0],
  rotation = [0, 0, 0, 1],
  scale = [1, 1, 1],
}: GLTF.INode): Matrix {
  return matrix ?? MathUtils.compose(translation as Triple, rotation as vec4, scale as Triple, [...IDENTITY] as mat4);
}

/** The world matrix of each node in the default scene, by its index. */
function worldMatrices({ scenes = [], scene = 0, nodes = [] }: GLTF.IGLTF): Map<number, Matrix> {
  const matrices = new Map<number, Matrix>();
  const queue = (scenes[scene]?.nodes ?? []).map((index) => ({ index, parent: IDENTITY }));
  for (const { index, parent } of queue) {
    if (matrices.has(index)) throw new VoxleafError('input', 'has a node with more than one parent');
    const matrix = multiply(parent, localMatrix(nodes[index]));
    matrices.set(index, matrix);
    for (const child of nodes[index].children ?? []) queue.push({ index: child, parent: matrix });
  }
  return matrices;
}

/**
 * The matrices that place a node's mesh: its own, or one for each instance, or one for each joint. A skinned vertex
 * ignores its node and is a weighted mean of where the joints put it, so the box around all of those holds it.
 */
async function placements(file: GltfFile, index: number, world: Map<number, Matrix>): Promise<Matrix[]> {
  const { skin, extensions } = file.json.nodes![index];
  const read = async (accessor?: number): Promise<number[][]> =>
    accessor === undefined ? [] : file.readAccessor(accessor);
  if (skin !== undefined) {
    const { joints, inverseBindMatrices } = file.json.skins![skin];
    const inverses = await read(inverseBindMatrices);
    return joints.map((joint, at) => multiply(world.get(joint) ?? IDENTITY, inverses[at] ?? IDENTITY));
  }
  const { attributes = {} } = (extensions?.EXT_mesh_gpu_instancing ?? {}) as { attributes?: Record<string, number> };
  const [moves, turns, scales] = await Promise.all(
    ['TRANSLATION', 'ROTATION', 'SCALE'].map((name) => read(attributes[name])),
  );
  return Array.from({ length: Math.max(1, moves.length, turns.length, scales.length) }, (_, at) =>
    multiply(world.get(index)!, localMatrix({ translation: moves[at], rotation: turns[at], scale: scales[at] })),
  );
}

function accessorBox(accessor: GLTF.IAccessor): Box {
  const { min, max } = accessor;
  if (!min || !max) throw new VoxleafError('input', 'has positions without the min and max that glTF requires');
  return {
    min: vec3((axis) => decodeValue(min[axis], accessor)),
    max: vec3((axis) => decodeValue(max[axis], accessor)),
  };
}

async function measureScene(file: GltfFile): Promise<{ boxes: Box[]; triangles: number }> {
  const { nodes = [], meshes = [], accessors = [] } = file.json;
  const world = worldMatrices(file.json);
  const boxes: Box[] = [];
  let corners = 0;
  for (const index of world.keys()) {
    const { mesh, skin } = nodes[index];
    if (mesh === undefined) continue;
    const matrices = await placements(file, index, world);
    for (const { attributes, indices } of meshes[mesh].primitives) {
      if (attributes.POSITION === undefined) continue;
      for (const matrix of matrices) boxes.push(transformBox(accessorBox(accessors[attributes.POSITION]), matrix));
      corners += accessors[indices ?? attributes.POSITION].count * (skin === undefined ? matrices.length : 1);
    }
  }
  return { boxes, triangles: Math.floor(corners / 3) };
}

/** Measures a `.gltf` or `.glb` model. `readFile` reads the buffers of skins and instances beside it. */
export async function measureGltf(bytes: Uint8Array, readFile: ReadFile): Promise<{ box: Box; triangles: number }> {
  let boxes: Box[];
  let triangles: number;
  try {
    ({ boxes, triangles } = await measureScene(new GltfFile(bytes, readFile)));
  } catch (cause) {
    throw cause instanceof VoxleafError
      ? cause
      : new VoxleafError('input', 'is not a whole glTF, GLB or .vox file', { cause });
  }
  if (boxes.length === 0) throw new VoxleafError('input', 'holds no mesh');
  const bounds = boxes.reduce(unionBox);
  if (![...bounds.min, ...bounds.max].every(Number.isFinite)) throw new VoxleafError('input', 'has no finite size');
  return { box: bounds, triangles };
}
