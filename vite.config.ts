import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^voxleaf$/, replacement: fromRoot('src/level/index.ts') },
      { find: /^voxleaf\/(three|bake)$/, replacement: fromRoot('src/$1/index.ts') },
    ],
  },
  test: { include: ['tests/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 },
});
