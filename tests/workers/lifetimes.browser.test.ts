import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Remote, useBrowser } from '../support/browser.js';
import { HOUSE, MODELS, bakeHouse, entity, lamp, onFloor, prop } from '../three/furnish/fixtures.js';
import { scenarios, stillAlive } from './lifetimes.js';

type Page = typeof import('./lifetimes.page.js');

const browser = useBrowser();
const names = Object.keys(scenarios) as (keyof typeof scenarios)[];
const { a, b } = HOUSE.places;
const POLL = { timeout: 10_000, interval: 100 };
let url: string;

beforeAll(async () => {
  const pack = await bakeHouse({
    props: [prop('crate.glb', onFloor(b), { scale: [2, 2, 2] })],
    lights: [lamp('lamp', b)],
    entities: [entity('fire', b)],
    fog: { color: 0, near: 5, far: 80 },
    sky: { top: 0, horizon: 0, bottom: 0, brightness: 1 },
  });
  browser.serve('crate.glb', MODELS['crate.glb']);
  url = browser.serve('house.voxleaf', pack);
});

describe('under Node', () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');

  test.each(names)('nothing is left of %s', async (name) => {
    const pack = fileURLToPath(`file://${url.split('/@fs')[1]}`);
    const watched = await scenarios[name]({ pack, eye: a });
    await expect.poll(() => (collectGarbage(), stillAlive(watched)), POLL).toEqual([]);
  });
});

describe('in Chromium', () => {
  let page: Remote<Page>;

  beforeAll(async () => {
    page = await browser.load<Page>(new URL('lifetimes.page.ts', import.meta.url));
  });

  test.each(names)('nothing is left of %s', async (name) => {
    await page.run(name, { pack: url, eye: a });
    await expect.poll(() => page.page.requestGC().then(page.alive), POLL).toEqual([]);
  });
});
