import { describe, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { expectExactAndCulled, expectSwitchWorks, heapOf } from './expect.js';

type CavesPage = typeof import('./endless-caves.page.js');
const PAGE = new URL('endless-caves.page.ts', import.meta.url);

describe.each([
  ['the newest three', undefined, /^(?!160$)/],
  ['three r160', 'r160', /^160$/],
] as const)('with %s', (_, three, revision) => {
  const browser = useBrowser({ three });

  test('culling changes no pixel and hides most triangles, also after digs', async () => {
    const caves = await browser.load<CavesPage>(PAGE);
    expect(await caves.revision()).toMatch(revision);
    expectExactAndCulled([...(await caves.lookAround(0)), ...(await caves.lookAround(40))], 0.4);

    const shaft = await caves.digShaft(40, [0.2, -0.5, 1], 12);
    expect(shaft.filter(({ inWall }) => inWall)).toEqual([]);
    expectExactAndCulled(shaft, 0.4);

    expect((await caves.compareWithFalseWall(40)).differing).toBeGreaterThan(100);
    await caves.page.close();
  });

  test('the switch on its page changes the triangles drawn', async () => {
    const page = await browser.open('/examples/endless-caves/index.html');
    await expectSwitchWorks(page);
    await page.close();
  });
});

describe('streaming', () => {
  const browser = useBrowser();

  test('the chunks in view load first, so the picture is final long before the rest have loaded', async () => {
    const caves = await browser.load<CavesPage>(PAGE);
    const { early, all, samePicture } = await caves.chunksUntilComplete(0);
    expect(samePicture).toBe(true);
    expect(early).toBeLessThan(all / 5);
  });

  test('memory stays flat over a flight of 10,000 voxels', async () => {
    const caves = await browser.load<CavesPage>(PAGE);
    const fly = async (from: number, to: number) => ({ ...(await caves.fly(from, to)), ...(await heapOf(caves.page)) });
    const [start, end] = [await fly(0, 1000), await fly(1000, 11_000)];
    expect(end.loads).toBeGreaterThan(5 * end.chunks);
    for (const figure of ['chunks', 'cullerBytes', 'objects', 'buffers'] as const)
      expect(end[figure], figure).toBeLessThan(1.25 * start[figure]);
    expect(end.geometries).toBeLessThan(end.chunks);
  });
});
