import { expect, test } from 'vitest';
import { TRANSLUCENT_RANGE } from '../../../src/mesh/piece-mesh.js';
import { VERTEX_WORDS } from '../../../src/mesh/vertex-format.js';
import { type Part, splitMesh } from '../../../src/stream/split-mesh.js';
import { VertexPools } from '../../../src/three/draw/vertex-pools.js';
import { voxelBox } from '../../../src/voxels/box.js';
import { GLASS, PANE, SLAB, STONE, WATER, meshScene, randomScene, trianglesOf } from '../../mesh/scenes.js';

test.each([
  ['mixed', [STONE, SLAB, GLASS, WATER, PANE], 2],
  ['opaque', [STONE, SLAB], 1],
  ['translucent', [GLASS, WATER], 1],
])('the parts of %s pieces hold the same triangles, in the same ranges', (_, ids, mostParts) => {
  const meshes = [1, 2, 3].flatMap((seed) => meshScene(randomScene(seed, ids))).map(({ mesh }) => mesh);
  for (const mesh of meshes) {
    const parts = splitMesh(mesh);
    for (let range = 0; range <= TRANSLUCENT_RANGE; range++) {
      const inRange = (one: typeof mesh) =>
        trianglesOf(one, one.indices.subarray(one.ranges[range], one.ranges[range + 1]));
      expect(parts.flatMap(inRange)).toEqual(inRange(mesh));
    }
    for (const { ranges, indices, sorting } of parts)
      expect(ranges[TRANSLUCENT_RANGE]).toBe(sorting ? 0 : indices.length);
    expect(parts.reduce((words, { vertices }) => words + vertices.length, 0)).toBe(mesh.vertices.length);
  }
  expect(Math.max(...meshes.map((mesh) => splitMesh(mesh).length))).toBe(mostParts);
});

const COUNT = 30_000;

/** Adds pieces of `COUNT` vertices, and gives where each went. */
function fill(pools: VertexPools, pieces: number, sorting?: Part['sorting']) {
  const part = { vertices: new Uint32Array(COUNT * VERTEX_WORDS), sorting } as Part;
  return Array.from({ length: pieces }, () => {
    const pool = pools.poolFor(voxelBox(0, 0, 0), part);
    const { layout } = pool;
    return { pool, first: pool.add(part.vertices), copied: pool.layout !== layout };
  });
}

test('opaque faces fill a few pools, none of which is copied, and freed room is used again', () => {
  const pools = new VertexPools();
  const added = fill(pools, 30);
  expect(added.filter(({ copied }) => copied)).toEqual([]);
  expect(pools.all.map(({ capacity }) => capacity / 2 ** 17)).toEqual([1, 1, 2, 4]);
  added[1].pool.remove(added[1].first, COUNT);
  expect(fill(pools, 1)).toEqual([added[1]]);
});

test('translucent faces keep to one pool of their own, so that they sort', () => {
  const pools = new VertexPools();
  const [opaque] = fill(pools, 1);
  const used = new Set(fill(pools, 10, { axes: [], places: new Uint8Array() }).map(({ pool }) => pool));
  expect([used.size, used.has(opaque.pool)]).toEqual([1, false]);
});
