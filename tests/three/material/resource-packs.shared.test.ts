import { existsSync, readFileSync } from 'node:fs';
import { describe, test } from 'vitest';
import { bake, readSource } from '../../../src/bake/index.js';
import { type Vec3, openLevel } from '../../../src/level/index.js';
import { sprints } from '../../../tools/bench/paths.js';
import { useBrowser } from '../../support/browser.js';
import { expectOccluded, expectPixelExact } from '../../support/picture-expect.js';

const SHARED = new URL('../../../../shared/', import.meta.url);
const read = (path: string) => readFileSync(new URL(path, SHARED));

describe.runIf(existsSync(SHARED))('with a real resource pack', () => {
  const browser = useBrowser();

  test.each(['levels/woodland-mansion.schem', 'levels/cathedral.nbt', 'worlds/1.19.4/r.0.0.mca'])(
    'in %s, a look around the start and a sprint are pixel-exact',
    async (path) => {
      const resourcePacks = [{ name: 'pack', files: read('resource-packs/good-vibes.zip') }];
      const source = await readSource(read(path), path, async (name) => read(name), { resourcePacks });
      const pack = await bake(source, { quality: 'draft', onWarning: () => {} });
      const level = await openLevel(pack);
      const [x, y, z] = level.content.start.position;
      const lookAround = Array.from({ length: 12 }, (_, at) => ({
        position: [x, y + 1.6, z] as Vec3,
        lookAt: [x + 9 * Math.cos(at / 2), y + (at % 3), z + 9 * Math.sin(at / 2)] as Vec3,
      }));
      const page = await browser.load<typeof import('../walk.page.js')>(new URL('../walk.page.ts', import.meta.url));
      for (const poses of [lookAround, ...(await sprints(level, 1, 48, 1))]) {
        const { tally } = await page.walk(pack, poses, {
          width: 320,
          height: 180,
          baseline: true,
          logarithmicDepth: true,
        });
        expectPixelExact(tally, 0.5);
        expectOccluded(tally, ['camera'], 0.9);
      }
      await page.page.close();
    },
    300_000,
  );
});
