import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchFirefox } from '../support/firefox.js';
import { staticHost } from '../support/static-host.js';
import { HOUSE_FILES, app, checkout, usePages } from './fixtures.js';

const open = usePages();

/** What Playwright's and Puppeteer's pages have in common. */
interface AnyPage {
  evaluate(script: string): Promise<unknown>;
  keyboard: Record<'down' | 'up' | 'press', (key: 'w' | 'e') => Promise<void>>;
}

beforeAll(() => app.write(HOUSE_FILES).run('npx', '--no', 'voxleaf', 'bake', 'house.level.json'));

/** A loopback port that serves the installed packages, as a CDN would. */
const startCdn = () =>
  staticHost((path) => {
    const file = app.path(`node_modules${path.replace(/@[\d.]+/, '')}`);
    return existsSync(file) ? readFileSync(file) : undefined;
  });

async function example() {
  const cdn = await startCdn();
  const html = checkout.read('examples/one-file/index.html').replaceAll('https://cdn.jsdelivr.net/npm/', cdn.url);
  expect(html).not.toContain('https:');
  return html;
}

async function walkAndDig(page: AnyPage) {
  const eventually = (script: string) => expect.poll(() => page.evaluate(script));
  await eventually('window.world?.stats.triangles > 0 && walker.grounded').toBe(true);
  await page.evaluate(`
    window.start = [...walker.position];
    window.errors = [];
    window.changes = 0;
    world.on('error', ({ message }) => errors.push(message));
    void world.level.on('change', ({ voxels }) => (changes += voxels));`);
  await page.keyboard.down('w');
  await eventually('Math.hypot(...walker.position.map((at, axis) => at - start[axis]))').toBeGreaterThan(1);
  await page.keyboard.up('w');
  await page.keyboard.press('e');
  await eventually('changes').toBe(1);
  await page.evaluate('world.level.settled()');
  await eventually('[world.missingLeaves, errors]').toEqual([[], []]);
  // A frame's picture can be read only until that frame ends.
  const colours = `new Promise(requestAnimationFrame).then(() => {
    const context = new OffscreenCanvas(64, 36).getContext('2d');
    context.drawImage(document.querySelector('canvas'), 0, 0, 64, 36);
    return new Set(new Uint32Array(context.getImageData(0, 0, 64, 36).data.buffer)).size;
  })`;
  await eventually(colours).toBeGreaterThan(20);
}

/** Loads a pack with a prop from a third origin, which needs the fetch and model workers too. */
async function loadHouse(page: AnyPage, gzip: boolean) {
  const { url } = await staticHost({ '/house.voxleaf': app.readBytes('house.voxleaf') }, { gzip });
  await page.evaluate(`import('voxleaf/three').then(async ({ VoxelWorld }) => {
    window.house = await VoxelWorld.load('${url}house.voxleaf');
  })`);
  await expect.poll(() => page.evaluate('house.furnishings.blocks({ min: [3, 1, 1], max: [5, 2, 3] })')).toBe(true);
}

describe('the one-file example, with its scripts on another origin', () => {
  const workerNames = (page: Page) => Promise.all(page.workers().map((worker) => worker.evaluate('name')));

  test('loads, walks and digs in Chromium', async () => {
    const { page } = await open((await staticHost({ '/index.html': await example() })).url + 'index.html');
    await walkAndDig(page);
    await loadHouse(page, false);
    for (const name of ['mesh', 'fetch', 'model']) expect((await workerNames(page)).join()).toContain(`${name}-worker`);
  });

  test('does so when it is opened from the disk', async () => {
    app.write({ 'one-file.html': await example() });
    await walkAndDig((await open(pathToFileURL(app.path('one-file.html')).href)).page);
  });

  test('loads, walks and digs in Firefox, which also reads a gzipped pack', async () => {
    const browser = await launchFirefox();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.goto((await staticHost({ '/index.html': await example() })).url + 'index.html');
    await walkAndDig(page);
    for (const gzip of [false, true]) await loadHouse(page, gzip);
    expect(errors).toEqual([]);
  });
});

test('voxleaf/cull runs from a plain module script, with no import map, in under 15 kB', async () => {
  const cdn = await startCdn();
  const html = `<script type="module">
    import { OcclusionCuller } from '${cdn.url}voxleaf/dist/browser/cull.js';
    const culler = new OcclusionCuller();
    culler.fillBox({ min: [-20, -20, -6], max: [20, 20, -5] }, true);
    const projection = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0];
    const visible = culler.cull({ projection, world: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] });
    window.seen = [-4, -9].map((z) => visible.sees({ min: [0, 0, z], max: [1, 1, z + 1] }));
  </script>`;
  const { page } = await open((await staticHost({ '/index.html': html })).url + 'index.html');
  await expect.poll(() => page.evaluate('window.seen')).toEqual([true, false]);
  const bytes = cdn.replies.reduce((sum, { path }) => sum + gzipSync(app.readBytes(`node_modules${path}`)).length, 0);
  console.log(`voxleaf/cull: ${(bytes / 1000).toFixed(1)} kB gzipped`);
  expect(bytes).toBeLessThan(15_000);
});
