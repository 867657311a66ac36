import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { useBrowser } from '../../support/browser.js';
import { expectPixelExact } from '../../support/picture-expect.js';
import { HOUSE, bakeHouse, onFloor, prop } from './fixtures.js';

const FOLDER = new URL('../../../../shared/props/', import.meta.url);
const names = existsSync(FOLDER) ? readdirSync(FOLDER) : [];
const files = Object.fromEntries(names.map((name) => [name, readFileSync(new URL(name, FOLDER))]));
const { a, b, s } = HOUSE.places;

describe.runIf(names.length > 0)('real models', () => {
  const browser = useBrowser();

  test.each(names.filter((name) => name.endsWith('.gltf')))('%s loads, culls and stops a walker', async (model) => {
    const page = await browser.load<typeof import('./furnished.page.js')>(
      new URL('furnished.page.ts', import.meta.url),
    );
    const [baseUrl] = names.map((name) => browser.serve(name, files[name]));
    const placed = [[12, 2, a[2]], s].map(([x, , z]) =>
      prop(model, [x, 1, z], { rotation: [0, -90, 0], scale: [1.5, 2, 1.5] }),
    );
    const pack = await bakeHouse({ props: placed }, files);
    const poses = [
      { position: a, lookAt: b },
      { position: a, lookAt: onFloor([0, 0, a[2]]) },
    ];
    const { tally, views } = await page.visit(pack, { world: { baseUrl } }, poses);
    expectPixelExact(tally);
    expect(views.map(({ drawn }) => drawn)).toEqual([1, 0]);
    expect(views[0].triangles).toBeGreaterThan(100);
    const reached = await page.walkEast(pack, baseUrl, onFloor(a));
    expect(reached).toBeGreaterThan(9);
    expect(reached).toBeLessThan(13);
    expect(await page.walkEast(await bakeHouse({}), baseUrl, onFloor(a))).toBeGreaterThan(20);
  });
});
