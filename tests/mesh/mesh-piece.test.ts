import { describe, expect, test } from 'vitest';
import { bakeLight } from '../../src/light/bake-light.js';
import { Mesher } from '../../src/mesh/mesh-piece.js';
import { TRANSLUCENT_RANGE } from '../../src/mesh/piece-mesh.js';
import * as Format from '../../src/mesh/vertex-format.js';
import { AXES, type Vec3, boxContains, vec3 } from '../../src/voxels/box.js';
import { createMaterial, occludes } from '../../src/voxels/materials.js';
import { BRICK, FENCE, GLASS, LEAVES, MATERIALS, NOTHING, PANE, SLAB, STAIRS, STONE, WATER } from './scenes.js';
import { type Scene, type Triangle, allTriangles, doubleArea, meshScene, randomScene, sceneOf } from './scenes.js';
import { trianglesOf, voxelsIn, weightsAt } from './scenes.js';

const EVERYTHING = [STONE, STONE, BRICK, GLASS, WATER, LEAVES, SLAB, STAIRS, FENCE, PANE, NOTHING];
const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);
const stepped = (point: Vec3, side: number) =>
  vec3((axis) => point[axis] + (axis === side >> 1 ? 2 * (side & 1) - 1 : 0));
const count = (scene: Scene, options = { ambientOcclusion: false }) => allTriangles(meshScene(scene, options)).length;

/** The slow twin: every exposed face of every quarter-voxel cube, as `cube side material`. */
function expectedSurface({ voxels, around }: Scene): string[] {
  const filling = (quarter: Vec3) => {
    const id = voxels.get(...vec3((axis) => quarter[axis] >> 2));
    const inside = (box: number[]) =>
      AXES.every((axis) => box[axis] <= 4 * (quarter[axis] & 3) && 4 * (quarter[axis] & 3) < box[axis + 3]);
    return (MATERIALS[id].shape?.some(inside) ?? true) ? id : 0;
  };
  const faces = [];
  for (const quarter of voxelsIn({ min: vec3((a) => 4 * around.min[a]), max: vec3((a) => 4 * around.max[a]) })) {
    const id = filling(quarter);
    for (let side = 0; id !== 0 && side < 6; side++) {
      const [own, next] = [MATERIALS[id], MATERIALS[filling(stepped(quarter, side))]];
      const hidden = occludes(own) ? occludes(next) : next.kind === 'opaque' || next.name === own.name;
      if (!hidden) faces.push(`${quarter.join()} ${side} ${id}`);
    }
  }
  return faces.sort();
}

/** The same from triangles: one entry each time that one covers a sample point on such a face. */
function coveredSurface(triangles: Triangle[]): string[] {
  return triangles
    .flatMap((triangle) => {
      const { corners, side, material } = triangle;
      const extent = (pick: typeof Math.min) => vec3((axis) => 4 * pick(...corners.map((corner) => corner[axis])));
      const [min, max] = [extent(Math.min), extent(Math.max)];
      if (side & 1) min[side >> 1]--;
      else max[side >> 1]++;
      const sample = (quarter: Vec3) => vec3((axis) => (quarter[axis] + [0.31237, 0.57721, 0.73205][axis]) / 4);
      return [...voxelsIn({ min, max })]
        .filter((quarter) => weightsAt(triangle, sample(quarter)).every((weight) => weight > 0))
        .map((quarter) => `${quarter.join()} ${side} ${material}`);
    })
    .sort();
}

/** The edges that no triangle of the same group runs back along. */
function openEdges(triangles: Triangle[], groupOf: (triangle: Triangle) => number): [Vec3, Vec3][] {
  const open = new Map<string, [Vec3, Vec3][]>();
  for (const triangle of triangles)
    triangle.corners.forEach((from, index) => {
      const to = triangle.corners[(index + 1) % 3];
      if (open.get([groupOf(triangle), to, from].join())?.pop()) return;
      const key = [groupOf(triangle), from, to].join();
      open.set(key, [...(open.get(key) ?? []), [from, to]]);
    });
  return [...open.values()].flat();
}

/** The pairs of edges that run along one line for a while, but do not have the same ends. */
function tJunctions(edges: [Vec3, Vec3][]): string[] {
  const lines = new Map<string, number[][]>();
  for (const [from, to] of edges) {
    const axis = from.findIndex((value, index) => value !== to[index]);
    const line = from.with(axis, NaN).join();
    lines.set(line, [...(lines.get(line) ?? []), [Math.min(from[axis], to[axis]), Math.max(from[axis], to[axis])]]);
  }
  const clash = (a: number[], b: number[]) => a[0] < b[1] && b[0] < a[1] && (a[0] !== b[0] || a[1] !== b[1]);
  return [...lines].flatMap(([line, spans]) =>
    spans.flatMap((a) => spans.filter((b) => clash(a, b)).map((b) => `${line}: ${a.join()} and ${b.join()}`)),
  );
}

