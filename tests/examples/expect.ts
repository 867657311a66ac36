import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import type { Comparison } from './compare.js';

/** Expects no pixel to differ, with at most `share` of the triangles that are drawn without occlusion culling. */
export function expectExactAndCulled(frames: Comparison[], share: number) {
  expect(frames.map(({ differing }) => differing)).toEqual(frames.map(() => 0));
  const total = (figure: keyof Comparison) => frames.reduce((sum, frame) => sum + frame[figure], 0);
  expect(total('colors') / frames.length).toBeGreaterThan(30);
  expect(total('culledTriangles') / total('plainTriangles')).toBeLessThan(share);
}

/** Measures the bytes of a page's JavaScript objects and of its array buffers, after a garbage collection. */
export async function heapOf(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
  return { objects: usedSize, buffers: backingStorageSize };
}

/** Presses O in an example's page, and expects its count of triangles to rise, then to fall when O is pressed again. */
export async function expectSwitchWorks(page: Page) {
  const triangles = async () => {
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    return parseInt((await page.locator('output').innerText()).replaceAll(',', ''));
  };
  const toggle = async () => {
    await page.keyboard.press('o');
    return triangles();
  };
  // The world is still loading, so it may take a while until much is hidden.
  await expect.poll(async () => (await toggle()) / (await toggle()), { timeout: 100_000 }).toBeGreaterThan(1.3);
  expect(await page.getByRole('checkbox').isChecked()).toBe(true);
}
