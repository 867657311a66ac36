import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkout, core, git } from './fixtures.js';

const INSTALLED = 'node_modules/voxleaf';
const files = core.list(INSTALLED);
const manifest = JSON.parse(core.read(`${INSTALLED}/package.json`));

const importsOf = (file: string) =>
  Array.from(
    core.read(`${INSTALLED}/${file}`).matchAll(/(?:^(?:import|export) .*from |\bimport\()['"]([^'"]+)['"]/gm),
    ([, name]) => name,
  );

/** What Node or an app's bundler may load. The pages are bundled already. */
const modules = files.filter((file) => /^dist\/(src|bin)\/.*\.js$/.test(file));

describe('the tarball', () => {
  test('passes publint', async () => {
    const tarball = `voxleaf-${manifest.version}.tgz`;
    const { stdout } = await checkout.run(checkout.path('node_modules/.bin/publint'), '--strict', tarball);
    expect(stdout).toContain('All good!');
  });

  test('holds the library, the command, the pages and the licence, and no more', () => {
    const expected = /^(dist\/src\/.*\.(js|d\.ts)|dist\/bin\/.*\.js|dist\/(app|browser)\/.*)$/;
    expect(files.filter((file) => !expected.test(file))).toEqual([
      'LICENSE',
      'README.md',
      'level.schema.json',
      'package.json',
    ]);
    expect(files.filter((file) => file.endsWith('.map'))).toEqual([]);
    expect(core.read(`${INSTALLED}/LICENSE`)).toMatch(/^MIT License/);
  });

  test('credits the libraries that it carries', () => {
    for (const page of ['viewer', 'editor'])
      expect(core.read(`${INSTALLED}/dist/app/${page}/licenses.md`)).toMatch(/^## three /m);
    for (const name of ['three', 'three-mesh-bvh', 'comlink'])
      expect(core.read(`${INSTALLED}/dist/browser/licenses.md`)).toMatch(new RegExp(`^## ${name} .*\\s+\\S`, 'm'));
  });

  test('holds workers that import nothing, each started so that any origin will do', () => {
    const starts = modules.flatMap((file) => core.read(`${INSTALLED}/${file}`).match(/^[^*\n]*new Worker.*/gm) ?? []);
    expect(starts.filter((line) => line.includes('new URL')).filter((line) => !/\(Worker\S*\) =>/.test(line))).toEqual(
      [],
    );
    expect(importsOf('dist/src/stream/mesh-worker.js')).toEqual([]);
  });

  test('holds nothing that an older build left in dist/', () => {
    expect(files.filter((file) => file.includes('deleted'))).toEqual([]);
  });

  test('holds every module that another imports', () => {
    const imported = modules.flatMap((file) =>
      importsOf(file)
        .filter((name) => name.startsWith('.'))
        .map((name) => posix.join(file, '..', name)),
    );
    expect(imported).toContainEqual(expect.stringContaining('dist/bin/bake-command'));
    expect(imported.filter((file) => !files.includes(file))).toEqual([]);
  });

  test('depends on exactly the packages that it imports', () => {
    const packages = modules.flatMap(importsOf).filter((name) => !/^(\.|node:|voxleaf)/.test(name));
    const used = new Set(packages.map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)?.[0]));
    const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
    expect(used).toEqual(new Set(declared.filter((name) => !name.startsWith('@types/'))));
  });

  test('installs without three', () => {
    expect(core.list('node_modules').filter((file) => /^(@types\/)?three/.test(file))).toEqual([]);
  });
});

test('a git URL installs the same files as the tarball', () => {
  expect(git.list(INSTALLED)).toEqual(files);
  expect(files.filter((file) => git.read(`${INSTALLED}/${file}`) !== core.read(`${INSTALLED}/${file}`))).toEqual([]);
});

test('the lock file names no registry, so it installs from whichever one npm is set to', () => {
  expect(checkout.read('package-lock.json')).not.toContain('"resolved"');
});
