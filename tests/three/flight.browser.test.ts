import { test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { COARSE, bakeOpenGround } from '../support/open-ground.js';
import { expectPixelExact } from '../support/picture-expect.js';
import type { Pose } from '../support/picture-path.js';

const browser = useBrowser();

test('a low flight over coarse ground is pixel-exact', async () => {
  const page = await browser.load<typeof import('./walk.page.js')>(new URL('walk.page.ts', import.meta.url));
  const poses = Array.from({ length: 12 }, (_, frame): Pose => ({
    position: [100 + frame / 5, 24, 100],
    lookAt: [400, 0, 380 + frame],
  }));
  const { tally } = await page.walk(await bakeOpenGround(), poses, {
    width: 320,
    height: 180,
    logarithmicDepth: true,
    world: COARSE,
  });
  expectPixelExact(tally, 0.5);
});
