import { fileURLToPath } from 'node:url';
import { type ViteUserConfig, defineConfig } from 'vitest/config';
import { aliasesFor } from './tests/support/aliases.ts';

const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const rolldownOptions = {
  // glTF-Transform imports these for its Node reader, which no page uses.
  external: ['node:fs', 'node:path'],
  // The bake imports its worker pool late so that the CLI starts sooner, and a page has it anyway.
  checks: { ineffectiveDynamicImport: false },
};

/** `vite build --mode viewer` makes tools/viewer into dist/app/viewer, a site that works from any path of any host. */
const page = (name: string): ViteUserConfig => ({
  root: fromRoot(`tools/${name}`),
  base: './',
  publicDir: fromRoot('public'),
  logLevel: 'warn',
  worker: { format: 'es', rolldownOptions },
  build: {
    outDir: fromRoot(`dist/app/${name}`),
    emptyOutDir: true,
    // The licences of the bundled libraries ask for their notices.
    license: { fileName: 'licenses.md' },
    rolldownOptions,
    reportCompressedSize: false,
    // three alone is past the default.
    chunkSizeWarningLimit: 1500,
  },
});

export default defineConfig(({ command, mode }) => ({
  ...(command === 'build' && page(mode)),
  resolve: { alias: aliasesFor(mode) },
  test: {
    include: ['tests/**/*.test.ts'],
    // These need the npm registry, and have a config of their own.
    exclude: ['tests/package/**'],
    globalSetup: ['tests/support/chromium.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
