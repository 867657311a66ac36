import { afterAll, afterEach, beforeEach, expect, test } from 'vitest';
import { view } from '../../../tools/viewer/commands.js';
import { useBrowser } from '../../support/browser.js';
import { drive, eventually } from './drive.js';
import { writeHouse } from './house.js';

const browser = useBrowser({ viewport: { width: 480, height: 270 } });
const server = await view((await writeHouse()).level, { port: 0, open: false });
afterAll(() => server.close());

let user: ReturnType<typeof drive>;
beforeEach(async () => {
  user = drive(await browser.open(server.url));
  await user.shows('house');
});
afterEach(() => user.page.close());

const reaches = (axis: number, value: number) => () =>
  eventually(async () => (await user.position())[axis]).toBeCloseTo(value, 1);
const walker = () => user.page.evaluate(() => (({ yaw, mode }) => ({ yaw, mode }))(viewer.current!.walk.walker));

test('keys walk into a prop, open a door, jump, fly and go back, and the mouse looks around', async () => {
  const { page, hold, text } = user;
  await hold('a', reaches(2, 3.3));
  await page.keyboard.press('r');
  await hold('w', reaches(0, 7.7));
  expect(await text('.prompt')).toBe('E Open <b>hall</b>');
  await page.keyboard.press('e');
  await hold('w', reaches(0, 15.7));
  await hold('Space', () => page.waitForFunction(() => viewer.current!.walk.walker.position[1] > 1.5));
  await page.keyboard.press('f');
  await hold('Space', reaches(1, 3.2));

  await page.mouse.click(240, 100);
  await page.waitForFunction(() => document.pointerLockElement);
  const before = (await walker()).yaw;
  await page.mouse.move(340, 100, { steps: 4 });
  await eventually(async () => (await walker()).yaw).toBeLessThan(before - 0.1);
});

test('a thumb on the left walks, and one on the right looks', async () => {
  const session = await user.page.context().newCDPSession(user.page);
  const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...points: number[][]) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y]) => ({ x, y })) });
  await touch('touchStart', [220, 200]);
  await touch('touchMove', [220, 140]);
  await reaches(0, 7.7)();
  await touch('touchEnd');
  await touch('touchStart', [300, 200]);
  await touch('touchMove', [400, 200]);
  await touch('touchEnd');
  await eventually(async () => (await walker()).yaw).toBeCloseTo(-Math.PI / 2 - 0.5);
});

test('the switch, the split and the difference view show fewer triangles and the same picture', async () => {
  const { page, count, text } = user;
  await eventually(() => text('.saving')).toContain('fewer leaves');
  const culled = await count('Triangles');
  expect(culled).toBeGreaterThan(0);
  await page.keyboard.press('o');
  await eventually(() => text('.saving')).toContain('as many triangles');
  const unculled = await count('Triangles');
  expect(unculled).toBeGreaterThan(2 * culled);

  await page.keyboard.press('v');
  const labels = () => page.locator('.labels strong').allInnerTexts();
  await eventually(labels).toEqual([culled, unculled].map((value) => `${value.toLocaleString('en')} triangles`));
  await page.keyboard.press('v');
  await eventually(labels).toEqual(['0 pixels differ']);

  // Frozen and turned, the two pictures do differ: only one has the rooms behind the walls.
  await page.keyboard.press('x');
  await user.hold('Space', () => eventually(labels).not.toEqual(['0 pixels differ']));
  expect(await count('Triangles')).toBe(culled);
  await page.keyboard.press('x');
  await eventually(labels).toEqual(['0 pixels differ']);
  expect([await user.position(), (await walker()).mode]).toEqual([[5, 1, 5], 'walk']);
});

test('the minimap shows each state of a leaf in the colour of its legend', async () => {
  const shown = () =>
    user.page.evaluate(() => {
      const canvas = document.querySelector<HTMLCanvasElement>('.minimap canvas')!;
      const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
      const pixels = new Set(new Uint32Array(data.buffer));
      const isShown = ({ style }: HTMLElement) => {
        const [red, green, blue] = style.background.match(/\d+/g)!.map(Number);
        return pixels.has(0xff000000 + (blue << 16) + (green << 8) + red);
      };
      return [...document.querySelectorAll<HTMLElement>('.swatch')]
        .filter(isShown)
        .map((i) => i.parentNode!.textContent);
    });
  await user.page.evaluate(() => viewer.current!.world.setDoor('<b>hall</b>', true));
  await eventually(shown).toEqual(expect.arrayContaining(['current', 'drawn', 'unloaded']));
  // Rooms behind the walls load while occlusion is off, and go again when it is back on.
  const resident = () => user.page.evaluate(() => viewer.current!.world.stats.resident);
  const bySight = await resident();
  await user.page.keyboard.press('o');
  await eventually(resident).toBeGreaterThan(bySight);
  await user.page.keyboard.press('o');
  await eventually(shown).toContain('resident');
  await eventually(resident).toBeLessThanOrEqual(bySight);
});

test('the tour shows its captions as text, opens its way, and ends at a key', async () => {
  const { page, text } = user;
  await page.keyboard.press('t');
  await eventually(() => text('.caption')).toBe('The <i>porch</i>');
  await eventually(() => text('.caption')).toBe('The hall');
  expect(await page.evaluate(() => viewer.current!.world.level.isDoorOpen('<b>hall</b>'))).toBe(true);
  await page.keyboard.press('s');
  await eventually(() => text('.caption')).toBe('');
});

test('the panel sets modes, presets and sizes, and hands the keys back', async () => {
  const { page, control, toggle, count } = user;
  await toggle('voxleaf');
  await control('Mode').locator('select').selectOption('off');
  await eventually(() => count('Leaves drawn')).toBe(await count('Leaves in all'));
  await control('Wireframe').click();
  await control('Leaf boxes (B)').click();
  await page.keyboard.press('o');
  await eventually(() => control('Mode').locator('.lil-display').innerText()).toBe('full');

  await toggle('Graphics');
  await control('Preset').locator('select').selectOption('low');
  const state = () =>
    page.evaluate(() => {
      const { world, display, walk } = viewer.current!;
      const { antialias } = display.renderer.domElement.getContext('webgl2')!.getContextAttributes()!;
      const { frameCap } = display.loop.settings;
      const hasBoxes = walk.boxes.geometry.attributes.position?.count > 0;
      return {
        ...world.settings,
        frameCap,
        antialias,
        hasBoxes,
        wireframe: world.wireframe,
        height: walk.walker.height,
      };
    });
  await eventually(state).toMatchObject({
    viewDistance: 128,
    frameCap: 30,
    antialias: false,
    wireframe: true,
    hasBoxes: true,
  });
  await control('Smooth light').click();
  expect(await control('Preset').locator('.lil-display').innerText()).toBe('custom');
  await control('Body height').locator('input').fill('1');
  await page.keyboard.press('Enter');
  await eventually(state).toMatchObject({ smoothLight: true, height: 1 });
  await user.hold('w', reaches(0, 8 - 1 / 6));
});
