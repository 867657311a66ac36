import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';
import { beforeAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import type { Comparison } from './compare.js';
import { expectExactAndCulled, expectSwitchWorks } from './expect.js';

interface NoaPage {
  teleport(position: number[]): { position: number[]; offset: number[] };
  lookAround(): Comparison[];
  setShaft(block: number): Comparison;
  walk(ticks: number): { position: number[]; resting: number };
  collidesWithEntity(): boolean;
}

const root = fileURLToPath(new URL('../../examples/noa', import.meta.url));

// Babylon.js is large, so the example has a package.json of its own, which is installed only when it is needed.
beforeAll(() => void execFileSync(process.execPath, ['../../scripts/ensure-dependencies.mjs'], { cwd: root }), 600_000);

const serveExample: Plugin = {
  name: 'serve-noa-example',
  config: () => ({ optimizeDeps: { noDiscovery: false, entries: ['examples/noa/index.html'] } }),
};
const browser = useBrowser({ plugins: [serveExample] });
const load = () => browser.load<NoaPage>(new URL('noa.page.js', import.meta.url));

test('culling changes no pixel and hides many triangles, after noa has moved its origin and after edits', async () => {
  const noa = await load();
  expect((await noa.teleport([0.5, 3, 0.5])).offset).toEqual([0, 0, 0]);
  const near = await noa.lookAround();
  expect((await noa.teleport([100_003.5, 30, -70_000.5])).offset[0]).toBeGreaterThan(100_000);
  const far = await noa.lookAround();
  const [filled, dug] = [await noa.setShaft(3), await noa.setShaft(0)];
  expectExactAndCulled(near, 0.6);
  expectExactAndCulled(far, 0.6);
  expectExactAndCulled([filled, dug], 0.6);
  expect(dug.culledTriangles).toBeGreaterThan(filled.culledTriangles);
  await noa.page.close();
});

test("noa's physics works with the packages that stand in for its two GitHub dependencies", async () => {
  const noa = await load();
  await noa.teleport([0.5, 3, 0.5]);
  const { position, resting } = await noa.walk(40);
  expect(resting).toBe(-1);
  expect(position[2]).toBeGreaterThan(5);
  expect(await noa.collidesWithEntity()).toBe(true);
  await noa.page.close();
});

test('the switch on its page changes the triangles drawn', async () => {
  const page = await browser.open('/examples/noa/index.html');
  await expectSwitchWorks(page);
  await page.close();
});
