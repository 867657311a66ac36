import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bake, readSource } from '../../../src/bake/index.js';
import { type Vec3, openLevel } from '../../../src/level/index.js';
import { useBrowser } from '../../support/browser.js';
import { expectOccluded, expectPixelExact } from '../../support/picture-expect.js';

const SHARED = new URL('../../../../shared/', import.meta.url);
const read = (path: string) => readFileSync(new URL(path, SHARED));

describe.runIf(existsSync(SHARED))('with a real resource pack', () => {
  const browser = useBrowser();

  test.each(['levels/woodland-mansion.schem', 'levels/cathedral.nbt', 'worlds/1.19.4/r.0.0.mca'])(
    'a look around the start of %s matches the unculled picture but for specks',
    async (path) => {
      const resourcePacks = [{ name: 'pack', files: read('resource-packs/good-vibes.zip') }];
      const source = await readSource(read(path), path, async (name) => read(name), { resourcePacks });
      const pack = await bake(source, { quality: 'draft', onWarning: () => {} });
      const [x, y, z] = (await openLevel(pack)).content.start.position;
      const poses = Array.from({ length: 12 }, (_, at) => ({
        position: [x, y + 1.6, z] as Vec3,
        lookAt: [x + 9 * Math.cos(at / 2), y + (at % 3), z + 9 * Math.sin(at / 2)] as Vec3,
      }));
      const page = await browser.load<typeof import('../walk.page.js')>(new URL('../walk.page.ts', import.meta.url));
      const { tally } = await page.walk(pack, poses, {
        width: 320,
        height: 180,
        baseline: true,
        logarithmicDepth: true,
      });
      // A hidden quad that is seen edge-on can grow past its corner, and show as a speck in the reference.
      expect(tally.differingPixels).toBeLessThanOrEqual(2);
      expectPixelExact({ ...tally, differingPixels: 0 }, 0.5);
      expectOccluded(tally, ['camera'], 0.9);
      await page.page.close();
    },
  );
});
