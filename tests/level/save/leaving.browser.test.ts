import type { Page } from 'playwright-core';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../../support/browser.js';
import { LAMP, WALL, bakeModel } from '../../support/levels.js';
import { BREACH, CELLAR, HALL, ROOMS, house } from '../fixtures.js';

const browser = useBrowser();
const DIG = `level.fillBox(${JSON.stringify(BREACH)}, 0)`;
let pack: Uint8Array;

beforeAll(async () => void (pack = await bakeModel(house(), { leaves: ROOMS })));

/** Opens the level in a page as the global `level`, and runs the body of an async function. */
const withLevel = (page: Page, url: string, body: string, options = '{}') =>
  page.evaluate(`import('/src/level/index.ts').then(async ({ openLevel, editStore }) => {
    globalThis.level = await openLevel(${JSON.stringify(url)}, ${options});
    level.on('error', () => {});
    ${body}
  })`);

/** The reload starts in the same task as the end of `body`. */
async function runAndReload(page: Page, url: string, body: string, options?: string) {
  const reloaded = page.waitForEvent('load');
  await withLevel(page, url, `${body}; location.reload();`, options).catch(() => {});
  await reloaded;
}

const LOOK = `return {
  breach: await level.voxelAt(${BREACH.min.join()}),
  seesCellar: (await level.visibleFrom(${HALL})).includes(${CELLAR}),
  stranded: level.strandedEdits.map(({ reason }) => reason),
  journals: localStorage.length,
}`;
const DUG = { breach: 0, seesCellar: true, stranded: [], journals: 0 };

/** Opens tabs that share their storage. */
async function tabs() {
  const context = await (await browser.open()).context().browser()!.newContext();
  onTestFinished(() => context.close());
  return async () => {
    const page = await context.newPage();
    await page.goto(browser.url('/blank'));
    return page;
  };
}

test.each([
  ['is still waiting for its worker', `void ${DIG}`],
  ['has just been applied', `await ${DIG}`],
  ['is being saved', `await ${DIG}; void level.save()`],
])('a dig that %s survives a reload', async (_, dig) => {
  const [page, url] = [await browser.open(), browser.serve('house.voxleaf', pack)];
  await runAndReload(page, url, dig);
  expect(await withLevel(page, url, LOOK)).toEqual(DUG);
  await page.reload();
  expect(await withLevel(page, url, LOOK)).toEqual(DUG);
});

test("a revert and a dig survive the closing of a tab, though the game's own store never finishes saving", async () => {
  const [newTab, url] = [await tabs(), browser.serve('house.voxleaf', pack)];
  const options = `{ edits: ((store) => ({
    name: 'the account',
    list: () => store.list(),
    remove: (slot) => store.remove(slot),
    write: (...args) => (globalThis.hangs ? new Promise(() => {}) : store.write(...args)),
  }))(editStore('account')) }`;
  const page = await newTab();
  const body = `await level.setVoxel(5, 3, 5, ${LAMP}); await level.save(); hangs = true; void level.revertEdits(); void ${DIG}`;
  await withLevel(page, url, body, options);
  await Promise.all([page.waitForEvent('close'), page.close({ runBeforeUnload: true })]);
  const next = await newTab();
  await next.waitForFunction('localStorage.length > 0');
  expect(await withLevel(next, url, LOOK, options)).toEqual(DUG);
  expect(await next.evaluate('level.voxelAt(5, 3, 5)')).toBe(0);
});

test('a last dig is kept aside, and can be brought back, if the pack has changed by the next visit', async () => {
  const [page, url] = [await browser.open(), browser.serve('changing.voxleaf', pack)];
  await runAndReload(
    page,
    url,
    `void ${DIG}`,
    `{ edits: { name: 'slow', list: async () => new Map(), write: () => new Promise(() => {}) } }`,
  );
  const later = house();
  later.voxels.set(50, 1, 5, WALL);
  browser.serve('changing.voxleaf', await bakeModel(later, { leaves: ROOMS }));
  const look = { breach: WALL, seesCellar: false, stranded: ['version'], journals: 1 };
  expect(await withLevel(page, url, LOOK, `{ edits: 'slow' }`)).toEqual(look);
  const apply = `(async ([stranded]) => {
    await level.importEdits(stranded.bytes, { anyVersion: true });
    await level.save();
    await stranded.discard();
    ${LOOK}
  })(level.strandedEdits)`;
  expect(await page.evaluate(apply)).toEqual(DUG);
});

test('discarding in one tab keeps what another tab has saved since', async () => {
  const [newTab, url] = [await tabs(), browser.serve('house.voxleaf', pack)];
  const [a, b] = [await newTab(), await newTab()];
  const build = (page: Page, x: number) =>
    page.evaluate(`level.setVoxel(${x}, 3, 5, ${WALL}).then(() => level.settled()).then(() => level.save())`);
  for (const page of [a, b]) await withLevel(page, url, '');
  await build(a, 5);
  await build(b, 6);
  await a.reload();
  await withLevel(a, url, '');
  await build(b, 7);
  expect(await a.evaluate('level.strandedEdits[0].discard()')).toBe(false);
  expect(await a.evaluate('level.importEdits(level.strandedEdits[0].bytes).then(() => level.voxelAt(7, 3, 5))')).toBe(
    WALL,
  );
  expect(await a.evaluate('level.strandedEdits[0].discard()')).toBe(true);
});

test('the browser is asked for persistent storage once, and only when there is an edit to keep', async () => {
  const [page, url] = [await browser.open(), browser.serve('house.voxleaf', pack)];
  await page.evaluate('asked = 0; void (navigator.storage.persist = async () => ++asked > 0)');
  const databases = '(await indexedDB.databases()).map(({ name }) => name).filter((name) => name !== "voxleaf-packs")';
  expect(await withLevel(page, url, `await level.save(); return [asked, ${databases}]`)).toEqual([0, []]);
  const build = (x: number) => `await level.setVoxel(${x}, 3, 5, ${WALL}); await level.save();`;
  expect(await withLevel(page, url, `${build(5)} ${build(6)} return asked`)).toBe(1);
});
