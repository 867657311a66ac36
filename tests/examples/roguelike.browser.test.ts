import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { type Remote, useBrowser } from '../support/browser.js';
import { expectExactAndCulled, expectSwitchWorks, heapOf } from './expect.js';

type Page = typeof import('./roguelike.page.js');

const browser = useBrowser();
let game: Remote<Page>;

// The first two tests share a page, so that the first compiles all the code before the second counts any memory.
beforeAll(async () => {
  game = await browser.load<Page>(new URL('roguelike.page.ts', import.meta.url));
  await game.start(5);
});

test('the most crowded floor looks as it does with no culling, through ambient occlusion and bloom', async () => {
  const { frames, ...played } = await game.playFloor(7);
  expect(played).toMatchObject({ framesWithHoles: 0, nextDepth: 6 });
  expect(played.framesWithSkeletons).toBeGreaterThan(3);
  expectExactAndCulled(frames, 0.15);
});

test('five floors in a row are played to their end, and leave nothing behind', async () => {
  onTestFinished(() => game.page.close());
  await game.dropReference();
  const [before, heapBefore] = [await game.countAtFirstFloor(), await heapOf(game.page)];
  const workers = game.page.workers().length;
  const { occlusion, bloom } = await game.measureEffects();
  expect(occlusion).toBeLessThan(-0.5);
  expect(bloom).toBeGreaterThan(0.5);
  for (let depth = 1; depth <= 5; depth++) {
    const played = await game.playFloor(25);
    expect(played).toMatchObject({ framesWithHoles: 0, nextDepth: depth + 1 });
    for (const figure of ['doorsOpened', 'gemsTaken', 'slain', 'mostAwake', 'stillAsleep'] as const)
      expect(played[figure], figure).toBeGreaterThan(0);
  }
  expect(await game.countAtFirstFloor()).toEqual(before);
  const heapAfter = await heapOf(game.page);
  expect(await game.countLiveWorlds()).toBe(0);
  expect(heapAfter.objects).toBeLessThan(1.15 * heapBefore.objects);
  expect(heapAfter.buffers).toBeLessThan(1.15 * heapBefore.buffers);
  await expect.poll(() => game.page.workers().length).toBeLessThanOrEqual(workers);
});

test('the switch on its page changes the triangles drawn', async () => {
  const page = await browser.open('/examples/roguelike/index.html');
  await expectSwitchWorks(page);
  await page.close();
});
