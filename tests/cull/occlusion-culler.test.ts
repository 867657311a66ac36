import { Matrix4, OrthographicCamera, PerspectiveCamera, Plane, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { type CullView, OcclusionCuller, type Visibility } from 'voxleaf/cull';
import { type Box, type Vec3, boxContains, growBox, vec3, voxelBox } from '../../src/voxels/box.js';
import { seededRandom } from '../../src/voxels/random.js';
import { awkwardGrid, between, boxIn, voxelsIn } from '../support/grids.js';
import { type IsOpaque, type TestCamera, aimed, clipAt, pointsOnRay, randomCamera, viewOf } from './rays.js';

const ROUNDS = Number(process.env.VOXLEAF_ROUNDS ?? 40);
const EVERYWHERE: Box = { min: [-Infinity, -Infinity, -Infinity], max: [Infinity, Infinity, Infinity] };

const box = (min: Vec3, max: Vec3): Box => ({ min, max });
const pointBox = (point: Vec3) => box(point, point);
const moved = (point: Vec3, by: Vec3) => vec3((axis) => point[axis] + by[axis]);
const looking = (eye: Vec3, target: Vec3, far = 1000) => aimed(new PerspectiveCamera(70, 1, 0.05, far), eye, target);

function cullerOf(inner: Box, isOpaque: IsOpaque, shift: Vec3 = [0, 0, 0], culler = new OcclusionCuller()) {
  const opaque = Uint8Array.from(voxelsIn(inner), (voxel) => Number(isOpaque(...voxel)));
  culler.setVoxels(box(moved(inner.min, shift), moved(inner.max, shift)), opaque);
  return culler;
}

/** The same camera, as an engine with other conventions would describe it. */
function inConventions(random: () => number, camera: TestCamera, { voxelSize, origin }: OcclusionCuller, shift: Vec3) {
  const [projection, world] = [camera.projection.clone(), camera.world.clone()];
  const isParallel = projection.elements[15] === 1;
  if (random() < 0.5) for (const matrix of [projection, world]) matrix.scale(new Vector3(1, 1, -1));
  projection.scale(new Vector3().setScalar(1 / voxelSize));
  for (const axis of [0, 1, 2])
    world.elements[12 + axis] = origin[axis] + (world.elements[12 + axis] + shift[axis]) * voxelSize;
  const depth = between(random, 0, 3);
  if (depth > 0) projection.premultiply(new Matrix4().makeScale(1, 1, depth === 1 ? 0.5 : -0.5).setPosition(0, 0, 0.5));
  const view: CullView = viewOf({ projection, world });
  if (depth === 1) view.zeroToOne = true;
  if (depth === 2 && (isParallel || random() < 0.5)) view.reversedDepth = true;
  return view;
}

test('every point on the ray of a pixel is seen, by any camera in any conventions, near the origin or far from it', () => {
  const counts = { insideWall: 0, hidden: 0 };
  let visible: Visibility | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    const random = seededRandom(round);
    const grid = awkwardGrid(random);
    const isOpaque: IsOpaque = (x, y, z) => grid.get(x, y, z);
    const shift = vec3(() => (round % 2) * between(random, -30e6, 30e6));
    const placement = round % 3 > 0 ? {} : { voxelSize: 0.1 + random(), origin: vec3(() => 100 * random()) };
    const culler = cullerOf(grid.inner, isOpaque, shift, new OcclusionCuller(placement));
    const inWorld = (point: Vec3) =>
      vec3((axis) => culler.origin[axis] + (point[axis] + shift[axis]) * culler.voxelSize);
    for (let index = 0; index < 25; index++) {
      const camera = randomCamera(random, grid.inner);
      visible = culler.cull(inConventions(random, camera, culler, shift), visible);
      const points = Array.from({ length: 80 }, () => pointsOnRay(random, camera, grid.inner, isOpaque)).flat();
      const missed = points.filter((point) => !visible!.sees(pointBox(inWorld(point))));
      expect(missed.slice(0, 3), `round ${round}, camera ${index}`).toEqual([]);
      counts.insideWall += Number(visible.insideWall);
      counts.hidden += Number(
        !visible.sees(pointBox(inWorld(new Vector3(0, 0, -60).applyMatrix4(camera.world).toArray()))),
      );
    }
  }
  expect(counts.insideWall).toBeGreaterThan(3 * ROUNDS);
  expect(counts.hidden).toBeGreaterThan(8 * ROUNDS);
});

