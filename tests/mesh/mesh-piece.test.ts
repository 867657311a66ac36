import { describe, expect, test } from 'vitest';
import { bakeLight } from '../../src/light/bake-light.js';
import { faceColor } from '../../src/mesh/looks.js';
import { Mesher } from '../../src/mesh/mesh-piece.js';
import { Cluster, quadCount } from '../../src/mesh/piece-mesh.js';
import { coordinate } from '../../src/mesh/points.js';
import { AXES, type Vec3, boxContains, growBox, unionBox, vec3 } from '../../src/voxels/box.js';
import { ChunkStore } from '../../src/voxels/chunk-store.js';
import { createMaterial, occludes } from '../../src/voxels/materials.js';
import { BRICK, FENCE, GLASS, LEAVES, MATERIALS, NOTHING, PANE, SLAB, STAIRS, STONE, WATER } from './scenes.js';
import { type Scene, type TestQuad, meshScene, quadsOf, randomScene, sceneOf, voxelsIn } from './scenes.js';

const EVERYTHING = [STONE, STONE, BRICK, GLASS, WATER, LEAVES, SLAB, STAIRS, FENCE, PANE, NOTHING];
const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);
const stepped = (point: Vec3, side: number) =>
  vec3((axis) => point[axis] + (axis === side >> 1 ? 2 * (side & 1) - 1 : 0));
const allQuads = (scene: Scene) => meshScene(scene).flatMap((mesh) => quadsOf(mesh));
const WITH_LAMP = MATERIALS.with(BRICK, createMaterial('lamp', 0xff8030, { emissive: 14 }));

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

/** The cubes, `scale` to a voxel, that lie right behind a quad. */
function cubesBehind({ min, max, side }: TestQuad, scale: number): Vec3[] {
  const box = { min: vec3((axis) => scale * min[axis]), max: vec3((axis) => scale * max[axis]) };
  if (side & 1) box.min[side >> 1]--;
  else box.max[side >> 1]++;
  return [...voxelsIn(box)];
}

/** The same as `expectedSurface`, from quads. */
const coveredSurface = (quads: TestQuad[]): string[] =>
  quads
    .flatMap((quad) =>
      cubesBehind(quad, 4).map(
        (cube) => `${cube.join()} ${quad.side} ${quad.materialAt(vec3((axis) => cube[axis] / 4))}`,
      ),
    )
    .sort();

describe('random scenes in random pieces', () => {
  test('every exposed face is covered exactly once, in its own material, and nothing else', () => {
    for (const seed of seeds(25)) {
      const scene = randomScene(seed, EVERYTHING, 5);
      expect(coveredSurface(allQuads(scene)), `seed ${seed}`).toEqual(expectedSurface(scene));
    }
  });

  test('translucent quads come last, and every face is owned by an open voxel of its piece', () => {
    for (const seed of seeds(20)) {
      const scene = randomScene(seed, EVERYTHING);
      for (const mesh of meshScene(scene)) {
        const misplaced = quadsOf(mesh).filter((quad, index) =>
          cubesBehind(quad, 4).some((cube) => {
            const behind = vec3((axis) => cube[axis] >> 2);
            const material = MATERIALS[scene.voxels.get(...behind)];
            const owner = occludes(material) ? stepped(behind, quad.side) : behind;
            return !boxContains(mesh.box, ...owner) || (material.kind === 'translucent') !== index >= mesh.opaqueCount;
          }),
        );
        expect(misplaced, `seed ${seed}`).toEqual([]);
      }
    }
  });

  test('the boxes of a mesh and of its clusters are the smallest around their quads', () => {
    for (const seed of seeds(20))
      for (const mesh of meshScene(randomScene(seed, EVERYTHING, 30))) {
        const boxes = quadsOf(mesh).map(({ min, max }) => ({ min, max }));
        const { min, max } = boxes.reduce(unionBox);
        expect(mesh.bounds).toEqual({ min: min.map(Math.floor), max: max.map((edge) => Math.ceil(edge) + 0) });
        let start = 0;
        for (let at = 0; at < mesh.clusters.length; at += Cluster.WORDS) {
          const [low, high, end] = mesh.clusters.subarray(at);
          const place = (point: number) => vec3((axis) => mesh.box.min[axis] - 1 + coordinate(point, axis) / 16);
          expect({ min: place(low), max: place(high) }).toEqual(boxes.slice(start, end).reduce(unionBox));
          start = end;
        }
        expect(start).toBe(mesh.opaqueCount);
      }
  });

  test.each([true, false])('every face has its colour, light and occlusion (smooth: %s)', (smoothLight) => {
    for (const seed of seeds(12)) {
      const scene = randomScene(seed, [STONE, STONE, STONE, BRICK], 9);
      const light = (scene.light = bakeLight(scene.voxels, WITH_LAMP));
      const open = (voxel: Vec3) => scene.voxels.get(...voxel) === 0;
      const wrong = [];
      for (const quad of meshScene(scene, { smoothLight }, WITH_LAMP).flatMap((mesh) => quadsOf(mesh, WITH_LAMP))) {
        const [u, v] = AXES.filter((axis) => axis !== quad.side >> 1);
        for (const cube of cubesBehind(quad, 1))
          if (quad.colorAt(cube) !== faceColor(WITH_LAMP[scene.voxels.get(...cube)].color)) wrong.push({ cube });
        for (const front of cubesBehind(quad, 1).map((voxel) => stepped(voxel, quad.side)))
          for (let corner = 0; corner < 4; corner++) {
            const [i, j] = [2 * (corner & 1) - 1, (corner & 2) - 1];
            const at = (du: number, dv: number) => vec3((a) => front[a] + (a === u ? du : a === v ? dv : 0));
            const beside = [at(i, 0), at(0, j)].filter(open);
            const around = [front, ...beside, ...(beside.length > 0 ? [at(i, j)].filter(open) : [])];
            const lit = smoothLight ? around : [front];
            const mean = (shift: number) =>
              Math.round((3 * lit.reduce((sum, voxel) => sum + ((light.get(...voxel) >> shift) & 15), 0)) / lit.length);
            const [expected, actual] = [[...[12, 8, 4, 0].map(mean), 4 - around.length], quad.cornerAt(front, corner)];
            if (String(actual) !== String(expected)) wrong.push({ front, corner, actual, expected });
          }
      }
      expect(wrong, `seed ${seed}`).toEqual([]);
    }
  });

  test('light changes no quad, and shading a mesh again gives the faces of a new one', () => {
    const mesher = new Mesher(WITH_LAMP);
    for (const seed of seeds(10)) {
      const scene = randomScene(seed, EVERYTHING);
      const light = bakeLight(scene.voxels, WITH_LAMP);
      const reshaded = meshScene(scene, {}, WITH_LAMP).map((mesh) => {
        const around = growBox(mesh.box, 1);
        return { ...mesh, faces: mesher.shade(mesh, scene.voxels.read(around), light.read(around)) };
      });
      expect(reshaded, `seed ${seed}`).toEqual(meshScene({ ...scene, light }, {}, WITH_LAMP));
    }
  });

  test('a mesh does not depend on what was meshed before it', () => {
    const scene = randomScene(3, EVERYTHING);
    expect(meshScene({ ...scene, leaves: scene.leaves.toReversed() })).toEqual(
      expect.arrayContaining(meshScene(scene)),
    );
  });
});

