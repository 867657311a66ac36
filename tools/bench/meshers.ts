// oxlint-disable-next-line typescript/triple-slash-reference -- the package has no types, and a build may start from here.
/// <reference path="./greedy-mesher.d.ts" />
import { type Box, type Level, type Vec3, boxSize, growBox, intersectBox, isEmptyBox, vec3 } from 'voxleaf';
import { loadMesher } from 'voxleaf/bake';
import { optional } from './optional.js';
import { cubesOver, isOpaqueCube } from './sections/sections.js';

/** three's VOXLoader takes no larger model, and no more colours. */
const MAX_EDGE = 255;
const COLOURS = 255;
const CHUNK_SIZE = 32;

/** Holds the input that all the meshers accept: a level's opaque cubes in 255 colours, and air everywhere else. */
export class Cubes {
  /** This is the level's bounds, or their middle part if they are too large for three's loader. */
  readonly box: Box;
  private readonly ids: Uint8Array;

  constructor(readonly level: Level) {
    const { min, max } = level.bounds;
    const low = vec3((axis) => Math.floor((min[axis] + max[axis] - MAX_EDGE + 1) / 2));
    this.box = intersectBox(level.bounds, { min: low, max: vec3((axis) => low[axis] + MAX_EDGE) });
    this.ids = Uint8Array.from(level.materials, (material, id) =>
      isOpaqueCube(material) ? 1 + ((id - 1) % COLOURS) : 0,
    );
  }

  /** Returns a dense copy of any box. `this.box` must be loaded. */
  read(box: Box): Uint16Array {
    const [width, height, depth] = boxSize(box);
    const voxels = new Uint16Array(width * height * depth);
    const { min, max } = intersectBox(box, this.box);
    for (let z = min[2]; z < max[2]; z++)
      for (let y = min[1]; y < max[1]; y++) {
        const row = width * (y - box.min[1] + height * (z - box.min[2])) - box.min[0];
        for (let x = min[0]; x < max[0]; x++) voxels[row + x] = this.ids[this.level.peekVoxel(x, y, z) ?? 0];
      }
    return voxels;
  }
}

// Each of these prepares a mesher's input, so that this is not timed, and returns a function that runs the mesher once.

/** Meshes each leaf's part of each chunk at the default settings, as a game does. A run returns the meshes. */
export async function ourMesher(cubes: Cubes): Promise<() => unknown[]> {
  const { level } = cubes;
  const cube = { name: 'cube', kind: 'opaque', opacity: 1, emissive: 0, solid: true } as const;
  const Mesher = await loadMesher();
  const mesher = new Mesher([
    level.materials[0],
    ...Array.from({ length: COLOURS }, (_, color) => ({ ...cube, color })),
  ]);
  const around = growBox(cubes.box, 1);
  const pieces = cubesOver(around, CHUNK_SIZE)
    .map((chunk) => intersectBox(chunk, around))
    .flatMap((chunk) => level.tree.leavesIn(chunk).map((leaf) => intersectBox(chunk, level.leaf(leaf))))
    .filter((box) => !isEmptyBox(box))
    .map((box) => ({ box, voxels: cubes.read(growBox(box, 1)), light: level.readLight(growBox(box, 1)) }));
  return () => pieces.flatMap(({ box, voxels, light }) => mesher.mesh(box, voxels, light) ?? []);
}

/** A run returns the number of triangles. */
export async function voxLoader(cubes: Cubes): Promise<() => number> {
  const { buildMesh } = await import('three/addons/loaders/VOXLoader.js');
  const [x, y, z] = boxSize(cubes.box);
  const list: number[] = [];
  cubes.read(cubes.box).forEach((id, at) => {
    if (id > 0) list.push(at % x, Math.floor(at / x) % y, Math.floor(at / (x * y)), id);
  });
  const palette = Array.from({ length: COLOURS + 1 }, () => 0xff_80_80_80);
  const chunk = { size: { x, y, z }, data: Uint8Array.from(list), palette };
  return () => (buildMesh(chunk).geometry.index?.count ?? 0) / 3;
}

/** greedy-mesher merges the cells of a plane, and leaves finding them to its caller. A run counts the triangles. */
export async function greedyMesher(cubes: Cubes): Promise<() => number> {
  const { default: compile } = await optional('greedy-mesher', import('greedy-mesher'));
  const merge = compile<number[]>({
    order: [0, 1],
    extraArgs: 1,
    append: (u0, v0, u1, v1, id, quads) => void quads.push(u0, v0, u1, v1, id),
  });
  const around = growBox(cubes.box, 1);
  const size = boxSize(around);
  const voxels = cubes.read(around);
  const strides: Vec3 = [1, size[0], size[0] * size[1]];
  return () => {
    const quads: number[] = [];
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [0, 1, 2].filter((other) => other !== axis);
      const shape = [size[u] - 2, size[v] - 2];
      const plane = { data: new Int16Array(shape[0] * shape[1]), shape, stride: [1, shape[0]], offset: 0 };
      for (let layer = 1; layer < size[axis]; layer++) {
        for (let row = 0; row < shape[1]; row++) {
          const from = layer * strides[axis] + (row + 1) * strides[v] + strides[u];
          findFaces(voxels, from, strides[u], strides[axis], plane.data, row * shape[0], shape[0]);
        }
        merge(plane, quads);
      }
    }
    return (2 * quads.length) / 5;
  };
}

/** Writes the colour of each face along one row of a plane. It is negative for a face that points towards minus. */
function findFaces(
  voxels: Uint16Array,
  from: number,
  step: number,
  back: number,
  into: Int16Array,
  at: number,
  count: number,
): void {
  for (const end = at + count; at < end; at++, from += step) {
    const behind = voxels[from - back];
    const ahead = voxels[from];
    into[at] = ahead === 0 ? behind : behind === 0 ? -ahead : 0;
  }
}
