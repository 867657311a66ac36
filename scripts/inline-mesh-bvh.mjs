// three-mesh-bvh requires three as a peer, so depending on it would make npm install three for servers that use only
// the core. The package carries the parts that props need instead, inside the one module that imports them.
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { build } from 'vite';

const MODULE = 'dist/src/three/furnish/model-bvh.js';
const licence = readFileSync('node_modules/three-mesh-bvh/LICENSE', 'utf8');
const isModule = (path = '') => basename(path) === basename(MODULE);

await build({
  configFile: false,
  publicDir: false,
  logLevel: 'warn',
  build: {
    lib: { entry: MODULE, formats: ['es'] },
    outDir: dirname(MODULE),
    emptyOutDir: false,
    minify: false,
    rolldownOptions: {
      external: (id, importer) => id === 'three' || (isModule(importer) && !id.includes('three-mesh-bvh')),
      makeAbsoluteExternalsRelative: false,
      output: { entryFileNames: '[name].js', postBanner: `/*! Includes parts of three-mesh-bvh.\n\n${licence}*/` },
    },
  },
});