describe('past its budget', () => {
  const cloud = box([0, 0, 0], [200, 100, 200]);
  const isSpeck: IsOpaque = (x, y, z) =>
    boxContains(cloud, x, y, z) &&
    (Math.imul(Math.imul(x * 7919 + y, 104_729) ^ (z * 31_337), 0x9e3779b1) >>> 0) % 300 === 0;
  const culler = cullerOf(cloud, isSpeck);
  const cameras = [
    aimed(new PerspectiveCamera(110, 1, 0.05, 1000), [1.5, 50.5, 100.5], [100, 50, 110]),
    aimed(new OrthographicCamera(-90, 90, 60, -60, 0, 1000), [-20, 60, 90], [100, 50, 110]),
  ];

  test.each(cameras)('a view misses nothing, and a wall at its far end still hides things', (camera) => {
    culler.fillBox(box([210, -600, -600], [211, 700, 800]), true);
    const random = seededRandom(1);
    const visible = culler.cull(viewOf(camera));
    const points = Array.from({ length: 1000 }, () => pointsOnRay(random, camera, cloud, isSpeck)).flat();
    expect(points.filter((point) => point[0] < 210 && !visible.sees(pointBox(point))).slice(0, 3)).toEqual([]);
    expect(visible.sees(box([230, 0, 0], [300, 100, 200]))).toBe(false);
  });
});

describe('in a row of three rooms', () => {
  const rooms = () => {
    const culler = new OcclusionCuller();
    culler.fillBox(box([0, 0, 0], [48, 16, 16]), true);
    for (const x of [0, 16, 32]) culler.fillBox(box([x + 2, 2, 2], [x + 14, 14, 14]), false);
    return culler;
  };
  const seenRooms = (visible: Visibility) =>
    [0, 16, 32].map((x) => +visible.sees(box([x + 4, 4, 4], [x + 12, 12, 12]))).join('');
  const ahead = viewOf(looking([3.5, 8.5, 8.5], [40, 8.5, 8.5]));

  test('a changed voxel counts in the next result, and not in the last one', () => {
    const culler = rooms();
    const before = culler.cull(ahead);
    for (let x = 14; x < 18; x++) culler.setVoxel(x, 8, 8, false);
    expect([seenRooms(culler.cull(ahead)), seenRooms(before)]).toEqual(['110', '100']);
    culler.setVoxel(17, 8, 8, true);
    expect(seenRooms(culler.cull(ahead))).toBe('100');
  });

  test('the face of a wall is seen, and its far side is not', () => {
    const visible = rooms().cull(ahead);
    expect([14, 14.1, 18].map((x) => visible.sees(box([x, 2, 2], [x, 14, 14])))).toEqual([true, false, false]);
  });

  test('a near plane in a wall shows the next room and no more', () => {
    const visible = rooms().cull(viewOf(looking([13.99, 8.5, 8.5], [40, 8.5, 8.5])));
    expect([visible.insideWall, seenRooms(visible)]).toEqual([true, '010']);
  });

  test('a mirror shows the room that it hangs in and no more', () => {
    const camera = clipAt(looking([12, 8, 8], [40, 9, 9]), new Plane(new Vector3(1, 0, 0), -18));
    expect(seenRooms(rooms().cull(viewOf(camera)))).toBe('010');
  });

  test('sight runs into an unset chunk, which is listed until it is set', () => {
    const culler = rooms();
    culler.fillBox(box([14, 8, 8], [16, 9, 9]), false);
    culler.unset(box([16, 0, 0], [32, 16, 16]));
    expect(culler.cull(ahead).unsetChunks(16)).toEqual([[1, 0, 0]]);
    expect(culler.cull(ahead).chunks(16)).toEqual([
      [0, 0, 0],
      [2, 0, 0],
    ]);
    culler.fillBox(box([16, 0, 0], [32, 16, 16]), true);
    expect(culler.cull(ahead).unsetChunks(16)).toEqual([]);
  });

  test('`distance` is in world units', () => {
    const culler = new OcclusionCuller({ voxelSize: 0.5 });
    const visible = culler.cull({ ...ahead, distance: 10 });
    expect([13, 14].map((x) => visible.sees(pointBox([x, 8.5, 8.5])))).toEqual([true, false]);
    expect([26, 28].map((x) => visible.seesVoxels(pointBox([x, 17, 17])))).toEqual([true, false]);
  });
});

