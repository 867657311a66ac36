import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { expectExactAndCulled, expectSwitchWorks, heapOf } from './expect.js';

const browser = useBrowser();
const load = () => browser.load<typeof import('./roguelike.page.js')>(new URL('roguelike.page.ts', import.meta.url));

test('two floors look as they do with no culling, through ambient occlusion and bloom', async () => {
  const game = await load();
  await game.start(true);
  for (const depth of [1, 2]) {
    const { frames, ...played } = await game.playFloor(7);
    console.log(frames.map((f) => `${f.differing} ${f.culledTriangles}/${f.plainTriangles}`).join(), played);
    expect(played).toMatchObject({ framesWithHoles: 0, nextDepth: depth + 1 });
    expect(frames.length).toBeGreaterThan(8);
    expectExactAndCulled(frames, 0.15);
  }
  await game.page.close();
});

test('five floors in a row are played to their end, and leave nothing behind', async () => {
  const game = await load();
  await game.start(false);
  // One floor is played first, so that all the code is compiled before the first count.
  await game.playFloor(30);
  const [before, heapBefore] = [await game.countAtFirstFloor(), await heapOf(game.page)];
  const workers = game.page.workers().length;
  for (let depth = 1; depth <= 5; depth++) {
    const played = await game.playFloor(30);
    console.log(played);
    expect(played).toMatchObject({ framesWithHoles: 0, nextDepth: depth + 1 });
    for (const figure of ['doorsOpened', 'gemsTaken', 'slain', 'mostAwake', 'stillAsleep'] as const)
      expect(played[figure], figure).toBeGreaterThan(0);
  }
  expect(await game.countAtFirstFloor()).toEqual(before);
  const heapAfter = await heapOf(game.page);
  console.log(before, heapBefore, heapAfter, workers);
  expect(heapAfter.objects).toBeLessThan(1.15 * heapBefore.objects);
  expect(heapAfter.buffers).toBeLessThan(1.15 * heapBefore.buffers);
  await expect.poll(() => game.page.workers().length).toBeLessThanOrEqual(workers);
  await game.page.close();
});

test('the switch on its page changes the triangles drawn', async () => {
  const page = await browser.open('/examples/roguelike/index.html');
  await expectSwitchWorks(page);
  await page.close();
});
