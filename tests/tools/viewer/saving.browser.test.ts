import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type Vec3, openLevel } from 'voxleaf';
import { writeVox } from 'voxleaf/bake';
import { view } from '../../../tools/viewer/commands.js';
import { useBrowser } from '../../support/browser.js';
import { nbtFile, spongeTags } from '../../import/files.js';
import { WALL, modelFromPlan } from '../../support/levels.js';
import { Sandbox } from '../cli/run-cli.js';
import { drive, eventually, openWindow, untilTestEnds } from './drive.js';

const viewport = { width: 640, height: 360 };
const browser = useBrowser({ viewport });
const PLAN = '######\n#....#\n#....#\n######';
const SHED = writeVox(modelFromPlan(PLAN, { scale: 2 }));

async function setUp(files: Record<string, Uint8Array | string> = { 'shed.vox': SHED }) {
  const box = new Sandbox(files);
  const openTab = await openWindow(browser, viewport);
  const serve = (port = 0, input = Object.keys(files)[0]) =>
    untilTestEnds(view(box.path(input), { port, open: false }));
  async function visit(url: string) {
    const user = drive(await openTab(url));
    const { page } = user;
    const ready = async () => {
      await page.waitForFunction('window.viewer?.current');
      await page.locator('.progress').waitFor({ state: 'detached' });
    };
    await ready();
    const set = (at: Vec3, material: number | string) =>
      page.evaluate(
        async ([voxel, value]) => {
          await viewer.current!.world.level.setVoxel(...voxel, value);
          await viewer.current!.world.level.settled();
          await viewer.current!.world.level.save();
        },
        [at, material] as const,
      );
    const voxelAt = (...at: Vec3) => page.evaluate((voxel) => viewer.current!.world.level.voxelAt(...voxel), at);
    return {
      ...user,
      set,
      voxelAt,
      /** Digs the north wall at this x. */
      dig: (x: number) => set([x, 2, 1], 0),
      /** The places in the north wall that are dug. */
      holes: async () => {
        const xs = [2, 3, 4, 5, 6, 7];
        const voxels = await Promise.all(xs.map((x) => voxelAt(x, 2, 1)));
        return xs.filter((_, index) => voxels[index] === 0);
      },
      press: (name: string) => page.getByRole('button', { name, exact: true }).click(),
      notices: () => page.locator('.notice span').allInnerTexts(),
      reload: () => page.reload().then(ready),
    };
  }
  return { box, serve, visit, openTab };
}

/** Leaves tab A with an offer of B's first dig, after which B has dug twice more. */
async function twoTabs() {
  const { serve, visit } = await setUp();
  const { url } = await serve();
  const [a, b] = [await visit(url), await visit(url)];
  await a.dig(2);
  await b.dig(3);
  await a.reload();
  expect(await a.notices()).toEqual([expect.stringContaining('another tab')]);
  await b.dig(4);
  await b.dig(5);
  await b.page.close();
  return a;
}

test("Apply loses none of another tab's later digs", async () => {
  const a = await twoTabs();
  await a.press('Apply');
  await eventually(a.holes).toEqual([2, 3]);
  await a.press('Apply');
  await eventually(() => a.page.evaluate(() => viewer.current!.world.level.strandedEdits.length)).toBe(0);
  await a.reload();
  expect([await a.holes(), await a.notices()]).toEqual([[2, 3, 4, 5], []]);
});

test('Delete asks first, and spares edits that have changed since they were offered', async () => {
  const a = await twoTabs();
  await a.press('Delete');
  await a.press('Cancel');
  await a.press('Delete');
  await a.press('Delete for good');
  await eventually(a.notices).toEqual([expect.stringContaining('not deleted'), expect.stringContaining('another tab')]);
  await a.reload();
  await a.press('Delete');
  await a.press('Delete for good');
  await eventually(() => a.page.evaluate(() => viewer.current!.world.level.strandedEdits.length)).toBe(0);
  await a.reload();
  expect([await a.holes(), await a.notices()]).toEqual([[2], []]);
});

test('edits follow the level to another port, and wait in the browser while its server is away', async () => {
  const { box, serve, visit } = await setUp({ 'shed.vox': SHED, 'other/shed.vox': SHED });
  const first = await serve();
  await (await visit(first.url)).dig(2);
  const second = await serve();
  await first.close();
  const user = await visit(second.url);
  expect(await user.holes()).toEqual([2]);
  await user.dig(3);

  // Another level of the same name takes the port, and must not get this page's edits.
  await second.close();
  const other = await serve(second.port, 'other/shed.vox');
  await user.dig(4);
  expect(await user.notices()).toEqual([expect.stringContaining(`--port ${second.port}`)]);
  expect(box.list('other')).toEqual(['shed.vox']);
  await user.page.close();
  await other.close();

  await (await visit((await serve(second.port)).url)).page.close();
  const last = await visit((await serve()).url);
  expect([await last.holes(), await last.notices()]).toEqual([[2, 3, 4], []]);
});

test('edits that version 0.1 kept in the browser are found, and then follow the level', async () => {
  const { box, serve, visit, openTab } = await setUp();
  await box.run('bake', 'shed.vox');
  const level = await openLevel(box.read('shed.voxleaf'));
  await level.setVoxel(6, 2, 1, 0);
  const record = { id: level.id, file: [...(await level.exportEdits())] };
  await level.dispose();
  const { url } = await serve();
  const blank = await openTab(`${url}icon.svg`);
  await blank.evaluate(({ id, file }) => {
    const request = indexedDB.open('voxleaf', 1);
    const key = [`${location.origin}/levels/shed/shed.voxleaf`, id];
    request.onupgradeneeded = () => request.result.createObjectStore('edits').put(Uint8Array.from(file), key);
    return new Promise((done) => (request.onsuccess = () => done(request.result.close())));
  }, record);
  expect(await (await visit(url)).holes()).toEqual([6]);
  expect(await (await visit((await serve()).url)).holes()).toEqual([6]);
});