test('the lists of chunks are those that pass the test of boxes, nearest first', () => {
  for (let round = 0; round < ROUNDS / 2; round++) {
    const random = seededRandom(round);
    const grid = awkwardGrid(random);
    const { inner } = grid;
    const size = vec3(() => between(random, 3, 20));
    const eye = vec3((axis) => inner.min[axis] - 3 + 9 * random());
    const visible = cullerOf(inner, (x, y, z) => grid.get(x, y, z)).cull({
      ...viewOf(looking(eye, inner.max)),
      distance: 30,
    });
    const boxOf = (chunk: Vec3) =>
      box(
        vec3((axis) => chunk[axis] * size[axis]),
        vec3((axis) => (chunk[axis] + 1) * size[axis]),
      );
    const near = box(
      vec3((axis) => Math.floor((eye[axis] - 40) / size[axis])),
      vec3((axis) => Math.ceil((eye[axis] + 40) / size[axis])),
    );
    const seen = [...voxelsIn(near)].filter((chunk) => visible.seesVoxels(boxOf(chunk)));
    const overlaps = ({ min, max }: Box) =>
      min.every((low, axis) => low < inner.max[axis] && max[axis] > inner.min[axis]);
    const isInside = ({ min, max }: Box) =>
      min.every((low, axis) => low >= inner.min[axis] && max[axis] <= inner.max[axis]);
    const distance = ({ min, max }: Box) =>
      Math.hypot(...eye.map((at, axis) => Math.max(min[axis] - at, 0, at - max[axis])));
    const lists = [
      [visible.chunks(size), seen.filter((chunk) => overlaps(boxOf(chunk)))],
      [visible.unsetChunks(size, { limit: Infinity }), seen.filter((chunk) => !isInside(boxOf(chunk)))],
      [
        visible.unsetChunks(size, { limit: Infinity, within: inner }),
        seen.filter((chunk) => overlaps(boxOf(chunk)) && !isInside(boxOf(chunk))),
      ],
    ];
    for (const [listed, expected] of lists) {
      expect(new Set(listed.map(String))).toEqual(new Set(expected.map(String)));
      expect(listed).toHaveLength(expected.length);
      const distances = listed.map((chunk) => distance(boxOf(chunk)).toFixed(6));
      expect(distances).toEqual(distances.toSorted((a, b) => +a - +b));
    }
  }
});

test('a view with no far plane sees across the world, and its list of unset chunks has an end', () => {
  const culler = new OcclusionCuller();
  for (const x of [-29e6, 29e6]) culler.fillBox(box([x, -16, -16], [x + 1, 16, 16]), true);
  const camera = looking([-29e6 + 5, 0.5, 0.5], [0, 0.5, 0.5]);
  [camera.projection.elements[10], camera.projection.elements[14]] = [-1, -0.1];
  const visible = culler.cull(viewOf(camera));
  expect(visible.chunks(16).filter(([x]) => x > 0)).toHaveLength(4);
  expect(visible.unsetChunks(16)).toHaveLength(256);
});

test('memory follows what is set, and all of it is given back', () => {
  const random = seededRandom(2);
  const culler = new OcclusionCuller();
  const noise = Uint8Array.from({ length: 16 ** 3 }, () => Number(random() < 0.5));
  const chunk = (step: number) => box([16 * step, 0, 5e6], [16 * step + 16, 16, 5e6 + 16]);
  let most = 0;
  for (let step = 0; step < 200; step++) {
    culler.setVoxels(chunk(step), noise);
    culler.unset(chunk(step - 10));
    culler.cull(viewOf(looking([16 * step - 80, 20, 5e6], [16 * step, 8, 5e6 + 8])));
    most = Math.max(most, culler.memoryBytes);
  }
  expect(most).toBeLessThan(100_000);
  for (let fill = 0; fill < 30; fill++) culler.fillBox(boxIn(random, growBox(voxelBox(0, 0, 0), 70)), fill % 2 === 0);
  culler.unset(EVERYWHERE);
  expect(culler.memoryBytes).toBe(0);
});

test('bad input gets an error that names it, and changes nothing', () => {
  const culler = new OcclusionCuller();
  const view = viewOf(looking([0, 0, 0], [1, 0, 0]));
  expect(() => culler.setVoxels(box([0, 0, 0], [2, 2, 2]), new Uint8Array(7))).toThrow('8 voxels, but 7 values');
  expect(() => culler.fillBox(box([0, 0, 0.5], [2, 2, 2]), true)).toThrow('whole numbers');
  expect(() => culler.fillBox(box([3, 0, 0], [2, 2, 2]), true)).toThrow('whole numbers');
  expect(() => culler.setVoxel(4e7, 0, 0, true)).toThrow('of the origin');
  expect(() => culler.fillBox(box([0, 0, 0], [1e6, 1e6, 1]), true)).toThrow('too large');
  expect(() => culler.cull({ ...view, projection: new Matrix4() as never })).toThrow('projection matrix');
  expect(() => culler.cull({ ...view, world: new Float64Array(16) })).toThrow('inverse');
  expect(() => new OcclusionCuller({ voxelSize: 0 }).cull(view)).toThrow('voxelSize');
  expect(() => culler.cull(view).chunks(0)).toThrow('chunk size');
  expect(() => culler.cull(view).sees({ min: new Vector3(), max: new Vector3() } as never)).toThrow('three numbers');
  expect(culler.memoryBytes).toBe(0);
});
