import { beforeAll, expect, test } from 'vitest';
import { generate } from '../../src/bake/index.js';
import type { Vec3 } from '../../src/voxels/box.js';
import { useBrowser } from '../support/browser.js';
import { bakeModel } from '../support/levels.js';
import type { Credentials } from './fetch-worker.page.js';

const PLACES: Vec3[] = [
  [1.5, 2.5, 1.5],
  [158.5, 2.5, 318.5],
  [318.5, 2.5, 318.5],
];
const rooms = generate('rooms', { size: [320, 14, 320] });
const refused: string[] = [];

const browser = useBrowser({
  plugins: [
    {
      name: 'guarded-packs',
      configureServer({ middlewares }) {
        middlewares.use((request, response, next) => {
          if (!request.url?.includes('guarded') || request.headers['x-key']) return next();
          refused.push(request.url);
          response.writeHead(403).end();
        });
      },
    },
  ],
});

async function visit(name: string, credentials: Credentials) {
  const page = await browser.load<typeof import('./fetch-worker.page.js')>(
    new URL('fetch-worker.page.ts', import.meta.url),
  );
  return page.visit(browser.serve(name, pack), credentials, PLACES);
}

let pack: Uint8Array;
let onPage: Awaited<ReturnType<typeof visit>>;

beforeAll(async () => {
  pack = await bakeModel(rooms);
  onPage = await visit('guarded.voxleaf', 'the fetch option');
});

test('with the fetch option, every request is made through it', () => {
  expect(refused).toEqual([]);
  expect(onPage.requests).toBeGreaterThan(0);
  expect(onPage.seen).toMatchObject({ voxel: rooms.voxels.get(300, 0, 5), errors: [] });
  for (const { triangles, missing } of onPage.seen.views) expect([triangles > 0, missing]).toEqual([true, []]);
});

test('without it, a worker fetches the same level and the page asks for nothing', async () => {
  expect(await visit('open.voxleaf', 'nobody')).toEqual({ seen: onPage.seen, requests: 0 });
});

test('the page fetches what its worker is refused, and the game hears of no error', async () => {
  const { seen, requests } = await visit('guarded.voxleaf', 'a patched global fetch');
  expect(seen).toEqual(onPage.seen);
  expect([requests > 0, refused.length > 0]).toEqual([true, true]);
  expect(browser.errors.splice(0).filter((error) => !error.includes('403'))).toEqual([]);
});
