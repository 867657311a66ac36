import { type Camera, Matrix4, OrthographicCamera, PerspectiveCamera, Vector3, WebGPUCoordinateSystem } from 'three';
import { expect, test } from 'vitest';
import { partition } from '../../src/leaves/partition.js';
import { CULLING_MODES, Culler, type CullingMode } from '../../src/visibility/culler.js';
import { PvsSweep } from '../../src/visibility/pvs.js';
import { symmetricRows } from '../../src/visibility/rows.js';
import { View } from '../../src/visibility/view.js';
import { VisibleSet } from '../../src/visibility/visible-set.js';
import { type Vec3, boxContains, growBox, vec3 } from '../../src/voxels/box.js';
import type { OpacityGrid } from '../../src/voxels/opacity-grid.js';
import { seededRandom } from '../../src/voxels/random.js';
import { awkwardDirection, awkwardGrid, gridFrom, gridOf, pointIn, voxelsOnRay } from '../support/grids.js';
import { modelFromPlan } from '../support/levels.js';

const ROUNDS = Number(process.env.VOXLEAF_ROUNDS ?? 30);

function sightOf(grid: OpacityGrid, withRows = true) {
  const tree = partition(grid);
  const sweep = new PvsSweep(grid, tree, 'draft');
  const rows = withRows
    ? symmetricRows(
        Array.from({ length: tree.count }, (_, leaf) => sweep.forward(leaf)),
        tree,
      )
    : [];
  const culler = new Culler(grid, tree, (leaf) => rows[leaf]);
  const set = new VisibleSet(tree);
  const cull = (view: View, mode: CullingMode = 'full') => (culler.cull(view, mode, set), set);
  return { tree, cull };
}

function aim<Kind extends Camera>(camera: Kind, eye: Vec3, target: Vec3, roll = 0) {
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.rotateZ(roll).updateMatrixWorld();
  return camera;
}

function viewOf(camera: Camera, distance = Infinity) {
  const view = new View();
  const matrix = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  view.setMatrix(matrix.elements, camera.coordinateSystem === WebGPUCoordinateSystem, false, distance);
  return view;
}

/** The ray of a random pixel, from the near plane on. */
function pixelRay(random: () => number, camera: Camera): [Vec3, Vec3] {
  const [x, y] = [2 * random() - 1, 2 * random() - 1];
  const near = new Vector3(x, y, camera.coordinateSystem === WebGPUCoordinateSystem ? 0 : -1).unproject(camera);
  return [near.toArray(), new Vector3(x, y, 0.9).unproject(camera).sub(near).toArray()];
}

function randomCamera(random: () => number, grid: OpacityGrid, index: number) {
  const outside = index % 4 === 3;
  const point = pointIn(random, growBox(grid.inner, outside ? 40 : 0));
  // Eyes on faces, edges and corners of voxels.
  const eye = vec3((axis) => (index % 3 === 0 && random() < 0.6 ? Math.round(point[axis]) : point[axis]));
  const turn = awkwardDirection(random).map((value) => (index % 5 === 0 ? Math.round(2 * value) : value));
  const target = outside ? pointIn(random, grid.inner) : vec3((axis) => eye[axis] + turn[axis]);
  const half = outside ? 30 * random() : 0.01 + random() ** 3 * 5;
  const camera =
    random() < 0.35
      ? new OrthographicCamera(-half, half, half, -half, 0, 400)
      : new PerspectiveCamera(5 + 150 * random(), 1.5, 0.01, 400);
  if (random() < 0.3) camera.setViewOffset(100, 100, 60 * random(), 60 * random(), 40, 40);
  if (random() < 0.5) camera.coordinateSystem = WebGPUCoordinateSystem;
  camera.updateProjectionMatrix();
  return aim(camera, eye, target, index % 2 ? 6 * random() : 0);
}

test('every voxel on the ray of a pixel is seen, by any camera in any mode', () => {
  let swept = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const random = seededRandom(round);
    const grid = awkwardGrid(random);
    const { tree, cull } = sightOf(grid, round % 3 > 0);
    for (let index = 0; index < 20; index++) {
      const camera = randomCamera(random, grid, index);
      const rays = Array.from({ length: 60 }, () => pixelRay(random, camera));
      const voxels = rays.flatMap((ray) => voxelsOnRay(grid, ...ray));
      const startsInWall = rays.some(([origin]) => grid.isOpaque(...vec3((axis) => Math.floor(origin[axis]))));
      for (const mode of CULLING_MODES) {
        const set = cull(viewOf(camera), mode);
        const missed = voxels.filter(
          ([x, y, z]) => !set.has(tree.leafAt(x, y, z)) || !set.seesBox(x, y, z, x + 1, y + 1, z + 1),
        );
        expect(missed, `round ${round}, camera ${index}, ${mode}`).toEqual([]);
        if (mode !== 'full') continue;
        if (startsInWall) expect(set.insideWall).toBe(true);
        swept += Number(!set.insideWall);
      }
    }
  }
  expect(swept).toBeGreaterThan(8 * ROUNDS);
});

