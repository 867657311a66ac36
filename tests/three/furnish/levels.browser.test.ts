import { expect, test } from 'vitest';
import type { LevelFiles } from '../../../levels/draft.js';
import { buildManor } from '../../../levels/manor/manor.js';
import { buildThreeRooms } from '../../../levels/three-rooms/three-rooms.js';
import { bake, readSource } from '../../../src/bake/index.js';
import { useBrowser } from '../../support/browser.js';
import { expectPixelExact } from '../../support/picture-expect.js';

const browser = useBrowser();
const open = () => browser.load<typeof import('./furnished.page.js')>(new URL('furnished.page.ts', import.meta.url));

/** Bakes one of the project's levels and serves its models. */
async function publish(name: string, files: LevelFiles) {
  const readFile = async (path: string) => files.get(path)!;
  const source = await readSource(await readFile(`${name}.level.json`), `${name}.level.json`, readFile);
  const pack = await bake(source, { threads: 1, readFile });
  for (const [path, bytes] of files) browser.serve(`${name}/${path}`, bytes);
  return { pack, baseUrl: browser.serve(`${name}/${name}.voxleaf`, pack), design: source.design };
}

test('three-rooms draws only its shell from the porch, and one model from each doorway', async () => {
  const { pack, baseUrl, design } = await publish('three-rooms', await buildThreeRooms());
  const { tally, views } = await (
    await open()
  ).visit(
    pack,
    { world: { baseUrl } },
    design.tour.filter(({ caption }) => caption),
  );
  expectPixelExact(tally, 0.4);
  const [porch, ...doorways] = views;
  expect(porch).toMatchObject({ drawn: 1, total: 4 });
  expect(porch.rendered).toBe(porch.triangles + porch.voxelTriangles);
  expect(porch.triangles).toBeLessThan(500);
  expect(porch.rendered).toBeLessThan(1000);
  expect(doorways.map(({ drawn }) => drawn)).toEqual([2, 2, 2]);
  expect(doorways.map(({ triangles }) => Math.round((triangles - porch.triangles) / 100))).toEqual([115, 395, 264]);
});

test('the manor tour is pixel-exact', { timeout: 600_000 }, async () => {
  const { pack, baseUrl } = await publish('manor', await buildManor());
  const { tally, lampsLit } = await (await open()).tour(pack, { width: 320, height: 180, world: { baseUrl } }, 16);
  expectPixelExact(tally, 0.1);
  expect(tally.frames).toBeGreaterThan(14);
  expect(lampsLit).toBeGreaterThan(0);
});
