import { REVISION } from 'three';
import { expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.js';
import { bakeHouse } from '../house.js';

const browser = useBrowser();

test.each(['nothing', 'intersectsFrustum', 'LOD.update', 'map_fragment'] as const)(
  'when three drops %s, the world reports just that',
  async (change) => {
    const page = await browser.load<typeof import('./hooks.page.js')>(new URL('hooks.page.ts', import.meta.url));
    const errors = await page.errorsAfter(await bakeHouse(), change);
    if (change === 'nothing') expect(errors).toEqual([]);
    else expect([...new Set(errors)]).toEqual([expect.stringContaining(change)]);
  },
);

test('pages get the three that the run asks for', async () => {
  const page = await browser.load<typeof import('./hooks.page.js')>(new URL('hooks.page.ts', import.meta.url));
  expect(await page.revision()).toBe(/^three-r(\d+)/.exec(import.meta.env.MODE)?.[1] ?? REVISION);
});
