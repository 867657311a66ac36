import type { Page } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { modelFromFunction, writeVox } from 'voxleaf/bake';
import { view } from '../../../tools/viewer/commands.js';
import { useBrowser } from '../../support/browser.js';
import { drive, eventually, openWindow } from './drive.js';
import { writeHouse } from './house.js';

const browser = useBrowser();
const house = await writeHouse();
const statue = house.write(
  'statue.vox',
  writeVox(modelFromFunction(() => 1, { size: [6, 9, 6], palette: [0xcc8844] })),
);
const server = await view(house.level, { port: 0, open: false });
afterAll(() => server.close());

async function openHouse(width: number, height: number, hasTouch = false) {
  const user = drive(await (await openWindow(browser, { width, height }, hasTouch))(server.url));
  await user.shows('house');
  return user;
}

const voxelAt = (page: Page, x: number) => page.evaluate((at) => viewer.current!.world.level.voxelAt(at, 2, 5), x);

test('on a phone, touch alone opens a door, breaks, places and flies, and the figures unfold', async () => {
  const { page, position, text } = await openHouse(360, 640, true);
  const session = await page.context().newCDPSession(page);
  const hold = async (points: { x: number; y: number }[], until: () => Promise<unknown>) => {
    for (const [index, point] of points.entries())
      await session.send('Input.dispatchTouchEvent', {
        type: index ? 'touchMove' : 'touchStart',
        touchPoints: [point],
      });
    await until();
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  };
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const walkTo = (x: number) =>
    hold(
      [400, 340].map((y) => ({ x: 60, y })),
      () => eventually(async () => (await position())[0]).toBeCloseTo(x, 1),
    );

  await walkTo(7.7);
  expect(await text('.prompt')).toBe('Tap here: Open <b>hall</b>');
  await page.tap('.prompt');
  await walkTo(15.7);
  await button('Break').tap();
  await eventually(() => voxelAt(page, 16)).toBe(0);
  await page.waitForFunction(() => viewer.current!.walk.interaction.outline.position.x > 16.5);
  await button('Place').tap();
  await eventually(() => voxelAt(page, 16)).not.toBe(0);
  await button('Fly').tap();
  await hold(
    [(await button('Up').boundingBox())!].map(({ x, y }) => ({ x: x + 20, y: y + 20 })),
    () => eventually(async () => (await position())[1]).toBeCloseTo(3.2, 1),
  );

  expect(await page.getByText('Draw calls').isVisible()).toBe(false);
  await page.getByText('Figures').tap();
  expect(await page.getByText('Draw calls').isVisible()).toBe(true);
  await page.keyboard.press('h');
  expect([await button('Break').isVisible(), await text('.help')]).toEqual([false, expect.stringContaining('Shift')]);
});

test.each([
  [960, 540, false],
  [800, 450, false],
  [640, 360, true],
  [360, 640, true],
])('at %d×%d nothing covers the switch, minimap, count or help', async (width, height, hasTouch) => {
  const { page } = await openHouse(width, height, hasTouch);
  await page.evaluate(() => {
    const { walk, opened } = viewer.current!;
    walk.frozen = true;
    walk.view.comparison = 'difference';
    opened.edits.revert();
  });
  await page.getByText('Culling is frozen').waitFor();
  const panels = ['.switch', '.minimap', '.labels', '.help', '.caption', '.notice', '.lil-root'];
  await page.locator('.labels strong').waitFor();
  const boxes = await page.evaluate(
    (selectors) => selectors.map((selector) => document.querySelector(selector)!.getBoundingClientRect().toJSON()),
    panels,
  );
  for (const [at, kept] of panels.slice(0, 3).entries())
    for (const other of panels.slice(at + 1)) {
      const [a, b] = [boxes[at], boxes[panels.indexOf(other)]];
      expect(Math.min(a.width, b.width), `${kept} and ${other} are shown`).toBeGreaterThan(0);
      const overlaps = a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
      expect(overlaps, `${other} over ${kept}`).toBe(false);
    }
  const [help, menu] = ['.help', '.lil-root'].map((selector) => boxes[panels.indexOf(selector)]);
  expect(help.right <= menu.left || help.top >= menu.bottom, 'the help is clear of the menu').toBe(true);
});

