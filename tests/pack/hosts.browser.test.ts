import { beforeAll, expect, test } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { HEADER_BYTES } from '../../src/pack/container.js';
import { useBrowser } from '../support/browser.js';
import { bakeModel } from '../support/levels.js';
import { staticHost } from '../support/static-host.js';

const browser = useBrowser();
const open = () => browser.load<typeof import('./hosts.page.js')>(new URL('hosts.page.ts', import.meta.url));
let packs: Uint8Array[];

beforeAll(async () => {
  const bake = (seed: number) => bakeModel(generate('rooms', { size: [256, 14, 256], seed }), {}, { quality: 'draft' });
  packs = [await bake(1), await bake(2)];
});

async function setUp(options?: Parameters<typeof staticHost>[1]) {
  const files = { '/level.voxleaf': packs[0] };
  const [{ url, replies }, page] = await Promise.all([staticHost(files, options), open()]);
  const visit = async (cache?: boolean) => {
    const seen = await page.visit(`${url}level.voxleaf`, { cache });
    expect(seen).toMatchObject({ errors: [], triangles: expect.not.arrayContaining([0]) });
    const sent = replies.splice(0).sort((a, b) => a.start - b.start);
    return { seen, sent, bytes: sent.reduce((sum, { start, end }) => sum + end - start, 0) };
  };
  return { files, page: page.page, visit };
}

test.each([true, false])('with cache %s, the page and its workers fetch no byte twice', async (cache) => {
  const { sent } = await (await setUp()).visit(cache);
  expect(sent.length).toBeGreaterThan(2);
  expect(sent.filter(({ start }, index) => index > 0 && start < sent[index - 1].end)).toEqual([]);
});

test('a second visit fetches almost nothing, and notices a replaced pack', async () => {
  const { files, visit } = await setUp();
  const [first, second] = [await visit(), await visit()];
  expect(second.seen).toEqual(first.seen);
  expect(second.sent[0]).toMatchObject({ start: 0, end: HEADER_BYTES });
  expect(second.bytes).toBeLessThan(first.bytes / 10);

  files['/level.voxleaf'] = packs[1];
  const third = await visit();
  expect(third.seen.id).not.toBe(first.seen.id);
  expect(third.seen).toEqual((await visit(false)).seen);
});

test('a host that keeps the pack gzipped sends it once in two visits, and again when it is replaced', async () => {
  const { files, visit } = await setUp({ gzip: true });
  const [first, second] = [await visit(), await visit()];
  expect(second.seen).toEqual(first.seen);
  expect([first, second].map(({ sent }) => sent.filter(({ status }) => status === 200).length)).toEqual([1, 0]);
  files['/level.voxleaf'] = packs[1];
  expect((await visit()).seen.id).not.toBe(first.seen.id);
  expect(browser.errors.splice(0).filter((error) => !error.includes('ERR_CONTENT_DECODING_FAILED'))).toEqual([]);
});

test('a host that ignores ranges is asked once a visit', async () => {
  const { visit } = await setUp({ ignoresRange: true });
  const [first, second] = [await visit(), await visit()];
  expect([first.sent.length, second.sent.length, second.seen]).toEqual([1, 1, first.seen]);
});

test("a host's no-store is obeyed", async () => {
  const { visit } = await setUp({ headers: { 'cache-control': 'no-store' } });
  await visit();
  expect((await visit()).sent[0].end).toBeGreaterThan(HEADER_BYTES);
});

test('stored bytes that have gone bad are fetched again', async () => {
  const { page, visit } = await setUp();
  const { seen } = await visit();
  await page.evaluate(
    (header) =>
      new Promise((done) => {
        const request = indexedDB.open('voxleaf-packs');
        request.onsuccess = () => {
          const transaction = request.result.transaction('ranges', 'readwrite');
          const rows = transaction.objectStore('ranges').openCursor();
          rows.onsuccess = () => (rows.result?.update(rows.result.value.fill(7, header)), rows.result?.continue());
          transaction.oncomplete = () => done(request.result.close());
        };
      }),
    HEADER_BYTES,
  );
  expect((await visit()).seen).toEqual(seen);
});

test('the packs that were opened longest ago make room for a new one', async () => {
  expect(await (await open()).storePacks([1e8, 1e8, 1e8, 1e6])).toEqual([0, 1, 1, 1]);
});
