import { beforeAll, describe, expect, test } from 'vitest';
import { modelFromFunction } from '../../../src/bake/index.js';
import { AXES, type Box, type Vec3, boxContains, boxVolume, vec3, voxelBox } from '../../../src/level/index.js';
import { forEachSolid } from '../../../src/voxels/collision.js';
import { seededRandom } from '../../../src/voxels/random.js';
import { bakeModel, modelFromPlan } from '../../support/levels.js';
import { CELLAR, DOORWAY, HALL, KITCHEN, ROOMS, house, open } from '../fixtures.js';

describe('in a cloud of cubes, slabs, glass and plants', () => {
  const random = seededRandom(7);
  const model = modelFromFunction(() => (random() < 0.06 ? 1 + Math.floor(random() * 4) : 0), {
    size: [40, 12, 12],
    origin: [-20, -6, -6],
    palette: [
      0x888888,
      {
        color: 0,
        shape: [
          [0, 0, 0, 16, 8, 16],
          [4, 8, 4, 8, 16, 12],
        ],
      },
      { color: 0, kind: 'translucent' },
      { color: 0, kind: 'cutout', solid: false },
    ],
  });
  const point = (): Vec3 => [60 * random() - 30, 20 * random() - 10, 20 * random() - 10];
  let pack: Uint8Array;
  beforeAll(async () => void (pack = await bakeModel(model, {}, { quality: 'draft' })));

  /** Where along a segment, 0 to 1, it first meets one of the boxes. */
  function firstMeeting(from: Vec3, to: Vec3, boxes: Box[]) {
    const meetings = boxes.map(({ min, max }) => {
      const spans = AXES.map((axis) =>
        [min, max].map((corner) => (corner[axis] - from[axis]) / (to[axis] - from[axis])),
      );
      const enter = Math.max(0, ...spans.map((span) => Math.min(...span)));
      return enter < Math.min(1, ...spans.map((span) => Math.max(...span))) ? enter : Infinity;
    });
    return Math.min(...meetings);
  }

  function solidBoxes(wanted: (id: number) => boolean, region = model.voxels.measure().bounds) {
    const boxes: Box[] = [];
    const peekVoxel = (x: number, y: number, z: number) => [model.voxels.get(x, y, z)].find(wanted) ?? 0;
    forEachSolid({ materials: model.materials, peekVoxel, closedDoors: () => [] }, region, (box) => boxes.push(box));
    return boxes;
  }

  test('a ray hits what testing every box hits', async () => {
    const level = await open(pack);
    const boxes = solidBoxes(() => true);
    let hits = 0;
    for (let i = 0; i < 300; i++) {
      const [from, to] = [point(), point()];
      const direction = vec3((axis) => to[axis] - from[axis]);
      const maxDistance = Math.hypot(...direction);
      const hit = await level.raycast(from, direction, { maxDistance, stopsAt: ({ solid }) => solid });
      expect(hit?.distance ?? Infinity).toBeCloseTo(firstMeeting(from, to, boxes) * maxDistance, 6);
      if (!hit || hit.distance === 0) continue;
      hits++;
      expect(hit.material).toBe(model.voxels.get(...hit.voxel));
      const beside = (by: number) => vec3((axis) => hit.point[axis] + by * hit.normal[axis]);
      expect([-1e-6, 1e-6].map((by) => boxes.some((box) => boxContains(box, ...beside(by))))).toEqual([true, false]);
    }
    expect(hits).toBeGreaterThan(50);
  });

  test('a line of sight is cut by opaque cubes and shapes alone, and the PVS allows every clear one', async () => {
    const level = await open(pack);
    const boxes = solidBoxes((id) => id <= 2);
    for (let i = 0; i < 300; i++) {
      const [from, to] = [point(), point()];
      const isClear = firstMeeting(from, to, boxes) === Infinity;
      expect(await level.lineOfSight(from, to)).toBe(isClear);
      if (isClear) expect(await level.maySee(from, to)).toBe(true);
    }
  });

  test('collider boxes fill exactly what is solid', async () => {
    const level = await open(pack);
    await level.load(level.bounds);
    const region: Box = { min: [-9, -4, -6], max: [11, 5, 3] };
    const [boxes, expected] = [level.colliderBoxes(region), solidBoxes(() => true, region)];
    const volume = (list: Box[]) => list.reduce((sum, box) => sum + boxVolume(box), 0);
    expect(volume(boxes)).toBe(volume(expected));
    for (const { min } of expected) expect(boxes.filter((box) => boxContains(box, ...min))).toHaveLength(1);
  });
});