describe('random scenes in random pieces', () => {
  test('every exposed face is covered exactly once, and nothing else', () => {
    for (const seed of seeds(25)) {
      const scene = randomScene(seed, EVERYTHING, 5);
      expect(coveredSurface(allTriangles(meshScene(scene))), `seed ${seed}`).toEqual(expectedSurface(scene));
    }
  });

  test('the occluders are watertight, and no two surfaces meet in a T-junction', () => {
    for (const seed of seeds(80)) {
      const scene = randomScene(seed, seed % 4 === 0 ? [STONE, BRICK] : EVERYTHING);
      const triangles = allTriangles(meshScene(scene, { ambientOcclusion: seed % 3 === 0 }));
      const hull = triangles.filter(({ material }) => occludes(MATERIALS[material]));
      expect(
        openEdges(hull, () => 0),
        `seed ${seed}`,
      ).toEqual([]);
      expect(tJunctions(openEdges(triangles, ({ side }) => side)), `seed ${seed}`).toEqual([]);
    }
  });

  test('each triangle faces its side, lies in its range, and is owned by an open voxel inside the bounds', () => {
    for (const seed of seeds(20)) {
      const scene = randomScene(seed, EVERYTHING);
      for (const { box, mesh } of meshScene(scene)) {
        const misplaced = trianglesOf(mesh).filter(({ corners, side, material }, index) => {
          const range = MATERIALS[material].kind === 'translucent' ? TRANSLUCENT_RANGE : side;
          const nudge = stepped([0, 0, 0], occludes(MATERIALS[material]) ? side : side ^ 1);
          const owner = vec3((a) => Math.floor((corners[0][a] + corners[1][a] + corners[2][a]) / 3 + nudge[a] / 32));
          const inRange = mesh.ranges[range] <= 3 * index && 3 * index < mesh.ranges[range + 1];
          const owned = boxContains(mesh.bounds, ...owner) && !occludes(MATERIALS[scene.voxels.get(...owner)]);
          return !inRange || !owned || doubleArea(corners, side) <= 0;
        });
        expect(misplaced, `seed ${seed}`).toEqual([]);
        expect(AXES.every((a) => box.min[a] <= mesh.bounds.min[a] && mesh.bounds.max[a] <= box.max[a])).toBe(true);
      }
    }
  });

  test.each([true, false])('merging keeps the light and occlusion of every corner (smooth: %s)', (smoothLight) => {
    const materials = MATERIALS.with(BRICK, createMaterial('lamp', 0xff8030, { emissive: 14 }));
    const fields = [Format.SKY_SHIFT, Format.RED_SHIFT, Format.GREEN_SHIFT, Format.BLUE_SHIFT, Format.OPENNESS_SHIFT];
    for (const seed of seeds(12)) {
      const scene = randomScene(seed, [STONE, STONE, STONE, BRICK], 9);
      const light = (scene.light = bakeLight(scene.voxels, materials));
      const open = (voxel: Vec3) => scene.voxels.get(...voxel) === 0;
      const wrong = [];
      for (const triangle of allTriangles(meshScene(scene, { smoothLight }, materials))) {
        const { corners, side, shades } = triangle;
        const [u, v] = AXES.filter((axis) => axis !== side >> 1);
        const middle = vec3((axis) => 0.31 * corners[0][axis] + 0.331 * corners[1][axis] + 0.359 * corners[2][axis]);
        const front = vec3((a) => (a === side >> 1 ? corners[0][a] - 1 + (side & 1) : Math.floor(middle[a] + 1e-9)));
        for (const [i, j] of [
          [0, 0],
          [1, 0],
          [0, 1],
          [1, 1],
        ]) {
          const at = (du: number, dv: number) => vec3((a) => front[a] + (a === u ? du : a === v ? dv : 0));
          const beside = [at(2 * i - 1, 0), at(0, 2 * j - 1)].filter(open);
          const around = [front, ...beside, ...(beside.length > 0 ? [at(2 * i - 1, 2 * j - 1)].filter(open) : [])];
          const lit = smoothLight ? around : [front];
          const mean = (shift: number) =>
            Math.round((4 * lit.reduce((sum, voxel) => sum + ((light.get(...voxel) >> shift) & 15), 0)) / lit.length);
          const expected = [...[12, 8, 4, 0].map(mean), 2 * (around.length - 1)];
          const weights = weightsAt(triangle, at(i, j));
          if (weights.some((weight) => weight < 0)) continue;
          const actual = fields.map((shift) => shades.reduce((sum, s, k) => sum + ((s >> shift) & 63) * weights[k], 0));
          if (actual.some((value, k) => Math.abs(value - expected[k]) > 1e-6)) wrong.push({ front, actual, expected });
        }
      }
      expect(wrong, `seed ${seed}`).toEqual([]);
    }
  });

  test('quads of whole faces are cut as they would be beside a shape', () => {
    // A shape with no boxes draws nothing, but sends the quads at a piece's border down the path for any quad.
    for (const seed of seeds(30)) {
      const scene = randomScene(seed, [STONE, STONE, BRICK, GLASS], seed % 5 === 0 ? 32 : 9);
      scene.light = bakeLight(scene.voxels, MATERIALS);
      const shapedAir = MATERIALS.with(0, MATERIALS[NOTHING]);
      const hull = (materials: typeof MATERIALS) =>
        allTriangles(meshScene(scene, {}, materials)).filter(({ material }) => occludes(MATERIALS[material]));
      expect(hull(MATERIALS), `seed ${seed}`).toEqual(hull(shapedAir));
    }
  });

  test('the bounds are no larger than the voxels that own a face', () => {
    for (const seed of seeds(20))
      for (const { mesh } of meshScene(randomScene(seed, EVERYTHING))) {
        const reached = trianglesOf(mesh).flatMap(({ corners, side, material }) => {
          const nudge = stepped([0, 0, 0], occludes(MATERIALS[material]) ? side : side ^ 1);
          return corners.map((corner) => vec3((axis) => corner[axis] + nudge[axis] / 32));
        });
        expect(mesh.bounds, `seed ${seed}`).toEqual({
          min: vec3((axis) => Math.floor(Math.min(...reached.map((point) => point[axis]))) + 0),
          max: vec3((axis) => Math.ceil(Math.max(...reached.map((point) => point[axis]))) + 0),
        });
      }
  });

  test('a mesh does not depend on what was meshed before it', () => {
    const scene = randomScene(3, EVERYTHING);
    expect(meshScene({ ...scene, leaves: scene.leaves.toReversed() })).toEqual(
      expect.arrayContaining(meshScene(scene)),
    );
  });
});

