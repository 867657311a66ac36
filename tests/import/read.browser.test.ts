import { expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { nbtFile, spongeTags } from './files.js';

const browser = useBrowser();

it('reads a level file and a gzipped schematic in a browser', async () => {
  const { summarise } = await browser.load<typeof import('./read.page.js')>(new URL('read.page.ts', import.meta.url));
  const level = '{ "voxels": "a.schem", "materials": { "stone": { "color": "#123456" } } }';
  const schematic = await nbtFile(spongeTags([3, 1, 1], ['minecraft:stone', 'minecraft:air', 'minecraft:glass']));
  expect(await summarise(level, schematic)).toEqual({ format: 'sponge', count: 2, color: 0x123456 });
  expect(await summarise(level, schematic.slice(0, -9))).toMatch(/^a\.schem: is cut short/);
});
