import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Doors } from '../../src/level/doors.js';
import { type Box, type Vec3, boxesOverlap, openLevel, vec3 } from '../../src/level/index.js';
import { bakeModel, modelFromPlan } from '../support/levels.js';

const corridor = modelFromPlan(`${'#'.repeat(22)}\n#a${'.'.repeat(18)}b#\n${'#'.repeat(22)}`, { height: 2 });
const { a, b } = corridor.places;
const across = (x: number): Box => ({ min: [x, 1, 1], max: [x + 1, 3, 2] });

test('the index finds the doors that a search of all of them finds', () => {
  const triple = (number: fc.Arbitrary<number>) => fc.tuple(number, number, number);
  const boxes = (corner: fc.Arbitrary<number>, edge: fc.Arbitrary<number>) =>
    fc.tuple(triple(corner), triple(edge)).map(([min, size]) => ({ min, max: vec3((at) => min[at] + size[at]) }));
  const doorBox = boxes(fc.integer({ min: -90, max: 90 }), fc.integer({ min: 1, max: 40 }));
  const change = fc.tuple(fc.nat(30), fc.option(doorBox));
  const query = boxes(fc.double({ min: -90, max: 90, noNaN: true }), fc.constantFrom(0.5, 20, 70, Infinity));
  fc.assert(
    fc.property(fc.array(change, { minLength: 40 }), query, (changes, box) => {
      const [doors, expected] = [new Doors([]), new Map<string, Box>()];
      for (const [id, doorBox] of changes) {
        const name = `door ${id}`;
        doors.replace(name, doorBox ? [{ name, color: 0, ...doorBox }] : []);
        if (doorBox) expected.set(name, doorBox);
        else expected.delete(name);
      }
      const overlapping = [...expected].filter(([, door]) => boxesOverlap(door, box)).map(([name]) => name);
      expect(
        doors
          .in(box)
          .map(({ name }) => name)
          .sort(),
      ).toEqual(overlapping.sort());
    }),
    { seed: 1 },
  );
});

test('a door is added, moved, opened and removed through its handle', async () => {
  const level = await openLevel(await bakeModel(corridor));
  const changes: number[][] = [];
  level.on('doorchange', ({ before, after }) => changes.push([before.length, after.length]));
  const hit = async () => (await level.raycast(a, [1, 0, 0]))!.voxel[0];
  const door = level.addDoor({ name: 'gate', ...across(6) });
  expect([await hit(), await level.lineOfSight(a, b)]).toEqual([6, false]);
  door.set(across(12));
  expect(await hit()).toBe(12);
  door.open = true;
  door.set(across(9));
  expect([await hit(), level.door('gate').open]).toEqual([21, true]);
  door.open = false;
  door.remove();
  expect([await hit(), level.doorsIn(), [...level.collision.closedDoors()]]).toEqual([21, [], []]);
  expect(changes).toEqual([
    [0, 1],
    [1, 1],
    [1, 1],
    [1, 0],
  ]);
  await level.dispose();
});

test('a door that can be seen through stops rays and bodies, but not sight', async () => {
  const level = await openLevel(await bakeModel(corridor));
  level.addDoor({ name: 'bars', occludes: false, ...across(6) });
  expect(await level.lineOfSight(a, b)).toBe(true);
  expect((await level.raycast(a, [1, 0, 0]))!.door).toBe('bars');
  expect([...level.collision.closedDoors()]).toHaveLength(1);
  await level.dispose();
});

test('a bad door is refused, and changes nothing', async () => {
  const level = await openLevel(await bakeModel(corridor));
  const door = level.addDoor({ name: 'gate', ...across(6) });
  expect(() => level.addDoor({ name: 'gate', ...across(8) })).toThrow('already has a door named "gate"');
  expect(() => door.set({ min: [6.5, 1, 1] as Vec3 })).toThrow('needs whole numbers');
  expect(() => door.set({ motion: 'spin' as 'swing' })).toThrow('"swing" or "slide"');
  expect(() => level.door('gat')).toThrow('no door named "gat"');
  expect(level.doorsIn()).toMatchObject([across(6)]);
  await level.dispose();
});
