// Bundles the compiled command into dist/bin. Node starts it about 60 ms sooner than from a hundred small modules.
import { isAbsolute } from 'node:path';
import { build } from 'rolldown';

await build({
  input: { voxleaf: 'dist/tools/cli/main.js' },
  platform: 'node',
  external: (id, importer) => importer !== undefined && !isAbsolute(id) && !/^(\.|voxleaf)/.test(id),
  checks: { ineffectiveDynamicImport: false },
  output: {
    dir: 'dist/bin',
    cleanDir: true,
    // The bake and all that it imports stay in one module, which saves a small bake about 3% of its time.
    codeSplitting: { groups: [{ name: 'bake', test: /[\\/]bake[\\/]bake\.js$/ }] },
  },
});
