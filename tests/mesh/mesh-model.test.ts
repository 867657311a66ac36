import { expect, test } from 'vitest';
import { meshModel } from '../../src/mesh/mesh-model.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { BRICK, GLASS, MATERIALS, STONE, sceneOf } from './scenes.js';

test('a model that spans chunks becomes a closed surface with outward normals and linear colours', async () => {
  const { voxels } = sceneOf([[-2, 0, 0], [32, 3, 2], STONE], [[5, 9, 5], [6, 10, 6], GLASS]);
  const { opaque, translucent } = await meshModel({ voxels, materials: MATERIALS });
  const { positions, normals, colors, indices } = opaque!;
  let volume = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(3 * indices[at + corner]));
    const area = ((b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1])) / 2;
    expect(Math.sign(area) + 0).toBe(normals[3 * indices[at]]);
    volume += area * a[0];
  }
  expect(volume).toBe(34 * 3 * 2);
  expect(indices.length / 3).toBeLessThan(40);
  expect(colors[0]).toBeCloseTo(0.2159, 3);
  expect(translucent!.indices).toHaveLength(36);
  expect(translucent!.colors[3]).toBeCloseTo(0.4);
});

test('a model has no T-junctions, and keeps its colours and dark corners', async () => {
  const { voxels } = sceneOf(
    [[0, 0, 0], [12, 1, 12], STONE],
    [[3, 1, 3], [5, 4, 6], STONE],
    [[8, 0, 8], [10, 1, 9], BRICK],
  );
  const { positions, colors, indices } = (await meshModel({ voxels, materials: MATERIALS })).opaque!;
  const point = (corner: number) => positions.subarray(3 * indices[corner], 3 * indices[corner] + 3).join();
  const next = (corner: number) => corner - (corner % 3) + ((corner + 1) % 3);
  const edges = Array.from(indices, (_, corner) => [point(corner), point(next(corner))]);
  expect(edges.map(String).sort()).toEqual(edges.map((edge) => String(edge.toReversed())).sort());
  const reds = new Set(colors.filter((_, at) => at % 4 === 0).map((red) => Math.round(1000 * red)));
  expect(reds).toEqual(new Set([216, 170, 124, 352]));
});

test('an empty model has no geometry', async () => {
  expect(await meshModel({ voxels: new ChunkStore(), materials: MATERIALS })).toEqual({});
});
