import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTask } from 'node:timers/promises';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { joinGame } from '../../../docs/examples/pvs-client.mjs';
import { modelFromFunction } from '../../../src/bake/index.js';
import { type Box, type Delta, type Entity, type Level, type Vec3, seededRandom } from '../../../src/level/index.js';
import { checksum } from '../../../src/pack/block.js';
import { LAMP, WALL, bakeModel } from '../../support/levels.js';
import { staticHost } from '../../support/static-host.js';
import { BREACH, CELLAR, DOORWAY, HALL, ROOMS } from '../fixtures.js';
import { eventually, house, memoryStore, open, temporaryFolder } from '../fixtures.js';

/** It holds the house and all that these tests build around it. */
const REGION: Box = { min: [-4, -4, -4], max: [88, 12, 20] };

const model = house();
let pack: Uint8Array;

beforeAll(async () => {
  const crate = (name: string, position: Vec3): Entity => ({ name, type: '', position, size: [1, 1, 1], data: {} });
  const entities = [crate('soup', model.places.k), crate('gold', model.places.v)];
  pack = await bakeModel(model, { leaves: ROOMS, doors: [{ name: 'hatch', color: 0, ...DOORWAY }], entities });
});

const overTheWire = (delta: Delta): Delta => JSON.parse(JSON.stringify(delta));

function deltasOf(level: Level) {
  const deltas: Delta[] = [];
  level.on('delta', (delta) => deltas.push(overTheWire(delta)));
  return deltas;
}

async function stateOf(level: Level) {
  await level.load(REGION);
  const doors = level.doorsIn().map((door) => [door.name, { ...door, open: level.isDoorOpen(door.name) }]);
  return { voxels: checksum(new Uint8Array(level.readVoxels(REGION).buffer)), doors: Object.fromEntries(doors) };
}

/** Makes random changes of every kind, and awaits only some of them. */
async function play(level: Level, random: () => number, count: number) {
  const below = (limit: number) => Math.floor(random() * limit);
  let undo = new Int32Array() as Int32Array;
  const changes: ((at: Vec3, box: Box, name: string) => unknown)[] = [
    (at) => level.setVoxel(at, below(5)),
    (_, box) => level.fillBox(box, below(5)),
    async (at) => (undo = await level.fillSphere(at, 2.5, 0)),
    () => level.setVoxels(undo),
    () => random() < 0.3 && level.revertEdits(),
    (_, box, name) => {
      if (!level.doorsIn().some((door) => door.name === name)) level.addDoor({ name, ...box, open: random() < 0.5 });
      else if (random() < 0.6) level.door(name).open = !level.isDoorOpen(name);
      else if (random() < 0.7) level.door(name).set({ ...box, motion: 'slide' });
      else level.door(name).remove();
    },
  ];
  for (let step = 0; step < count; step++) {
    const [x, y, z] = [26 + below(18), below(8), below(12)];
    const box: Box = { min: [x, y, z], max: [x + 1 + below(4), y + 2, z + 3] };
    const done = changes[Math.min(below(8), 5)]([x, y, z], box, ['hatch', 'gate', 'lid'][below(3)]);
    if (random() < 0.3) await (random() < 0.5 ? done : nextTask());
  }
  await level.save();
}

test.each([1, 2, 3, 4])('a follower, its own follower and a late joiner end as the source: seed %i', async (seed) => {
  const random = seededRandom(seed);
  const edits = memoryStore();
  const [server, early, second, late] = await Promise.all([open(pack), open(pack), open(pack), open(pack, { edits })]);
  const baked = await stateOf(server);
  const applied: Promise<void>[] = [];
  const follow = (from: Level, to: Level) =>
    from.on('delta', (delta) => applied.push(to.applyDelta(overTheWire(delta))));
  follow(server, early);
  follow(early, second);
  await Promise.all([play(late, seededRandom(100 + seed), 20), play(server, random, 25)]);

  const playing = play(server, random, 25);
  applied.push(late.applyDelta(overTheWire(await server.snapshot())));
  follow(server, late);
  await playing;
  await server.setVoxel(30, 9, 3, LAMP);
  for (const level of [early, second, late]) await level.save();
  await Promise.all(applied);

  const expected = await stateOf(server);
  expect(expected.voxels).not.toBe(baked.voxels);
  for (const level of [early, second, late]) expect(await stateOf(level)).toEqual(expected);
  expect((await stateOf(await open(pack, { edits }))).voxels).toBe(expected.voxels);
});

test('deltas are small and numbered, even if a listener makes one, and a follower widens its own PVS', async () => {
  const [server, client] = [await open(pack), await open(pack)];
  server.on('delta', () => server.setDoor('hatch', true));
  const deltas = deltasOf(server);
  await server.fillSphere([41, 3, 7], 3, 0);
  await server.fillSphere([41, 3, 7], 3, 0);
  await server.setVoxel(5, 3, 5, WALL);
  expect(deltas.map(({ sequence }) => sequence)).toEqual([1, 2, 3]);
  expect(deltas[1].doors).toEqual([{ name: 'hatch', open: true }]);
  for (const delta of [...deltas, await server.snapshot()]) expect(JSON.stringify(delta).length).toBeLessThan(300);

  expect(await client.visibleFrom(HALL)).not.toContain(CELLAR);
  await client.applyDelta(deltas[0]);
  expect(await client.visibleFrom(HALL)).toContain(CELLAR);
});

