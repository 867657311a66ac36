import { defineConfig } from 'vitest/config';

// These tests pack the project and install it into new apps. That needs the registry, so `npm test` leaves them out.
export default defineConfig({
  test: {
    include: ['tests/package/*.test.ts'],
    globalSetup: ['tests/support/chromium.ts', 'tests/package/install.ts'],
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
