import { expect, test } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { openLevel } from '../../src/level/index.js';
import { readAhead } from '../../src/pack/read-ahead.js';
import { seededRandom } from '../../src/voxels/random.js';
import { bakeModel } from '../support/levels.js';

const { signal } = new AbortController();

function remoteFile(size: number) {
  const random = seededRandom(size);
  const file = Uint8Array.from({ length: size }, () => 256 * random());
  const ranges: number[][] = [];
  const read = (offset: number, length: number) => {
    ranges.push([offset, length]);
    return Promise.resolve(file.slice(offset, offset + length));
  };
  return { file, ranges, ...readAhead({ name: 'file', isRemote: true, read }, size) };
}

test('any range of a large file is right, and its pages are seldom fetched twice', async () => {
  const { file, ranges, read } = remoteFile(600_001);
  const random = seededRandom(1);
  for (let round = 0; round < 300; round++) {
    const offset = round === 0 ? file.length - 1 : Math.floor(random() * file.length);
    const length = 1 + Math.floor(random() ** 4 * Math.min(100_000, file.length - offset));
    const bytes = await read(offset, length, { signal });
    expect(Buffer.compare(bytes.subarray(0, length), file.subarray(offset, offset + length))).toBe(0);
  }
  expect(ranges.length).toBeLessThanOrEqual(19);
  expect(ranges.filter(([offset, length]) => offset + length > file.length)).toEqual([]);
});

test('a fresh read replaces a page that came wrong', async () => {
  const { file, read } = remoteFile(600_000);
  await read(40_000, 1, { signal });
  file[40_001] ^= 1;
  await read(40_000, 1, { signal, fresh: true });
  expect((await read(40_001, 1, { signal }))[0]).toBe(file[40_001]);
});

test('a small file is read as asked', async () => {
  const { ranges, read } = remoteFile(100_000);
  await read(40_000, 10, { signal });
  expect(ranges).toEqual([[40_000, 10]]);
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
  expect(lengths.at(-1)! % 2 ** 15).toBe(0);
  await level.dispose();
});
