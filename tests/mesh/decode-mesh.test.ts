import { expect, test } from 'vitest';
import { meshModel } from '../../src/mesh/decode-mesh.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { GLASS, MATERIALS, STONE, sceneOf } from './scenes.js';

test('a model that spans chunks becomes a closed surface with outward normals and linear colours', () => {
  const { voxels } = sceneOf([[-2, 0, 0], [32, 3, 2], STONE], [[5, 9, 5], [6, 10, 6], GLASS]);
  const { opaque, translucent } = meshModel({ voxels, materials: MATERIALS });
  const { positions, normals, colors, indices } = opaque!;
  let volume = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(3 * indices[at + corner]));
    const area = ((b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1])) / 2;
    expect(Math.sign(area) + 0).toBe(normals[3 * indices[at]]);
    volume += area * a[0];
  }
  expect(volume).toBe(34 * 3 * 2);
  expect(colors[0]).toBeCloseTo(0.2159, 3);
  expect(translucent!.indices).toHaveLength(36);
  expect(translucent!.colors[3]).toBeCloseTo(0.4);
});

test('an empty model has no geometry', () => {
  expect(meshModel({ voxels: new ChunkStore(), materials: MATERIALS })).toEqual({});
});
