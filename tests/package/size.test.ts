import { gzipSync } from 'node:zlib';
import { type Rolldown, build } from 'vite';
import { expect, test } from 'vitest';
import { staticHost } from '../support/static-host.js';
import { HOUSE_FILES, app, expectHouseDrawn, recipe, usePages } from './fixtures.js';

// `npm run size` runs this file, which prints what a player downloads.

const open = usePages();

/** Builds the manual's Vite app, with three in a chunk of its own. */
async function buildRecipe() {
  app.write({
    'size/index.html': '<script type="module" src="/main.ts"></script>',
    'size/main.ts': `${recipe('ts')}\nObject.assign(window, { world });`,
  });
  const groups = [{ name: 'three', test: /node_modules[\\/]three[\\/]build[\\/]three\.(core|module)/ }];
  const { output } = (await build({
    root: app.path('size'),
    configFile: false,
    logLevel: 'error',
    build: { write: false, rolldownOptions: { output: { codeSplitting: { groups } } } },
  })) as Rolldown.RolldownOutput;
  return Object.fromEntries(
    output.map((file) => [`/${file.fileName}`, file.type === 'chunk' ? file.code : file.source]),
  );
}

test('a game downloads the code for props and edits only when it needs it, and never the bake', async () => {
  const files = await buildRecipe();
  const { props: _, ...bare } = HOUSE_FILES['house.level.json'];
  app.write({ ...HOUSE_FILES, 'bare.level.json': bare });
  for (const name of ['bare', 'house']) await app.run('npx', '--no', 'voxleaf', 'bake', `${name}.level.json`);
  const { url, replies } = await staticHost(files);
  const lines: string[] = [];
  const report = (title: string) => {
    const scripts = [...new Set(replies.map(({ path }) => path))].filter((path) => /(?<!\/three-.{8})\.js$/.test(path));
    const sizes = scripts.map((path) => gzipSync(files[path]).length / 1000);
    const parts = scripts.map((path, at) => `${path.slice('/assets/'.length, -12)} ${sizes[at].toFixed(1)}`);
    lines.push(`${title}: ${sizes.reduce((sum, size) => sum + size).toFixed(1)} kB (${parts.join(', ')})`);
    return scripts.join();
  };

  files['/level.voxleaf'] = app.readBytes('bare.voxleaf');
  await (await open(`${url}index.html`)).page.waitForFunction('window.world?.stats.triangles > 0');
  expect(report('Voxels')).toSatisfy((names) => /mesh-worker/.test(names) && !/model-worker|repair-worker/.test(names));

  files['/level.voxleaf'] = app.readBytes('house.voxleaf');
  const { page } = await open(`${url}index.html`);
  await expectHouseDrawn(page);
  expect(report('With props')).toContain('model-worker');
  await page.evaluate('world.level.setVoxel(8, 2, 2, 0).then(() => world.level.settled())');
  expect(report('With props and edits')).toContain('repair-worker');
  console.log(`Gzipped scripts that the page and its workers fetch, without the page's three:\n${lines.join('\n')}`);

  const code = Object.entries(files).flatMap(([path, source]) => (path.endsWith('.js') ? [Buffer.from(source)] : []));
  // These are a tag that only the importers read, and the name of the bake's worker.
  for (const word of ['BlockStatePalette', 'step-worker']) expect(Buffer.concat(code).includes(word)).toBe(false);
});