test('a lamp reaches every voxel that a ray within its range does', () => {
  for (let round = 0; round < ROUNDS; round++) {
    const random = seededRandom(round);
    const grid = awkwardGrid(random);
    const lamp = pointIn(random, growBox(grid.inner, 2));
    const view = new View();
    view.setPoint(...lamp, 12);
    const set = sightOf(grid, false).cull(view);
    const lit = Array.from({ length: 300 }, () => voxelsOnRay(grid, lamp, awkwardDirection(random)))
      .flat()
      .filter((voxel) => Math.hypot(...voxel.map((value, axis) => value + 0.5 - lamp[axis])) < 12);
    expect(lit.filter(([x, y, z]) => !set.seesBox(x, y, z, x + 1, y + 1, z + 1))).toEqual([]);
  }
});

test('a sweep that runs out of budget still misses nothing', () => {
  const random = seededRandom(5);
  const grid = gridFrom({ min: [0, 0, 0], max: [160, 90, 160] }, () => random() < 0.01);
  const { tree, cull } = sightOf(grid, false);
  const camera = aim(new PerspectiveCamera(120, 1, 0.01, 400), [1.5, 45.5, 1.5], [80, 45, 80]);
  const set = cull(viewOf(camera));
  const voxels = Array.from({ length: 1500 }, () => voxelsOnRay(grid, ...pixelRay(random, camera))).flat();
  expect(voxels.filter((voxel) => !set.has(tree.leafAt(...voxel)))).toEqual([]);
});

const model = modelFromPlan(
  `
  #############
  #.....#....s#
  #.....#.....#
  #e.........h#
  #...###.....#
  #...#b#.....#
  #..w#.#.....#
  #############`,
  { scale: 3 },
);
const { e: eye, h: hall, s: side, b: closet, w: corner } = model.places;
const sees = (set: VisibleSet, [x, y, z]: Vec3) => set.seesBox(x - 0.5, y - 0.5, z - 0.5, x + 0.5, y + 0.5, z + 0.5);
const looking = (from = eye) => aim(new PerspectiveCamera(70, 1, 0.05, 400), from, hall);

test('each mode hides more: what is aside, then a sealed closet, then the side of the next room', () => {
  const { cull } = sightOf(gridOf(model));
  const seen = CULLING_MODES.map((mode) =>
    [corner, closet, side, hall].map((place) => +sees(cull(viewOf(looking()), mode), place)).join(''),
  );
  expect(seen).toEqual(['1111', '0111', '0011', '0001']);
});

test('the sweep reads live voxels, and stops at the view distance', () => {
  const grid = gridOf(model);
  const { cull, tree } = sightOf(grid);
  expect(cull(viewOf(looking(), 10)).has(tree.leafAt(...hall))).toBe(false);
  const { version } = cull(viewOf(looking()));
  expect(cull(viewOf(looking())).version).toBe(version);
  grid.fill({ min: [18, 1, 9], max: [19, 5, 12] }, true);
  const set = cull(viewOf(looking()));
  expect([set.has(tree.leafAt(...hall)), set.version]).toEqual([false, version + 1]);
});

test('a near plane that cuts a wall is noticed, and one that is only near a wall is not', () => {
  const { cull } = sightOf(gridOf(model));
  expect([1.01, 1.1].map((y) => cull(viewOf(looking([eye[0], y, eye[2]]))).insideWall)).toEqual([true, false]);
});

test('the sun sees the outside of a sealed house and none of its rooms', () => {
  const grid = gridOf(model);
  const { cull, tree } = sightOf(grid);
  const set = cull(viewOf(aim(new OrthographicCamera(-60, 60, 60, -60, 0, 200), [45, 30, 30], [20, 0, 12])));
  expect(set.has(tree.leafAt(20, 6.5, 12))).toBe(true);
  expect(Object.values(model.places).filter((place) => boxContains(grid.inner, ...place) && sees(set, place))).toEqual(
    [],
  );
});

test('a box that touches the swept voxels, give or take rounding, is seen', () => {
  const set = sightOf(gridOf(model)).cull(viewOf(looking()));
  expect(set.seesBox(36 + 1e-12, 1, 9, 37, 5, 12)).toBe(true);
});