test('edges as long as a piece are split at its border and at every corner', () => {
  const scene = sceneOf(
    [[-1, -1, -1], [33, 3, 33], STONE],
    [[31, 2, 5], [32, 3, 31], BRICK],
    [[1, 3, 9], [31, 4, 10], BRICK],
  );
  const triangles = allTriangles(meshScene(scene, { ambientOcclusion: false }));
  expect(openEdges(triangles, () => 0)).toEqual([]);
});

describe('triangle counts', () => {
  test('empty and buried pieces have no mesh', () => {
    const mesher = new Mesher(MATERIALS);
    for (const id of [0, STONE, WATER, NOTHING])
      expect(mesher.mesh({ min: [0, 0, 0], max: [4, 4, 4] }, new Uint16Array(216).fill(id))).toBeUndefined();
  });

  test('a block, a floor of slabs and the inside of a room are each twelve triangles', () => {
    expect(count(sceneOf([[2, 2, 2], [20, 9, 12], STONE]))).toBe(12);
    expect(count(sceneOf([[2, 2, 2], [20, 3, 12], SLAB]))).toBe(12);
    const room = sceneOf([[-1, -1, -1], [33, 9, 33], STONE], [[0, 0, 0], [32, 8, 32], 0]);
    expect(count({ ...room, leaves: [{ min: [0, 0, 0], max: [32, 8, 32] }] })).toBe(12);
  });

  test('the surface of a pond is one quad, with a vertex at each corner of its rim', () => {
    const pond = meshScene(sceneOf([[2, 2, 2], [20, 5, 20], STONE], [[3, 3, 3], [19, 5, 19], WATER]));
    expect(allTriangles(pond).filter(({ material }) => material === WATER).length).toBeLessThanOrEqual(10);
  });

  test('a piece may have more vertices than 16 bits count', () => {
    const scene = sceneOf([[0, 0, 0], [1, 1, 1], FENCE]);
    scene.leaves = [{ min: [0, 0, 0], max: [32, 32, 32] }];
    for (const [x, y, z] of voxelsIn(scene.leaves[0])) if ((x + y + z) % 2 === 0) scene.voxels.set(x, y, z, FENCE);
    const [{ mesh }] = meshScene(scene);
    const vertexCount = mesh.vertices.length / Format.VERTEX_WORDS;
    expect(vertexCount).toBeGreaterThan(0x10000);
    expect(mesh.indices.reduce((highest, index) => Math.max(highest, index))).toBe(vertexCount - 1);
  });
});

test.each([-15_990, -2017, 2015, 15_990])('a voxel at %d keeps its place', (at) => {
  const corners = allTriangles(meshScene(sceneOf([[at, at, at], [at + 1, at + 1, at + 1], STONE]))).flatMap(
    (t) => t.corners,
  );
  expect(new Set(corners.flat())).toEqual(new Set([at, at + 1]));
});

test('a piece that is too long, or comes with the wrong voxels, is refused', () => {
  const mesher = new Mesher(MATERIALS);
  expect(() => mesher.mesh({ min: [0, 0, 0], max: [33, 1, 1] }, new Uint16Array(315))).toThrow('at most 32');
  expect(() => mesher.mesh({ min: [0, 0, 0], max: [1, 1, 1] }, new Uint16Array(1))).toThrow('27 voxels');
  expect(() => mesher.mesh({ min: [0, 0, 0], max: [1, 1, 1] }, new Uint16Array(27), new Uint16Array(1))).toThrow(
    '27 values of light',
  );
});
