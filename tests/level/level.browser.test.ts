import { beforeAll, expect, test } from 'vitest';
import { bake, generate } from '../../src/bake/index.js';
import { useBrowser } from '../support/browser.js';
import { WALL, bakeModel } from '../support/levels.js';
import { BREACH, CELLAR, HALL, ROOMS, house } from './fixtures.js';

const browser = useBrowser();
const load = () => browser.load<typeof import('./level.page.js')>(new URL('level.page.ts', import.meta.url));
let pack: Uint8Array;

beforeAll(async () => void (pack = await bakeModel(house(), { leaves: ROOMS })));

test('Chromium writes the same pack as Node', async () => {
  const inNode = await bake(generate('rooms', { size: [48, 14, 48], seed: 2 }), { threads: 1 });
  expect(Buffer.compare(await (await load()).bakeRooms(), inNode)).toBe(0);
});

test('edits come back from IndexedDB after a reload, and are kept aside once the pack changes', async () => {
  const url = browser.serve('house.voxleaf', pack);
  const { page, dig } = await load();
  expect(await dig(url, BREACH)).toEqual([]);
  const reloadAndLook = async (query: string) => {
    await page.reload();
    return page.evaluate(`import('/src/level/index.ts').then(async ({ openLevel }) => {
      const level = await openLevel(${JSON.stringify(url + query)});
      level.on('error', () => {});
      const seesCellar = (await level.visibleFrom(${HALL})).includes(${CELLAR});
      return [await level.voxelAt(${BREACH.min.join()}), seesCellar, level.strandedEdits.map(({ reason }) => reason)];
    })`);
  };
  expect(await reloadAndLook('?v=1')).toEqual([0, true, []]);
  const later = house();
  later.voxels.set(50, 1, 5, WALL);
  browser.serve('house.voxleaf', await bakeModel(later, { leaves: ROOMS }));
  expect(await reloadAndLook('?v=1')).toEqual([WALL, false, ['version']]);
});

test('a full quota is an error that the game can see', async () => {
  const { page, dig } = await load();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize: 1 });
  const errors = await dig(browser.serve('quota.voxleaf', pack), BREACH);
  expect(errors).toContainEqual(expect.stringMatching(/could not be saved to IndexedDB: .*quota/i));
});
