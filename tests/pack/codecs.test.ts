import { crc32, deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checksum, inflateBlock, packBlock, unpackBlock } from '../../src/pack/block.js';
import { byteCache } from '../../src/pack/byte-cache.js';
import { ByteReader, ByteWriter } from '../../src/pack/bytes.js';
import { decodeChunk, encodeChunk } from '../../src/pack/chunk-codec.js';
import { coalesce } from '../../src/pack/coalesce.js';
import { compressBlock } from '../../src/pack/compress.js';
import { LEAVES_PER_PAGE, PvsPage, decodePvs, encodePvs, encodePvsPages } from '../../src/pack/pvs-codec.js';
import { encodeChunks } from '../../src/pack/write-pack.js';
import { ChunkStore, chunkKey } from '../../src/voxels/chunk-store.js';
import { seededRandom } from '../../src/voxels/random.js';
import { firstDifference } from '../level/fixtures.js';

const check = <T>(property: fc.IProperty<T>, numRuns = 100) => fc.assert(property, { seed: 1, numRuns });

test('numbers come back as written', () => {
  const fields = [fc.nat(), fc.integer({ min: -(2 ** 30), max: 2 ** 30 - 1 }), fc.nat(2 ** 32 - 1)] as const;
  check(
    fc.property(...fields, (unsigned, signed, fixed) => {
      const writer = new ByteWriter();
      writer.varint(unsigned);
      writer.signed(signed);
      writer.uint32(fixed);
      const reader = new ByteReader(writer.finish());
      expect([reader.varint(), reader.signed(), reader.uint32(), reader.remaining]).toEqual([
        unsigned,
        signed,
        fixed,
        0,
      ]);
    }),
  );
});

test('a block holds any payload, and its checksum is the CRC-32 of zlib', async () => {
  for (const [unit, repeats] of fc.sample(fc.tuple(fc.uint8Array(), fc.nat(20_000)), { seed: 1, numRuns: 60 })) {
    const payload = new Uint8Array(Buffer.concat(Array.from({ length: repeats }, () => unit)));
    expect(Buffer.compare(unpackBlock(await inflateBlock(compressBlock(payload))), payload)).toBe(0);
    expect(checksum(payload)).toBe(crc32(payload));
  }
});

test.each([-1, 1])('a deflated block whose length is off by %i is refused', async (error) => {
  const block = packBlock(new Uint8Array(40_000 + error), deflateRawSync(new Uint8Array(40_000)));
  const inflated = await inflateBlock(block);
  expect(() => unpackBlock(inflated)).toThrow('a block does not inflate');
});

test('chunks of boxes, gradients and noise come back as written', () => {
  check(
    fc.property(fc.integer(), fc.constantFrom(0, 0.001, 0.1, 1), (seed, noise) => {
      const random = seededRandom(seed);
      const below = (limit: number) => Math.floor(random() * limit);
      const store = new ChunkStore();
      for (let i = 0; i < 8; i++)
        store.fill({ min: [below(32), below(32), below(32)], max: [below(33), 32, below(33)] }, below(32_768));
      const voxels = store.ensureChunk(chunkKey(0, 0, 0)).map((id) => (random() < noise ? below(32_768) : id));
      const light = voxels.map((id, i) => (id % 2 ? below(65_536) : (Math.abs((i & 31) - (i >> 10)) & 15) * 0x1111));
      const decoded = decodeChunk(packBlock(encodeChunk({ voxels, light })), 32_768);
      expect([firstDifference(decoded.voxels!, voxels), firstDifference(decoded.light!, light)]).toEqual([-1, -1]);
    }),
    24,
  );
});

test('solid rock takes a few bytes, and a voxel with no material is refused', () => {
  const block = packBlock(encodeChunk({ voxels: new Uint16Array(32_768).fill(7) }));
  expect(block.length).toBeLessThan(8);
  expect(() => decodeChunk(block, 7)).toThrow('a voxel has no material');
});

test('chunks are encoded in one order whatever the order of their store, and empty ones not at all', () => {
  const keys = [chunkKey(5, 0, -3), chunkKey(0, 0, 0), chunkKey(-1, 2, 0)];
  const [forwards, backwards] = [keys, keys.toReversed()].map((order) => {
    const voxels = new ChunkStore();
    for (const key of order) voxels.ensureChunk(key)[key % 100] = 1;
    voxels.ensureChunk(chunkKey(9, 9, 9));
    return encodeChunks(voxels, new ChunkStore(0xf000));
  });
  expect(forwards).toHaveLength(3);
  expect(backwards).toEqual(forwards);
});

test('sparse and dense rows come back from their pages', () => {
  const random = seededRandom(4);
  const leaves = Int32Array.from({ length: 300 }, (_, leaf) => leaf);
  const rows = [...leaves].map((leaf) => leaves.filter(() => random() < (leaf % 11) / 10));
  const pages = encodePvsPages(rows).map((block, page) => new PvsPage(packBlock(block), page, rows.length));
  expect(rows.map((_, leaf) => pages[Math.floor(leaf / LEAVES_PER_PAGE)].pvsOf(leaf))).toEqual(rows);
});

test('a row of 100,000 consecutive leaves takes a few bytes', () => {
  const row = Int32Array.from({ length: 100_000 }, (_, leaf) => leaf);
  const bytes = encodePvs(50_000, row);
  expect(bytes.length).toBeLessThan(10);
  expect(decodePvs(50_000, bytes, 100_000).every((leaf, i) => leaf === i)).toBe(true);
  expect(() => decodePvs(50_000, bytes, 99_999)).toThrow('does not exist');
});

test('near blocks share a range, up to its limit, and far ones do not', () => {
  const block = (offset: number, length = 100) => ({ offset, length, checksum: 0 });
  const blocks = [block(0), block(91_100), block(90_000), block(91_000), block(91_200, 600_000)];
  expect(coalesce(blocks[1], blocks).map(({ offset }) => offset)).toEqual([90_000, 91_000, 91_100]);
  expect(coalesce(blocks[4], blocks)).toEqual([blocks[4]]);
});

test('the cache keeps what is in use, and no more than its budget', () => {
  const cache = byteCache<Uint8Array>(1000);
  for (let key = 0; key < 100; key++) {
    cache.set(key, new Uint8Array(100));
    expect(cache.get(0)).toBeDefined();
  }
  expect(Array.from({ length: 89 }, (_, i) => cache.get(i + 1)).filter(Boolean)).toEqual([]);
  for (let key = 0; key < 100; key++) cache.set(key, new Uint8Array(1));
  expect(cache.size, 'tiny arrays are charged for their overhead').toBeLessThan(5);
  expect(cache.set(0, new Uint8Array(5000)).has(0)).toBe(true);
});
