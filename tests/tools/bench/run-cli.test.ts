import { expect, test } from 'vitest';
import { runCli } from '../../../tools/bench/run-cli.js';

test("a command's peak memory is its own, however large the benchmark has grown", async () => {
  const ballast = Buffer.alloc(2 ** 28, 1);
  const { peakBytes } = await runCli('--version');
  expect(peakBytes).toBeGreaterThan(2 ** 24);
  expect(peakBytes).toBeLessThan(ballast.length);
});
