import { expect, test } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { openLevel } from '../../src/level/index.js';
import { HttpSource } from '../../src/pack/http-source.js';
import { RangeCache } from '../../src/pack/range-cache.js';
import { DEFAULT_RETRY } from '../../src/pack/retry.js';
import { seededRandom } from '../../src/voxels/random.js';
import { bakeModel } from '../support/levels.js';

const { signal } = new AbortController();

function remoteFile(size: number) {
  const random = seededRandom(size);
  const file = Uint8Array.from({ length: size }, () => 256 * random());
  const ranges: number[][] = [];
  const fetch = async (_: string, init: RequestInit) => {
    const [first, last] = new Headers(init.headers).get('range')!.match(/\d+/g)!.map(Number);
    ranges.push([first, last + 1]);
    return new Response(file.slice(first, last + 1), { status: 206 });
  };
  return { file, ranges, cache: new RangeCache(new HttpSource(new URL('http://127.0.0.1/'), fetch, DEFAULT_RETRY)) };
}

test.each([0, 20, Infinity])(
  'reading ahead from round %d, any range is right and no byte comes twice',
  async (from) => {
    const { file, ranges, cache } = remoteFile(600_001);
    const random = seededRandom(1);
    const readOne = async () => {
      const offset = Math.floor(random() * (file.length + 9));
      const length = 1 + Math.floor(random() ** 4 * 100_000);
      expect(Buffer.compare(await cache.read(offset, length, { signal }), file.subarray(offset, offset + length))).toBe(
        0,
      );
    };
    for (let round = 0; round < 100; round++) {
      if (round === from) cache.startReadingAhead(file.length);
      await Promise.all([readOne(), readOne(), readOne()]);
    }
    ranges.sort(([a], [b]) => a - b);
    expect(ranges.filter(([start], index) => index > 0 && start < ranges[index - 1][1])).toEqual([]);
    if (from === 0) expect(ranges.filter(([start]) => start < file.length).length).toBeLessThanOrEqual(19);
  },
);

test('a fresh read replaces bytes that came wrong', async () => {
  const { file, cache } = remoteFile(600_000);
  await cache.read(40_000, 9, { signal });
  file[40_001] ^= 1;
  await cache.read(40_000, 1, { signal, fresh: true });
  expect((await cache.read(40_001, 1, { signal }))[0]).toBe(file[40_001]);
});

test('a small file is not read ahead', async () => {
  const { ranges, cache } = remoteFile(100_000);
  cache.startReadingAhead(100_000);
  await cache.read(40_000, 10, { signal });
  expect(ranges).toEqual([[40_000, 40_010]]);
});

test('a level reads ahead only once frames are running', async () => {
  const pack = await bakeModel(generate('rooms', { size: [192, 42, 192] }), {}, { quality: 'draft' });
  const lengths: number[] = [];
  const fetch = (_: string, init?: RequestInit) => {
    const [first, last] = new Headers(init?.headers).get('range')!.match(/\d+/g)!.map(Number);
    const headers = { 'content-range': `bytes ${first}-${last}/${pack.length}` };
    lengths.push(last + 1 - first);
    return Promise.resolve(new Response(pack.slice(first, last + 1), { status: 206, headers }));
  };
  const level = await openLevel('http://127.0.0.1/rooms.voxleaf', { fetch, edits: false });
  await level.voxelAt(5, 2, 5);
  expect(lengths.at(-1)).toBeLessThan(2 ** 15);
  level.step(1);
  await level.voxelAt(100, 2, 100);
  expect(lengths.at(-1)).toBeGreaterThanOrEqual(2 ** 15);
  await level.dispose();
});