test('where light has yet to spread, a face still blends to the corners that it shares', () => {
  const scene = sceneOf([[1, 1, 1], [9, 2, 9], STONE]);
  scene.light = new ChunkStore();
  scene.light.set(4, 2, 4, 0x0c00);
  const top = allQuads(scene).find(({ side }) => side === 3)!;
  const reds = (x: number) => [0, 1, 2, 3].map((corner) => top.cornerAt([x, 2, 4], corner)[1]);
  expect([reds(4), reds(5)]).toEqual([
    [9, 9, 9, 9],
    [9, 0, 9, 0],
  ]);
});

describe('quad counts', () => {
  test('empty and buried pieces have no mesh', () => {
    const mesher = new Mesher(MATERIALS);
    for (const id of [0, STONE, WATER, NOTHING])
      expect(mesher.mesh({ min: [0, 0, 0], max: [4, 4, 4] }, new Uint16Array(216).fill(id))).toBeUndefined();
  });

  test('a block of two colours, a floor of slabs and the inside of a room are each six quads', () => {
    expect(allQuads(sceneOf([[2, 2, 2], [20, 9, 12], STONE], [[2, 4, 2], [7, 9, 5], BRICK]))).toHaveLength(6);
    expect(allQuads(sceneOf([[2, 2, 2], [20, 3, 12], SLAB]))).toHaveLength(6);
    const room = sceneOf([[-1, -1, -1], [33, 9, 33], STONE], [[0, 0, 0], [32, 8, 32], 0]);
    expect(allQuads({ ...room, leaves: [{ min: [0, 0, 0], max: [32, 8, 32] }] })).toHaveLength(6);
  });

  test('the surface of a pond is one quad', () => {
    const [pond] = meshScene(sceneOf([[2, 2, 2], [20, 5, 20], STONE], [[3, 3, 3], [19, 5, 19], WATER]));
    expect(quadCount(pond) - pond.opaqueCount).toBe(1);
  });
});

test.each([-15_990, -2017, 2015, 15_990])('a voxel at %d keeps its place', (at) => {
  const quads = allQuads(sceneOf([[at, at, at], [at + 1, at + 1, at + 1], STONE]));
  expect(new Set(quads.flatMap(({ min, max }) => [...min, ...max]))).toEqual(new Set([at, at + 1]));
});

test('a piece that is too long, or comes with the wrong voxels, is refused', () => {
  const mesher = new Mesher(MATERIALS);
  expect(() => mesher.mesh({ min: [0, 0, 0], max: [33, 1, 1] }, new Uint16Array(315))).toThrow('at most 32');
  expect(() => mesher.mesh({ min: [0, 0, 0], max: [1, 1, 1] }, new Uint16Array(1))).toThrow('27 voxels');
  expect(() => mesher.mesh({ min: [0, 0, 0], max: [1, 1, 1] }, new Uint16Array(27), new Uint16Array(1))).toThrow(
    '27 values of light',
  );
});
