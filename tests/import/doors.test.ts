import { expect, test } from 'vitest';
import { type BakeSource, applyResourcePacks, bake } from '../../src/bake/index.js';
import type { Door } from '../../src/pack/content.js';
import { open } from '../level/fixtures.js';
import { CLEAR, RED, build, packOf, plain, png } from './resource-pack.js';

/** A wall along x, with a cell of floor to each side. Each entry is a door's name and state, or empty for stone. */
function wall(...doors: string[]) {
  const row = (cell: string) => doors.map(() => cell);
  const storey = (half: string) => [
    ...row('air'),
    ...doors.map((door) => (door ? door.replace('[', `_door[half=${half},`) : 'stone')),
    ...row('air'),
  ];
  return build(
    [...row('stone'), ...row('stone'), ...row('stone'), ...storey('lower'), ...storey('upper')],
    [doors.length, 3, 3],
  );
}

const baked = async (source: BakeSource) => open(await bake(source, { threads: 1 }));

const [LEFT, RIGHT] = ['left', 'right'].map((hinge) => `oak[facing=north,hinge=${hinge},open=false]`);

test('doors are closed as they were built, hide what is behind them, and open in pairs', async () => {
  const source = await wall('', LEFT, RIGHT, LEFT, '', 'iron[facing=south,hinge=left,open=true]', '');
  const level = await baked(source);
  expect(level.doorsIn().map(({ name, edge, angle }) => [name, edge, angle, level.isDoorOpen(name)])).toEqual([
    ['oak door at 1, 1, 1', '-x', 90, false],
    ['oak door at 1, 1, 1', '+x', -90, false],
    ['oak door at 3, 1, 1', '-x', 90, false],
    ['iron door at 5, 1, 1', '+x', 90, true],
  ]);
  const seesThrough = () => Promise.all([1, 2, 3, 5].map((x) => level.lineOfSight([x + 0.5, 2, 0], [x + 0.5, 2, 3])));
  expect(await seesThrough()).toEqual([false, false, false, true]);
  level.setDoor('oak door at 1, 1, 1', true);
  expect(await seesThrough()).toEqual([true, true, false, true]);
  expect([await level.voxelAt(1, 1, 1), source.voxels.get(1, 1, 1) > 0]).toEqual([0, true]);
});

test('a door that was placed sideways blocks its doorway while the game calls it open', async () => {
  const level = await baked(
    await wall('', 'oak[facing=east,hinge=left,open=true]', '', 'oak[facing=east,hinge=left,open=false]', ''),
  );
  expect(level.doorsIn().map(({ name, edge }) => [edge, level.isDoorOpen(name)])).toEqual([
    ['-x', false],
    ['-x', true],
  ]);
});

test("an author's own door in the doorway is the only one there", async () => {
  const own: Door = { name: 'front', min: [1, 1, 1], max: [2, 3, 2], color: 0 };
  const level = await baked({ ...(await wall('', LEFT, '')), design: { doors: [own] } });
  expect(level.doorsIn()).toEqual([own]);
});

test('a file of nothing but doors opens, with the doors as its voxels', async () => {
  const halves = ['lower', 'upper'].map((half) => LEFT.replace('[', `_door[half=${half},`));
  const level = await baked(await build(halves, [1, 2, 1]));
  expect([level.doorsIn(), level.bounds]).toEqual([[], { min: [0, 0, 0], max: [1, 2, 1] }]);
});

test('a resource pack gives a door its model, and one with a window hides nothing', async () => {
  const pack = packOf({
    'textures/block/oak_door_top.png': png(RED, CLEAR, RED, RED),
    'textures/block/oak_door_bottom.png': plain(RED),
    'textures/block/iron_door_top.png': plain(RED),
    'textures/block/iron_door_bottom.png': plain(RED),
  });
  const level = await baked(
    await applyResourcePacks(await wall('', LEFT, '', LEFT.replace('oak', 'iron'), ''), [pack]),
  );
  expect(level.doorsIn().map(({ model, occludes }) => [level.hasAttachment(model!), occludes])).toEqual([
    [true, false],
    [true, true],
  ]);
});

test('a snapshot carries the doors that start open, whether they have been shut or not', async () => {
  const source = await wall('', LEFT.replace('false', 'true'), '', LEFT.replace('false', 'true'), '');
  const [host, guest] = [await baked(source), await baked(source)];
  const [first, second] = host.doorsIn().map(({ name }) => name);
  host.setDoor(first, false);
  guest.setDoor(second, false);
  await guest.applyDelta(await host.snapshot());
  expect([first, second].map((name) => guest.isDoorOpen(name))).toEqual([false, true]);
});
