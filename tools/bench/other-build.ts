import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { VoxleafError } from 'voxleaf';
import { optional } from './optional.js';
import { PACKAGE_FOLDER } from './run-cli.js';

const ENTRY = resolve(PACKAGE_FOLDER, 'dist/tools/bench/page/world-methods.js');

/** Bundles the page's `world-methods.js` into `outDir`, with the package in `folder` in the place of this one. */
export async function bundleOtherBuild(folder: string, outDir: string): Promise<void> {
  if (!existsSync(ENTRY)) throw new VoxleafError('input', '--compare works only in a clone of voxleaf');
  const require = createRequire(resolve(folder, 'package.json'));
  const alias = ['voxleaf', 'voxleaf/three'].map((name) => {
    try {
      return { find: new RegExp(`^${name}$`), replacement: require.resolve(name) };
    } catch (cause) {
      throw new VoxleafError('input', `${folder}: no built copy of voxleaf is there`, { cause });
    }
  });
  const { build } = await optional('vite', import('vite'));
  await build({
    configFile: false,
    root: PACKAGE_FOLDER,
    base: './',
    publicDir: false,
    logLevel: 'error',
    resolve: { alias, dedupe: ['three'] },
    worker: { format: 'es' },
    build: {
      outDir,
      rolldownOptions: { input: ENTRY, preserveEntrySignatures: 'strict', output: { entryFileNames: '[name].js' } },
    },
  });
}
