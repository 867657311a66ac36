import { once } from 'node:events';
import { type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { type Level, type Progress, openLevel } from '../../src/level/index.js';
import { endOf } from '../../src/pack/coalesce.js';
import { readHeader } from '../../src/pack/container.js';
import { PACK_FORMAT, PackIndex } from '../../src/pack/pack-index.js';
import { chunkKeyAt } from '../../src/voxels/chunk-store.js';
import { BREACH, CELLAR, HALL, ROOMS, errorsOf, eventually, firstDifference, house, open } from '../level/fixtures.js';
import { bakeModel } from '../support/levels.js';
import { staticHost } from '../support/static-host.js';

const retry = { attempts: 4, delay: 2, timeout: 20_000 };
const model = generate('caves', { size: [128, 48, 128], seed: 1 });
let pack: Uint8Array;
let housePack: Uint8Array;

beforeAll(async () => {
  pack = await bakeModel(model, {}, { quality: 'draft' });
  // The long name fills the first request, so that every block needs a later one.
  housePack = await bakeModel(house(), { leaves: ROOMS.with(0, { ...ROOMS[0], name: 'hall'.repeat(5000) }) });
});

/** Answers in place of the server, given the bytes that were asked for and the whole file. */
type Fault = (response: ServerResponse, part: Uint8Array, file: Uint8Array) => unknown;

const status =
  (code: number): Fault =>
  (response) =>
    response.writeHead(code).end();
const refuse: Fault = (response) => response.destroy();
const dropHalfway: Fault = (response, part) =>
  response.writeHead(206, { 'content-length': part.length }).write(part.subarray(0, 9), () => response.destroy());
const stall: Fault = (response, part) => response.writeHead(206).write(part.subarray(0, 9));
const ignoreRange: Fault = (response, _, file) => response.writeHead(200).end(file);
const fallbackPage: Fault = (response) => response.writeHead(200).end('<!doctype html><title>App</title>');
const corrupt: Fault = (response, part) => response.writeHead(206).end(part.with(-1, part.at(-1)! ^ 1));
const trickle: Fault = async (response, part) => {
  response.writeHead(206, { 'content-length': part.length });
  for (let at = 0; at < part.length; at += 2000) await sleep(3, response.write(part.subarray(at, at + 2000)));
  response.end();
};

/** A static host on loopback. Each request takes the next of `faults`, or else `always`. */
async function host(file: Uint8Array) {
  const state = { file, faults: [] as Fault[], always: undefined as Fault | undefined, requests: 0, bytes: 0, url: '' };
  const server = createServer((request, response) => {
    const [start, last] = (request.headers.range ?? `0-${state.file.length}`).match(/\d+/g)!.map(Number);
    const part = state.file.subarray(start, last + 1);
    const fault = state.faults.shift() ?? state.always;
    state.requests++;
    state.bytes += part.length;
    const range = `bytes ${start}-${start + part.length - 1}/${state.file.length}`;
    if (fault) fault(response, part, state.file);
    else if (part.length === 0) response.writeHead(416).end();
    else response.writeHead(206, { 'content-range': range }).end(part);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  state.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/level.voxleaf?token=secret`;
  return state;
}

async function expectWholeLevel(level: Level) {
  await level.load(level.bounds);
  expect(firstDifference(level.readVoxels(level.bounds), model.voxels.read(level.bounds))).toBe(-1);
}

test('opens with one request, fetches one chunk alone, and the whole level in a few ranges', async () => {
  const server = await host(pack);
  const level = await open(new URL(server.url));
  expect(server.requests).toBe(1);
  server.bytes = 0;
  expect(await level.voxelAt(70, 5, 70)).toBe(model.voxels.get(70, 5, 70));
  expect(server.bytes).toBeLessThan(pack.length / 8);
  await expectWholeLevel(level);
  expect(server.requests).toBeLessThan(8);
});

test('a slow reply is waited for, with progress', async () => {
  const server = await host(pack);
  const reports: Progress[] = [];
  server.always = trickle;
  await expectWholeLevel(await open(server.url, { retry, onProgress: (progress) => reports.push(progress) }));
  expect(reports.map(({ loaded }) => loaded)).toEqual(reports.map(({ loaded }) => loaded).sort((a, b) => a - b));
  expect(reports.at(-1)!.loaded).toBe(reports.at(-1)!.total);
});

test.each(Object.entries({ refuse, dropHalfway, 500: status(500), 429: status(429), stall }))(
  'tries again after %s, on opening and later',
  async (_, fault) => {
    const server = await host(pack);
    server.faults = [fault];
    const level = await open(server.url, { retry: { ...retry, timeout: fault === stall ? 300 : retry.timeout } });
    const errors = errorsOf(level);
    server.faults = [fault];
    await expectWholeLevel(level);
    expect([errors, server.faults]).toEqual([[], []]);
  },
);

test('two lost connections on opening cost the whole file, and one does not', async () => {
  const server = await host(pack);
  server.faults = [refuse];
  await open(server.url, { retry });
  expect(server.bytes).toBeLessThan(pack.length);
  server.faults = [refuse, refuse, ignoreRange];
  await expectWholeLevel(await open(server.url, { retry }));
});

test.each(['same-origin', 'hidden'])('a host that keeps the pack gzipped is read whole (%s headers)', async (kind) => {
  const server = await staticHost({ '/level.voxleaf': pack }, { gzip: true, hidesRange: kind === 'hidden' });
  await expectWholeLevel(await open(`${server.url}level.voxleaf`, { retry }));
  expect(server.replies.map(({ status }) => status)).toEqual([206, 206, 200]);
});

test('after a redirect, the level has its final address', async () => {
  const server = await staticHost({ '/latest.voxleaf': { redirect: '/v2/level.voxleaf' }, '/v2/level.voxleaf': pack });
  const level = await open(`${server.url}latest.voxleaf`);
  expect(level.url).toBe(`${server.url}v2/level.voxleaf`);
  await expectWholeLevel(level);
});

test('a block that was corrupted on the way is fetched again', async () => {
  const server = await host(pack);
  const level = await open(server.url, { retry });
  server.faults = [corrupt];
  await expectWholeLevel(level);
});

test('a server that ignores Range is asked only once', async () => {
  const server = await host(pack);
  server.always = ignoreRange;
  await expectWholeLevel(await open(server.url));
  expect(server.requests).toBe(1);
});

test.each([
  ['404', status(404), 'network', 1],
  ['500', status(500), 'network', retry.attempts],
  ['HTML', fallbackPage, 'pack', 1],
])('opening fails on %s, naming the file but not its query', async (word, fault, code, requests) => {
  const server = await host(pack);
  server.always = fault;
  const message = expect.stringMatching(`^http://127.0.0.1:\\d+/level.voxleaf [^?]*${word}`);
  await expect(openLevel(server.url, { retry })).rejects.toMatchObject({ code, message });
  expect(server.requests).toBe(requests);
});

test.each([
  ['404', status(404)],
  ['503', status(503)],
  ['HTML', fallbackPage],
])('%s mid-walk is an event, loads nothing, and passes when the server is well again', async (word, fault) => {
  const server = await host(pack);
  const level = await open(server.url, { retry });
  const errors = errorsOf(level);
  server.always = fault;
  await expect(level.voxelAt(5, 5, 5)).rejects.toThrow(word);
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(word)]);
  expect(level.peekVoxel(5, 5, 5)).toBeUndefined();
  server.always = undefined;
  await eventually(() => level.voxelAt(5, 5, 5)).toBe(model.voxels.get(5, 5, 5));
});