test('the download of earlier edits goes into Import and bake --edits, without a material that is gone', async () => {
  const floor = (last: string) =>
    nbtFile(spongeTags([4, 1, 4], [...Array<string>(15).fill('minecraft:stone'), `minecraft:${last}`]));
  const { box, serve, visit } = await setUp({ 'yard.schem': await floor('gold_block') });
  const first = await serve();
  const earlier = await visit(first.url);
  await earlier.set([0, 1, 0], 'minecraft:gold_block');
  await earlier.set([0, 1, 3], 'minecraft:stone');
  await earlier.page.close();
  await first.close();

  box.write('yard.schem', await floor('dirt'));
  const { page, press, toggle, choose, notices, voxelAt } = await visit((await serve(first.port)).url);
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download')]);
  await press('Dismiss');
  await toggle('voxleaf');
  await toggle('Building');
  await choose('Import edits…', [await download.path()]);
  await eventually(notices).toContainEqual(expect.stringContaining('left out: minecraft:gold_block (1)'));
  expect([await voxelAt(0, 1, 0), (await voxelAt(0, 1, 3)) > 0]).toEqual([0, true]);

  box.write('earlier.edits', readFileSync(await download.path()));
  const { status, stderr } = await box.run('bake', 'yard.schem', '--edits', 'earlier.edits');
  expect([status, stderr]).toEqual([0, expect.stringContaining('left out: minecraft:gold_block (1)')]);
  const level = await openLevel(box.read('yard.voxleaf'));
  expect(level.materials[await level.voxelAt(0, 1, 3)].name).toBe('minecraft:stone');
});

test('after Revert, Ctrl+Z and Ctrl+Y change nothing', async () => {
  const { serve, visit } = await setUp();
  const { page, toggle, press, voxelAt, holes } = await visit((await serve()).url);
  await page.evaluate(async () => {
    const { world, walk } = viewer.current!;
    const hit = () => world.level.raycast([3.5, 2.5, 5], [0, 0, -1]);
    await walk.interaction.digger.place((await hit())!);
    await walk.interaction.digger.break((await hit())!);
    await walk.interaction.digger.break((await hit())!);
  });
  await page.keyboard.press('Control+z');
  await eventually(holes).toEqual([]);
  await page.evaluate(() => viewer.current!.world.level.setVoxel(7, 2, 1, 0));
  await toggle('voxleaf');
  await toggle('Building');
  await page.getByText('Revert all edits…').click();
  await press('Revert');
  await eventually(holes).toEqual([]);
  for (const key of ['Control+z', 'Control+y', 'Control+y']) {
    await page.keyboard.press(key);
    await page.evaluate(() => viewer.current!.world.level.settled());
    expect([await voxelAt(3, 2, 2), await voxelAt(3, 2, 1)]).toEqual([0, WALL]);
  }
});

test('a hole dug straight down at the start is no endless fall, after R, a reload or bake --edits', async () => {
  const { box, serve, visit } = await setUp();
  const { page, position, reload, voxelAt } = await visit((await serve()).url);
  const [x, y, z] = await position();
  const standsOnFloor = async () => {
    await page.waitForFunction((floor) => {
      const { grounded, position } = viewer.current!.walk.walker;
      return grounded && position[1] === floor;
    }, y);
    expect(await position()).not.toEqual([x, y, z]);
  };
  await page.mouse.click(320, 300);
  await page.waitForFunction(() => document.pointerLockElement && viewer.current!.walk.walker.grounded);
  await page.evaluate('new Promise((done) => setTimeout(() => requestAnimationFrame(done), 100))');
  await page.evaluate(() => {
    viewer.current!.walk.walker.pitch = -Math.PI / 2;
    viewer.current!.walk.interaction.aim();
  });
  await page.mouse.down();
  await page.mouse.up();
  await page.waitForFunction(() => viewer.current!.walk.walker.position[1] < 0);
  await standsOnFloor();
  await page.keyboard.press('r');
  await standsOnFloor();
  await reload();
  expect(await voxelAt(x, y - 1, z)).toBe(0);
  await standsOnFloor();

  box.write('dug.edits', await page.evaluate(() => viewer.current!.world.level.exportEdits()));
  expect(await box.run('bake', 'shed.vox', '--edits', 'dug.edits')).toMatchObject({ status: 0, stderr: '' });
  const level = await openLevel(box.read('shed.voxleaf'));
  const [startX, startY, startZ] = level.content.start.position;
  expect([await level.voxelAt(x, y - 1, z), (await level.voxelAt(startX, startY - 1, startZ)) > 0]).toEqual([0, true]);
});

test('the walker walks in a page that may not use gamepads', async () => {
  const { serve, visit } = await setUp();
  const { url } = await serve();
  const { page, reload, hold, position, notices } = await visit(url);
  await page.route(url, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), 'permissions-policy': 'gamepad=()' } });
  });
  await reload();
  await expect(page.evaluate(() => navigator.getGamepads())).rejects.toThrow('SecurityError');
  const start = await position();
  await hold('w', () => eventually(position).not.toEqual(start));
  expect(await notices()).toEqual([]);
});