test('the saving is counted again when a door opens or the screen turns', async () => {
  const { page, text } = await openHouse(480, 270);
  const changes = [
    () => page.evaluate(() => viewer.current!.world.setDoor('<b>hall</b>', true)),
    () => page.setViewportSize({ width: 270, height: 480 }),
  ];
  for (const change of changes) {
    await page.evaluate(() => (viewer.current!.walk.view.comparison = 'split'));
    await eventually(() => text('.saving')).toContain('fewer triangles');
    await page.keyboard.press('o');
    await eventually(() => text('.saving')).toContain('as many triangles');
    await change();
    await eventually(() => text('.saving')).toContain('behind walls');
  }
});

test('a dropdown that was only clicked leaves F to the walker', async () => {
  const { page, control } = await openHouse(960, 400);
  await control('Mode').locator('select').click();
  await page.keyboard.press('Escape');
  await control('Mode').locator('select').focus();
  await page.keyboard.press('f');
  expect(await page.evaluate(() => [viewer.current!.world.culling, viewer.current!.walk.walker.mode])).toEqual([
    'full',
    'fly',
  ]);
});

test('a model with no inside is orbited until the user moves, and a reload keeps it and the preset', async () => {
  const { page, drop, shows, toggle, control, text } = await openHouse(960, 400);
  const isOrbiting = () => page.evaluate(() => viewer.current!.walk.orbiting);
  expect(await isOrbiting()).toBe(false);
  await drop([statue]);
  await shows('statue');
  await toggle('Graphics');
  await control('Preset').locator('select').selectOption('medium');
  await eventually(() => text('.caption')).toContain('turn the model');

  await page.reload();
  await shows('statue');
  expect([await isOrbiting(), await page.evaluate(() => viewer.graphics.frameCap)]).toEqual([true, 60]);
  expect(await page.locator('.help').isVisible()).toBe(false);
  await page.keyboard.press('Space');
  await eventually(isOrbiting).toBe(false);
  await page.waitForFunction(() => viewer.current!.walk.walker.grounded);

  await page.evaluate(() => void indexedDB.deleteDatabase('voxleaf-viewer'));
  await page.reload();
  await shows('house');
  await eventually(() => text('.notice')).toContain('no copy of statue.vox');
});

test("a 503 on the site's list of levels is shown, and can be tried again", async () => {
  const { page, shows, text } = await openHouse(480, 270);
  await page.route('**/voxleaf-site.json', (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.reload();
  expect(await text('.notice')).toContain('503');
  await page.getByRole('button', { name: 'Try again' }).click();
  await shows('house');
});

test('network errors make one notice with no address, which goes when the host is back', async () => {
  const { page } = await openHouse(480, 270);
  await page.route('**/levels/**', (route) => route.fulfill({ status: 503 }));
  onTestFinished(() => page.unrouteAll());
  await page.evaluate(() => {
    for (const model of ['props/old crate.gltf?1', 'props/old crate.gltf?2'])
      viewer.current!.world.furnishings.addProp({ model, position: [6, 1, 5] });
  });
  const notices = () => page.locator('.notice span').allInnerTexts();
  await eventually(notices).toEqual([
    expect.stringMatching(/^(?!.*http).*(crate.gltf\S*|house.voxleaf) could not be fetched/),
  ]);
  await page.unrouteAll();
  await eventually(notices).toEqual([]);
});

test('while a level loads, the picture and the minimap show what has come', async () => {
  const page = await (await openWindow(browser, { width: 480, height: 400 }))(`${server.url}icon.svg`);
  const held = new Promise<() => Promise<void>>((hold) => {
    void page.context().route('**/*.gltf', (route) => hold(() => route.continue()));
  });
  await page.goto(server.url);
  const user = drive(page);
  await eventually(() => user.count('Triangles')).toBeGreaterThan(0);
  expect(await page.locator('.progress').isVisible()).toBe(true);
  await (
    await held
  )();
  await user.shows('house');
});
