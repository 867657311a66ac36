import { expect, test } from 'vitest';
import { PRESETS } from '../../../src/three/index.js';
import { useBrowser } from '../../support/browser.js';

const browser = useBrowser({ webgpu: true });
const open = () => browser.load<typeof import('./frame-loop.page.js')>(new URL('frame-loop.page.ts', import.meta.url));

test.each(['webgl', 'webgpu'] as const)('under %s, the loop waits for a GPU that is behind', async (backend) => {
  expect(await (await open()).stallGpu(backend, 2)).toEqual({ whileStalled: 2, afterStop: 0 });
});

test('a preset reaches the world and the loop, and anti-aliasing swaps the renderer', async () => {
  expect(await (await open()).switchToHigh()).toEqual({
    antialias: true,
    onPage: [true],
    settings: { ...PRESETS.high, referenceHeight: undefined },
  });
});