describe('in the house', () => {
  const model = house();
  const { k, h, c } = model.places;
  let pack: Uint8Array;
  beforeAll(async () => {
    pack = await bakeModel(model, { leaves: ROOMS, doors: [{ name: 'hatch', color: 0, ...DOORWAY }] });
  });

  test('a ray stops at a closed door, and comes from afar to the outer wall', async () => {
    const level = await open(pack);
    expect(level.peekRaycast(h, [1, 0, 0])).toBeUndefined();
    expect(await level.raycast(k, [2, 0, 0])).toMatchObject({ door: 'hatch', distance: 9, normal: [-1, 0, 0] });
    expect(await level.raycast(k, [1, 0, 0], { doors: false })).toMatchObject({ voxel: [40, 2, 7], distance: 29 });
    expect(await level.raycast([1e6, 3, 3], [-1, 0, 0])).toMatchObject({ point: [84, 3, 3], normal: [1, 0, 0] });
    expect(await level.raycast([0, 9, 0], [1, 0, 0])).toBeUndefined();
    await expect(level.raycast(k, [0, 0, 0])).rejects.toMatchObject({ code: 'input' });
  });

  test('points on surfaces see each other, and a box is seen if any part may be', async () => {
    const level = await open(pack);
    expect(await level.lineOfSight([2, 3, 5], [9, 1, 9])).toBe(true);
    expect(await level.lineOfSight([20, 3, 3], [2, 3, 3])).toBe(true);
    expect(await level.maySee(k, c)).toBe(false);
    expect(await level.maySee(k, { min: h, max: [c[0], 4, 9] })).toBe(true);
  });

  test('a room is a few collider boxes, its walls among them', async () => {
    const boxes = await (await open(pack)).leafColliders(CELLAR);
    expect(boxes.length).toBeLessThanOrEqual(8);
    for (const x of [40, 41, 62, 63]) expect(boxes.some((box) => boxContains(box, x, 3, 7))).toBe(true);
  });

  test('a walk goes through open doors only', async () => {
    const level = await open(pack);
    expect(await level.leavesWithin(k, Infinity)).toEqual([{ leaf: KITCHEN, distance: 0 }]);
    level.setDoor('hatch', true);
    expect(await level.leavesWithin(k, 9)).toHaveLength(1);
    expect((await level.leavesWithin(k, Infinity)).at(-1)).toEqual({ leaf: HALL, distance: 10 });
  });

  test('a walk takes a step but not a ledge, and needs headroom; flight takes both', async () => {
    const level = await open(pack);
    level.setDoor('hatch', true);
    const reachesHall = async (options: object) =>
      (await level.leavesWithin(k, 50, { height: 2, ...options })).some(({ leaf }) => leaf === HALL);
    await level.fillBox({ min: DOORWAY.min, max: [22, 2, 8] }, 'wall');
    expect([await reachesHall({}), await reachesHall({ height: 5.5 })]).toEqual([true, false]);
    await level.fillBox({ min: DOORWAY.min, max: [22, 3, 8] }, 'wall');
    expect([await reachesHall({}), await reachesHall({ fly: true })]).toEqual([false, true]);
  });
});

test('walking distance goes round a wall, and not through glass', async () => {
  const model = modelFromPlan(`
    #######
    # a=b #
    #  #  #
    #  #  #
    #  #  #
    #     #
    #######`);
  const leaves = [{ name: 'b', ...voxelBox(4, 2, 1) }];
  const level = await open(await bakeModel(model, { leaves }));
  const reached = await level.leavesWithin(model.places.a, 30, { fly: true });
  expect(reached.find(({ leaf }) => leaf === 0)!.distance).toBe(10);
});
