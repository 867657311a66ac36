import { existsSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { staticHost } from '../support/static-host.js';
import { HOUSE_FILES, app, checkout, expectHouseDrawn, recipe, serve, shown, usePages } from './fixtures.js';

/** Reads a level file and a voxel file, bakes them in a worker, and digs: every other worker and lazy import. */
const BAKING = `
import { openLevel } from 'voxleaf';
import { bakeInWorker, generate, readSource } from 'voxleaf/bake';

const readFile = async (path: string) => new Uint8Array(await (await fetch(path)).arrayBuffer());
const source = await readSource(await readFile('house.level.json'), 'house.level.json', readFile);
const level = await openLevel(await bakeInWorker(source, { readFile, threads: 2 }));
const before = await level.voxelAt(8, 2, 2);
await level.setVoxel(8, 2, 2, 0);
await level.settled();
await level.save();
// This is large enough for the bake's worker to start workers of its own.
await bakeInWorker(generate('caves', { size: [128, 48, 128] }), { threads: 2, quality: 'fine' });
document.title = [level.content.props.length, before > 0, await level.voxelAt(8, 2, 2)].join();
`;

const REACT = `
import { Canvas } from '@react-three/fiber';
import { StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { VoxelLevel } from './voxel-level';

function App() {
  const [url, setUrl] = useState('level.voxleaf');
  Object.assign(window, { setUrl });
  return (
    <Canvas style={{ height: '100vh' }} camera={{ position: [5, 2.6, 7], rotation: [0, 0, 0] }}>
      <ambientLight />
      {url && <VoxelLevel url={url} />}
    </Canvas>
  );
}
createRoot(document.body.appendChild(document.createElement('div'))).render(<StrictMode><App /></StrictMode>);
`;

const html = (script: string) =>
  `<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script type="module" src="/${script}"></script>`;

const APPS = {
  walking: { 'index.html': html('main.ts'), 'main.ts': recipe('ts') },
  baking: { 'index.html': html('main.ts'), 'main.ts': BAKING },
  react: { 'index.html': html('main.tsx'), 'main.tsx': REACT, 'voxel-level.tsx': recipe('tsx') },
};

const inFolder = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([name, data]) => [`${folder}/${name}`, data]));

const open = usePages();

beforeAll(async () => {
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'preserve', jsx: 'react-jsx' };
  app.write({ 'tsconfig.json': { compilerOptions, include: Object.keys(APPS) } });
  for (const [name, files] of Object.entries(APPS)) {
    app.write(inFolder(name, { ...files, ...inFolder('public', HOUSE_FILES) }));
    await app.run(
      'npx',
      '--no',
      '--',
      'voxleaf',
      'bake',
      `${name}/public/house.level.json`,
      '-o',
      `${name}/public/level.voxleaf`,
    );
  }
});

test('the recipes type-check', async () => {
  expect((await app.run(checkout.path('node_modules/.bin/tsc'))).stdout).toBe('');
});

const MODES = {
  dev: (name: string) => serve(app, 'vite', name, '--port', '0'),
  build: async (name: string) => {
    await app.run(app.path('node_modules/.bin/vite'), 'build', name, '--base', '/game/');
    return serve(app, 'vite', 'preview', name, '--port', '0', '--base', '/game/');
  },
};

describe.each(Object.entries(MODES))('vite %s, with no configuration', (_, start) => {
  test('draws a level that workers mesh', async () => {
    const { page, workers } = await open((await start('walking')).url);
    await expectHouseDrawn(page);
    expect(workers.join()).toContain('mesh-worker');
  });

  test('bakes and edits a level in workers', async () => {
    const { page, workers } = await open((await start('baking')).url);
    await expect.poll(() => page.title()).toBe('1,true,0');
    for (const name of ['bake-worker', 'repair-worker']) expect(workers.join()).toContain(name);
  });

  test('runs the React Three Fiber recipe in StrictMode, and leaves nothing behind', async () => {
    const setUrl = (page: Page, url: string) => page.evaluate(`setUrl(${JSON.stringify(url)})`);
    const { page } = await open((await start('react')).url);
    await expectHouseDrawn(page);
    await setUrl(page, '');
    await expect.poll(() => shown(page)).toEqual({ voxels: 0, prop: 0 });
    await expect.poll(() => page.workers()).toHaveLength(0);

    await setUrl(page, 'level.voxleaf?first');
    await setUrl(page, 'level.voxleaf?second');
    await expectHouseDrawn(page);
    await setUrl(page, '');
    await expect.poll(() => page.workers()).toHaveLength(0);
  });
});

const WEBPACK = `
import webpack from 'webpack';
const [name] = process.argv.slice(2);
const config = { mode: 'production', entry: \`./\${name}/main.js\`, output: { path: \`\${process.cwd()}/\${name}/cdn\` } };
// These two are for glTF-Transform, as docs/install.md says.
config.externals = { 'node:fs': '{}', 'node:path': '{}' };
webpack(config, (error, stats) => {
  if (error || stats.hasErrors()) throw error ?? new Error(stats.toString('errors-only'));
});
`;

/** Each builds an app into its folder `cdn`, and gives a page that loads it from that address. */
const CDN_BUILDS = {
  async vite(name: string, cdn: string) {
    await app.run(app.path('node_modules/.bin/vite'), 'build', name, '--base', cdn, '--outDir', 'cdn');
    return app.read(`${name}/cdn/index.html`);
  },
  async webpack(name: string, cdn: string) {
    app.write({ 'webpack.js': WEBPACK, [`${name}/main.js`]: app.read(`${name}/main.ts`).replace(': string', '') });
    await app.run(process.execPath, 'webpack.js', name);
    return `<!doctype html><body style="margin:0"><script defer src="${cdn}main.js"></script>`;
  },
};

describe.each(Object.entries(CDN_BUILDS))('a %s build whose scripts are on another origin', (_, build) => {
  async function openApp(name: string) {
    const from = (folder: string) => (path: string) =>
      existsSync(app.path(folder + path)) ? app.readBytes(folder + path) : undefined;
    const page = await build(name, (await staticHost(from(`${name}/cdn`))).url);
    const site = await staticHost((path) => (path === '/index.html' ? page : from(`${name}/public`)(path)));
    return open(`${site.url}index.html`);
  }

  test('draws a level that workers mesh', async () => {
    const { page, workers } = await openApp('walking');
    await expectHouseDrawn(page);
    expect(workers).toContainEqual(expect.stringMatching(/^blob:/));
  });

  test('bakes and edits a level in workers', async () => {
    const { page, workers } = await openApp('baking');
    await expect.poll(() => page.title()).toBe('1,true,0');
    expect(workers.length).toBeGreaterThanOrEqual(4);
  });
});
