import { beforeAll, expect, test } from 'vitest';
import { VoxleafError, openLevel } from '../../src/level/index.js';
import { inflateBlock, packBlock, unpackBlock } from '../../src/pack/block.js';
import { decodeChunk } from '../../src/pack/chunk-codec.js';
import { endOf } from '../../src/pack/coalesce.js';
import { compressBlock } from '../../src/pack/compress.js';
import { type Format, readHeader, writeContainer } from '../../src/pack/container.js';
import { EDITS_FORMAT, readEdits } from '../../src/pack/edits-file.js';
import { PACK_FORMAT, PackIndex } from '../../src/pack/pack-index.js';
import { PvsPage } from '../../src/pack/pvs-codec.js';
import { seededRandom } from '../../src/voxels/random.js';
import { BREACH, DOORWAY, ROOMS, allRows, firstDifference, house } from '../level/fixtures.js';
import { bakeModel } from '../support/levels.js';

let pack: Uint8Array;
let edits: Uint8Array;

beforeAll(async () => {
  pack = await bakeModel(house(), { leaves: ROOMS, doors: [{ name: 'door', color: 0, ...DOORWAY }] });
  const level = await openLevel(pack);
  await level.fillBox(BREACH, 0);
  edits = await level.exportEdits();
  await level.dispose();
});

function* mutations(bytes: Uint8Array, count: number) {
  const random = seededRandom(bytes.length);
  const below = (limit: number) => Math.floor(random() * limit);
  for (let i = 0; i < count; i++) {
    const copy = [...bytes];
    const at = below(copy.length);
    if (i % 5 === 0) copy.length = at;
    else if (i % 5 === 1) copy.splice(at, below(8), ...Array.from({ length: below(8) }, () => below(256)));
    else if (i % 5 === 2) copy.fill(255, at, at + 1 + below(6));
    else copy[at] ^= 1 << below(8);
    yield Uint8Array.from(copy);
  }
}

/** The result, or undefined after an error of ours. Any other error fails the test. */
async function attempt<Result>(read: () => Result | Promise<Result>) {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof VoxleafError) || error.message.includes('\n')) throw error;
    return undefined;
  }
}

async function readAll(bytes: Uint8Array) {
  const level = await openLevel(bytes);
  const box = ROOMS[0];
  await level.load(level.bounds);
  return { voxels: level.readVoxels(box), light: level.readLight(box), rows: await allRows(level) };
}

/** Files whose root is mutated and then given a right checksum, so that the parser behind it is reached. */
function* resealed(format: Format, file: Uint8Array, count: number) {
  const root = readHeader(format, file);
  for (const payload of mutations(unpackBlock(file.subarray(root.offset, endOf(root))), count))
    yield writeContainer(format, packBlock(payload), [file.subarray(endOf(root))]);
}

test('a mutated pack is refused, or reads as the original', async () => {
  const original = await readAll(pack);
  let refused = 0;
  for (const bytes of mutations(pack, 400)) {
    const read = await attempt(() => readAll(bytes));
    refused += Number(!read);
    if (!read) continue;
    expect([firstDifference(read.voxels, original.voxels), firstDifference(read.light, original.light)]).toEqual([
      -1, -1,
    ]);
    expect(read.rows).toEqual(original.rows);
  }
  expect(refused).toBeGreaterThan(200);
});

test('a mutated root with a right checksum gives a level or an error of ours', async () => {
  const outcomes = new Set<boolean>();
  for (const bytes of resealed(PACK_FORMAT, pack, 1000)) outcomes.add(!(await attempt(() => readAll(bytes))));
  for (const bytes of resealed(EDITS_FORMAT, edits, 1000)) outcomes.add(!(await attempt(() => readEdits(bytes))));
  expect(outcomes.size).toBe(2);
});

test('mutated chunks and row pages decode within their limits, or give an error of ours', async () => {
  const slice = (ref: ReturnType<typeof readHeader>) => pack.subarray(ref.offset, endOf(ref));
  const index = await PackIndex.read('pack', slice(readHeader(PACK_FORMAT, pack)));
  for (const key of index.chunks.keys())
    for (const block of mutations(slice(index.chunks.ref(key)!), 100)) {
      const voxels = await attempt(() => decodeChunk(block, 5).voxels);
      expect(voxels?.find((id) => id >= 5)).toBeUndefined();
    }
  for (const block of mutations(slice(index.pvsPage(0)), 500)) {
    const row = await attempt(() => new PvsPage(block, 0, index.tree.count).pvsOf(1));
    expect(row?.find((leaf) => leaf < 0 || leaf >= index.tree.count)).toBeUndefined();
  }
});

test('a mutated deflated block inflates to no more than it claims, or gives an error of ours', async () => {
  const block = compressBlock(Uint8Array.from({ length: 40_000 }, (_, i) => (i * i) % 251));
  expect(block.length).toBeLessThan(2000);
  for (const mutated of mutations(block, 500))
    expect((await attempt(async () => unpackBlock(await inflateBlock(mutated))))?.length ?? 0).toBeLessThanOrEqual(
      1032 * mutated.length,
    );
});

test.each([
  ['is empty', () => new Uint8Array()],
  ['is not a voxleaf pack', () => new TextEncoder().encode('VOX \x96\0\0\0MAIN and so on')],
  ['is an HTML or XML page', () => new TextEncoder().encode('\n<!doctype html><title>App</title>')],
  ['of format 2, and this voxleaf reads format 1', () => pack.with(8, 2)],
  ['is truncated', () => pack.subarray(0, 100)],
  ['is truncated', () => pack.subarray(0, -1)],
  ['fails its checksum', () => pack.with(30, pack[30] ^ 1)],
])('says that the file %s', async (message, bytes) => {
  await expect(openLevel(bytes())).rejects.toMatchObject({ code: 'pack', message: expect.stringContaining(message) });
});
