import { deflateSync, gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { readVoxels } from '../../src/import/read-voxels.js';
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

it('reads gzip and zlib data that is padded with zeros as Node does, and still verifies its checksum', async () => {
  const { summarise } = await browser.load<typeof import('./read.page.js')>(new URL('read.page.ts', import.meta.url));
  const level = '{ "voxels": "a.schem" }';
  // The lengths of these take one, two and three bytes of a gzip file's last four.
  for (const height of [1, 10, 2000])
    for (const compress of [gzipSync, deflateSync]) {
      const count = 40 * height;
      const tags = spongeTags([40, height, 1], Array(count).fill('stone'));
      const packed = compress(await nbtFile(tags, null));
      for (const zeros of [0, 1, 2, 3, 4096]) {
        const padded = Uint8Array.from(Buffer.concat([packed, Buffer.alloc(zeros)]));
        expect((await readVoxels(padded, 'a.schem')).voxels.measure().count).toBe(count);
        expect(await summarise(level, padded)).toMatchObject({ count });
        padded[packed.length - (compress === gzipSync ? 6 : 3)] ^= 1;
        expect(await summarise(level, padded)).toMatch(/is cut short or damaged/);
      }
    }
});
