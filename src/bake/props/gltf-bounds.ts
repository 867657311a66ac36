import { type GLTF, MathUtils, type mat4, type vec3 as Triple, type vec4 } from '@gltf-transform/core';
import { type Box, unionBox, vec3 } from '../../voxels/box.js';
import { VoxleafError } from '../../voxels/errors.js';
import { IDENTITY, type Matrix, multiply, transformBox } from './transform.js';

const GLB_HEADER_BYTES = 20;

const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

function readJson(bytes: Uint8Array): GLTF.IGLTF {
  if (text(bytes.subarray(0, 4)) !== 'glTF') return JSON.parse(text(bytes));
  const length = new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(12, true);
  return JSON.parse(text(bytes.subarray(GLB_HEADER_BYTES, GLB_HEADER_BYTES + length)));
}

function nodeMatrix({
  matrix,
  translation = [0, 0, 0],
  rotation = [0, 0, 0, 1],
  scale = [1, 1, 1],
}: GLTF.INode): Matrix {
  return matrix ?? MathUtils.compose(translation as Triple, rotation as vec4, scale as Triple, [...IDENTITY] as mat4);
}

function accessorBox({ min, max, normalized, componentType }: GLTF.IAccessor): Box {
  if (!min || !max) throw new VoxleafError('input', 'has positions without the min and max that glTF requires');
  const decode = (value: number): number => (normalized ? MathUtils.decodeNormalizedInt(value, componentType) : value);
  return { min: vec3((axis) => decode(min[axis])), max: vec3((axis) => decode(max[axis])) };
}

function sceneBoxes({ scenes = [], scene = 0, nodes = [], meshes = [], accessors = [] }: GLTF.IGLTF): Box[] {
  const boxes: Box[] = [];
  const visited = new Set<number>();
  const open = (scenes[scene]?.nodes ?? []).map((index) => ({ index, parent: IDENTITY }));
  for (const { index, parent } of open) {
    if (visited.has(index)) throw new VoxleafError('input', 'has a node with more than one parent');
    visited.add(index);
    const node = nodes[index];
    const matrix = multiply(parent, nodeMatrix(node));
    for (const child of node.children ?? []) open.push({ index: child, parent: matrix });
    for (const { attributes } of node.mesh === undefined ? [] : meshes[node.mesh].primitives)
      if (attributes.POSITION !== undefined)
        boxes.push(transformBox(accessorBox(accessors[attributes.POSITION]), matrix));
  }
  return boxes;
}

/** The box around a `.gltf` or `.glb` model. It reads only the JSON, so compressed meshes and textures need no decoder. */
export function gltfBounds(bytes: Uint8Array): Box {
  let boxes: Box[];
  try {
    boxes = sceneBoxes(readJson(bytes));
  } catch (cause) {
    throw cause instanceof VoxleafError
      ? cause
      : new VoxleafError('input', 'is not a whole glTF, GLB or .vox file', { cause });
  }
  if (boxes.length === 0) throw new VoxleafError('input', 'holds no mesh');
  const bounds = boxes.reduce(unionBox);
  if (![...bounds.min, ...bounds.max].every(Number.isFinite)) throw new VoxleafError('input', 'has no finite size');
  return bounds;
}
