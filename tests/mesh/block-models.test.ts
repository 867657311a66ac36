import { expect, test } from 'vitest';
import { MODEL_SIDE } from '../../src/mesh/block-models.js';
import { Mesher } from '../../src/mesh/mesh-piece.js';
import { decodeQuad, quadCount } from '../../src/mesh/piece-mesh.js';
import { boxSize, growBox } from '../../src/voxels/box.js';
import type { VoxelModel } from '../../src/voxels/voxel-model.js';
import { build } from '../import/resource-pack.js';
import { voxelsIn } from './scenes.js';

/** Lists the quads of a model, each with the material that its first face tells. */
function quadsOf({ voxels, materials }: VoxelModel) {
  const { bounds } = voxels.measure();
  const mesh = new Mesher(materials).mesh(bounds, voxels.read(growBox(bounds, 1)))!;
  return Array.from({ length: quadCount(mesh) }, (_, index) => {
    const quad = decodeQuad(mesh, index);
    const id = quad.faceAt(quad.min).material;
    const area = boxSize(quad).reduce((product, edge) => product * (edge || 1), 1);
    return { ...quad, area, name: materials[id].name, isOpaque: index < mesh.opaqueCount };
  });
}

test('water fills waterlogged voxels, with no face inside it and none over a solid shape', async () => {
  const quads = quadsOf(
    await build(['water[level=0]', 'oak_slab[type=bottom,waterlogged=true]', 'seagrass', 'water[level=3]']),
  );
  const water = quads.filter(({ isOpaque }) => !isOpaque);
  expect(new Set(water.map(({ name }) => name))).toEqual(new Set(['minecraft:water']));
  // The row's whole surface, less the slab's bottom and the lower halves of its two sides.
  expect(water.reduce((sum, { area }) => sum + area, 0)).toBe(18 - 2);
  expect(quads.filter(({ name }) => name === 'minecraft:seagrass').map(({ side }) => side)).toEqual(
    Array(12).fill(MODEL_SIDE),
  );
});

test('the states of a block merge into the same quads, and each face still tells its state', async () => {
  const model = await build(Array.from({ length: 28 }, (_, at) => `oak_leaves[distance=${at}]`));
  const quads = quadsOf(model);
  expect(quads).toHaveLength(6);
  const top = quads.find(({ side }) => side === 3)!;
  const voxels = [...voxelsIn(model.voxels.measure().bounds)];
  expect(voxels.map((voxel) => top.faceAt(voxel).material)).toEqual(voxels.map((voxel) => model.voxels.get(...voxel)));
  expect(new Set(voxels.map((voxel) => top.faceAt(voxel).material)).size).toBe(28);
});

test("a model's quad is left out only where an occluder covers it, and a model hides nothing", async () => {
  const model = await build(['stone', 'poppy', 'oak_slab[type=bottom]']);
  const corners = [0, 0, 0, 0, 0, 16, 0, 16, 0, 0, 16, 16];
  Object.assign(model.materials[2], {
    shape: [[0, 0, 0, 16, 16, 16]],
    model: [0, 1].map((cull) => ({ corners, cull })),
  });
  const names = quadsOf(model).map(({ name }) => name);
  expect(['poppy', 'oak_slab'].map((block) => names.filter((name) => name === `minecraft:${block}`).length)).toEqual([
    1, 6,
  ]);
});