test('a bad delta is refused and changes nothing, and the right one still follows', async () => {
  const [server, client, stranger] = await Promise.all([open(pack), open(pack), open(pack)]);
  const deltas = deltasOf(server);
  for (const x of [3, 4, 5]) await server.setVoxel(x, 3, 3, WALL);
  await client.applyDelta(deltas[0]);
  await client.setVoxel(7, 3, 3, LAMP);
  client.setDoor('hatch', true);
  const before = await stateOf(client);

  const [first, next, third] = deltas;
  const [[key, block]] = next.chunks!;
  const snapshot = await stranger.snapshot();
  const otherLevel = await open(await bakeModel(model));
  const refusals: [unknown, string][] = [
    [first, 'Delta 1 has already been applied'],
    [third, 'Delta 3 is out of order, since 2 comes next'],
    [{ ...next, source: snapshot.source }, 'another source'],
    [await otherLevel.snapshot(), 'another level'],
    [null, 'malformed'],
    [JSON.stringify(next), 'malformed'],
    [{ ...next, sequence: '2' }, 'malformed'],
    [{ ...next, chunks: [[-1, block]] }, 'malformed'],
    [{ ...next, chunks: [[key, '%']] }, 'malformed'],
    [{ ...next, chunks: [[0, block]] }, 'must lie within'],
    [{ ...snapshot, chunks: [next.chunks![0], [key + 1, block.slice(0, 8)]] }, 'The delta is damaged'],
    [{ ...next, doors: [{ name: 'hatch', open: 1 }] }, 'malformed'],
    [{ ...next, doors: [{ name: 'gate', doors: [{ name: 'gate' }] }] }, 'needs whole numbers'],
    [{ ...next, doors: [{ name: 'gate', open: true }] }, 'no door named "gate"'],
    [{ ...snapshot, doors: [{ name: 'gate', open: true }] }, 'no door named "gate"'],
  ];
  for (const [delta, message] of refusals) await expect(client.applyDelta(delta as Delta)).rejects.toThrow(message);
  expect(await stateOf(client)).toEqual(before);
  await Promise.all([client.applyDelta(next), client.applyDelta(third)]);
  expect([await client.voxelAt(5, 3, 3), await client.voxelAt(7, 3, 3)]).toEqual([WALL, LAMP]);
});

test('a level that opens with saved edits can be followed only from a snapshot', async () => {
  const edits = memoryStore();
  const earlier = await open(pack, { edits });
  await Promise.all([earlier.fillBox(BREACH, 0), earlier.dispose()]);
  const [server, client] = [await open(pack, { edits }), await open(pack)];
  const deltas = deltasOf(server);
  await server.setVoxel(5, 3, 5, WALL);
  await expect(client.applyDelta(deltas[0])).rejects.toThrow('apply a snapshot');
});

test('a delta whose chunks cannot be fetched holds up those behind it, and can be applied again', async () => {
  // Noise makes the pack too large to arrive with its index.
  const random = seededRandom(1);
  const noise = modelFromFunction(() => 1 + Math.floor(200 * random()), {
    size: [64, 8, 32],
    palette: Array(200).fill(0),
  });
  const large = await bakeModel(noise, { doors: [{ name: 'hatch', color: 0, ...DOORWAY }] });
  const server = await open(large);
  const deltas = deltasOf(server);
  await server.fillBox(BREACH, 0);
  server.setDoor('hatch', true);
  const { url } = await staticHost({ '/level.voxleaf': large });
  let isOffline = false;
  const client = await open(`${url}level.voxleaf`, {
    retry: { attempts: 1, delay: 0 },
    fetch: (...request) => (isOffline ? Promise.reject(new TypeError('offline')) : fetch(...request)),
  });
  isOffline = true;
  const results = await Promise.allSettled(deltas.map((delta) => client.applyDelta(delta)));
  expect(results).toMatchObject([{ reason: { code: 'network' } }, { reason: { code: 'input' } }]);
  isOffline = false;
  await eventually(() => client.applyDelta(deltas[0]).catch(String)).toBeUndefined();
  await client.applyDelta(deltas[1]);
  expect(await stateOf(client)).toEqual(await stateOf(server));
});

test('two players of the example server dig towards each other, and are sent only what is in their PVS', async () => {
  const path = join(temporaryFolder(), 'house.voxleaf');
  writeFileSync(path, pack);
  const server = spawn(process.execPath, ['docs/examples/pvs-server.mjs', path, '0']);
  onTestFinished(async () => {
    if (server.kill()) await once(server, 'exit');
  });
  const url = String((await once(server.stdout, 'data'))[0]).trim();
  const enter = async (name: string, position: Vec3) => {
    const level = await open(pack);
    const player = await joinGame(url, name, level);
    onTestFinished(player.leave);
    await player.move(position);
    return Object.assign(player, { level, sees: () => eventually(() => player.entities.map((it: Entity) => it.name)) });
  };

  const [ann, bob] = [await enter('ann', [24, 3.5, 7]), await enter('bob', [67, 3.5, 7])];
  await ann.sees().toEqual(['soup']);
  await bob.sees().toEqual(['gold']);
  await expect(enter('ann', [0, 0, 0])).rejects.toThrow('Join as a new player');

  await ann.dig([-1, 0, 0]);
  await ann.move([37, 3.5, 7]);
  await Promise.all([ann.dig([1, 0, 0]), bob.dig([-1, 0, 0])]);
  await ann.sees().toEqual(['soup', 'gold', 'bob']);
  await bob.sees().toEqual(['soup', 'gold', 'ann']);
  expect([ann.level.isDoorOpen('hatch'), await ann.level.lineOfSight([37, 3.5, 7], [67, 3.5, 7])]).toEqual([
    true,
    true,
  ]);

  const late = await enter('cy', model.places.c);
  const expected = await stateOf(ann.level);
  for (const { level } of [bob, late]) await eventually(() => stateOf(level)).toEqual(expected);
  bob.leave();
  await ann.sees().toEqual(['soup', 'gold', 'cy']);
});