test('asking on every frame for a block that has failed makes no more requests', async () => {
  const server = await host(pack);
  const level = await open(server.url, { retry: { delay: 60_000 } });
  server.always = status(404);
  for (let frame = 0; frame < 20; frame++) await expect(level.voxelAt(100, 5, 100)).rejects.toThrow('404');
  expect(server.requests).toBe(2);
});

test('a corrupt block fails alone, and its neighbours in the range still load', async () => {
  const root = readHeader(PACK_FORMAT, pack);
  const { offset } = (await PackIndex.read('pack', pack.subarray(root.offset, endOf(root)))).chunks.ref(
    chunkKeyAt(40, 5, 5),
  )!;
  const server = await host(pack.with(offset + 9, pack[offset + 9] ^ 1));
  const level = await open(server.url, { retry });
  await expect(level.load(level.bounds)).rejects.toThrow('fails its checksum');
  expect(level.peekVoxel(40, 5, 5)).toBeUndefined();
  await eventually(() => level.peekVoxel(5, 5, 5)).toBe(model.voxels.get(5, 5, 5));
});

test.each(['shorter', 'as long'])(
  'a pack replaced mid-walk by one %s is reported, and none of it is used',
  async (size) => {
    const server = await host(pack);
    const level = await open(server.url, { retry });
    const errors = errorsOf(level);
    const before = await level.voxelAt(5, 5, 5);
    server.file = size === 'shorter' ? housePack : Buffer.concat([housePack, pack]).subarray(0, pack.length);
    await expect(level.voxelAt(100, 5, 100)).rejects.toThrow('was replaced while it was open');
    expect(errors).toMatchObject([{ code: 'pack' }]);
    expect([level.peekVoxel(5, 5, 5), level.peekVoxel(100, 5, 100)]).toEqual([before, undefined]);
  },
);

test('an edit that cannot fetch its PVS changes nothing, and works later', async () => {
  const server = await host(housePack);
  const level = await open(server.url, { retry });
  await level.load(level.bounds);
  server.always = status(404);
  await expect(level.fillBox(BREACH, 0)).rejects.toMatchObject({ code: 'network' });
  expect(level.peekVoxel(...BREACH.min)).not.toBe(0);
  server.always = undefined;
  await eventually(() => level.visibleFrom(HALL)).not.toContain(CELLAR);
  await level.fillBox(BREACH, 0);
  expect(await level.visibleFrom(HALL)).toContain(CELLAR);
});

test('light that ran into a chunk which could not be fetched goes on once it can be', async () => {
  const server = await host(housePack);
  const level = await open(server.url, { retry });
  const errors = errorsOf(level);
  await Promise.all([level.voxelAt(30, 3, 7), level.visibleFrom(HALL)]);
  server.always = status(404);
  await level.setVoxel(30, 3, 7, 'lamp');
  await eventually(() => errors.length).toBeGreaterThan(0);
  server.always = undefined;
  const nextFrame = () => {
    level.step(10_000);
    return level.lightAt(35, 3, 7)?.red;
  };
  await eventually(nextFrame).toBe(10);
});

test('aborting ends an open that hangs, and disposing ends a load that hangs', async () => {
  const server = await host(pack);
  const controller = new AbortController();
  server.faults = [() => controller.abort(new Error('left the page'))];
  await expect(openLevel(server.url, { signal: controller.signal })).rejects.toThrow('left the page');

  const level = await openLevel(server.url);
  const errors = errorsOf(level);
  server.faults = [() => level.dispose()];
  await expect(level.voxelAt(5, 5, 5)).rejects.toMatchObject({ name: 'AbortError' });
  expect(errors).toEqual([]);
});
