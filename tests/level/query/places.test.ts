import { Box3, Vector3 } from 'three';
import { beforeAll, expect, test } from 'vitest';
import type { Box, Vec3 } from '../../../src/level/index.js';
import { LAMP, bakeModel } from '../../support/levels.js';
import { BREACH, DOORWAY, ROOMS, eventually, house, open } from '../fixtures.js';

const { places } = house();
const vector = (point: Vec3) => new Vector3(...point);
const box3 = ({ min, max }: Box) => new Box3(vector(min), vector(max));

let pack: Uint8Array;
beforeAll(async () => {
  pack = await bakeModel(house(), { leaves: ROOMS, doors: [{ name: 'door', color: 0, ...DOORWAY }] });
});

test('every query and edit gives the same result for a Vector3 or Box3 as for arrays', async () => {
  const results = async (point: (at: Vec3) => Vec3 | Vector3, box: (of: Box) => Box | Box3) => {
    const level = await open(pack);
    const [hall, cellar, east] = [point(places.h), point(places.c), point([1, 0, 0])];
    await Promise.all([level.load(box(level.bounds)), level.hold(box(BREACH)).ready, level.prepareEdits(hall)]);
    return [
      [level.leafAt(cellar), await level.voxelAt(point(BREACH.min)), level.peekVoxel(point(BREACH.min))],
      [level.lightAt(point(places.k)), level.isLoaded(hall), await level.leavesWithin(hall, 30)],
      [
        await level.maySee(hall, cellar),
        await level.maySee(box(DOORWAY), hall),
        await level.maySee(cellar, box(BREACH)),
      ],
      [(await level.pvsAt(hall)).maySee(box(DOORWAY)), await level.lineOfSight(hall, cellar)],
      [await level.raycast(hall, east), level.peekRaycast(hall, east), level.peekLineOfSight(hall, cellar)],
      [level.colliderBoxes(box(BREACH)), level.readVoxels(box(BREACH)), level.readLight(box(DOORWAY))],
      [level.chunkKeysNear(box(BREACH)), await level.readBlocks(box(BREACH)), level.doorsIn(box(DOORWAY))],
      [await level.setVoxel(hall, LAMP), await level.fillBox(box(BREACH), 0), await level.fillSphere(cellar, 1, LAMP)],
      [level.isEdited(box(BREACH))],
    ];
  };
  const expected = await results(
    (at) => at,
    (of) => of,
  );
  expect(expected.flat()).not.toContain(undefined);
  expect(await results(vector, box3)).toEqual(expected);
});

test('a vector may be reused while a query waits for its chunks', async () => {
  const level = await open(pack);
  const [from, to] = [vector(places.h), vector(places.c)];
  const answers = Promise.all([level.lineOfSight(from, to), level.maySee(from, to)]);
  to.copy(from);
  expect(await answers).toEqual([false, false]);
});

test('a line of sight that is asked at once is unknown until its voxels have loaded, and follows doors', async () => {
  const level = await open(pack);
  const look = () => level.peekLineOfSight([35, 3, 7], [10, 3, 7]);
  expect(look()).toBe(false);
  level.setDoor('door', true);
  expect(look()).toBeUndefined();
  await eventually(look).toBe(true);
  expect(level.peekLineOfSight(places.h, places.c)).not.toBe(true);
});
