import { expect, it } from 'vitest';
import { generate } from '../../src/bake/index.js';
import { useBrowser } from '../support/browser.js';
import { bakeModel } from '../support/levels.js';

const browser = useBrowser();
const loadPage = () => browser.load<typeof import('./bake.page.js')>(new URL('bake.page.ts', import.meta.url));

it('bakes the same bytes on web workers as Node does on one thread', async () => {
  // Over 200 chunks, so that the baking worker starts workers of its own.
  const options = { size: [480, 8, 450], seed: 3 } as const;
  const page = await loadPage();
  const { pack, steps } = await page.bakeRooms(options);
  expect(steps).toEqual(['props', 'light', 'leaves', 'visibility', 'pack']);
  expect(Buffer.compare(pack, await bakeModel(generate('rooms', options)))).toBe(0);
  expect(await page.cancelAtLeaves()).toBe('AbortError');
});
