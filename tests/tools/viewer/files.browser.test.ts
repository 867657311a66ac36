import { readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { writeVox } from 'voxleaf/bake';
import { exportSite, view } from '../../../tools/viewer/commands.js';
import { useBrowser } from '../../support/browser.js';
import { FLOOR, WALL, modelFromPlan } from '../../support/levels.js';
import { drive, eventually } from './drive.js';
import { houseFile, writeHouse } from './house.js';

const browser = useBrowser({ viewport: { width: 480, height: 270 }, webgpu: true });
const house = await writeHouse();
const shed = house.write('../shed.vox', writeVox(modelFromPlan('####\n#..#\n####', { scale: 2 })));
const server = await view([shed, house.level], { port: 0, open: false });
afterAll(() => server.close());

let user: ReturnType<typeof drive>;
afterEach(() => user.page.close());

async function open(name: string, url = `${server.url}#level=${name}`) {
  user = drive(await browser.open(url));
  await user.shows(name);
  expect(await user.text('.notices')).toBe('');
  return user;
}

const models = () => user.page.evaluate(() => viewer.current!.world.furnishings.stats.models);
const voxelAt = (...at: [number, number, number]) =>
  user.page.evaluate((voxel) => viewer.current!.world.level.voxelAt(...voxel), at);
const saved = () => user.page.evaluate(() => viewer.current!.world.level.save());

/** Takes the pointer, and looks at a point. */
async function aimAt(...target: [number, number, number]) {
  const { page } = user;
  if (!(await page.evaluate(() => !!document.pointerLockElement))) await page.mouse.click(240, 200);
  await page.waitForFunction(() => document.pointerLockElement);
  const nextFrames = () => page.evaluate('new Promise((done) => setTimeout(() => requestAnimationFrame(done), 100))');
  await nextFrames();
  await page.evaluate((point) => {
    viewer.current!.walk.walker.lookAt(point);
    viewer.current!.walk.interaction.aim();
  }, target);
}

async function click(button: 'left' | 'right') {
  await user.page.mouse.down({ button });
  await user.page.mouse.up({ button });
}

test('levels are chosen from the list, picked or dropped, and a bad file leaves the last one on show', async () => {
  const { page, toggle, control, choose, drop, shows, text } = await open('shed', server.url);
  await toggle('voxleaf');
  await choose('Open a file…', [house.write('../<img src=x>.vox', 'not voxels')]);
  expect(await text('.notice.error span')).toMatch(/^<img src=x>\.vox: /);
  await drop([house.level]);
  await eventually(() => text('.notices')).toMatch(/house\.level\.json: .*house\.vox.*choose both files/);
  await drop([house.write('../cut.voxleaf', 'VOXLEAF')]);
  await eventually(() => text('.notices')).toMatch(/^cut\.voxleaf: /);
  expect(await text('.hud h1')).toBe('shed');

  await drop([dirname(house.level)]);
  await shows('house');
  await eventually(models).toBe(1);
  expect(await page.evaluate(() => viewer.current!.world.level.url)).toBeUndefined();

  await control('Level').locator('select').selectOption('shed');
  await shows('shed');
  await choose('Open a file…', [house.voxels, house.level, ...house.assets]);
  await shows('house');
  await eventually(models).toBe(1);
  expect(await text('.notices')).toBe('');
  expect(await page.locator('.display, .walk, .lil-root').count()).toBe(3);
});

test('the mouse breaks, picks and places; edits undo, survive a reload, and go out to a file and back', async () => {
  const { page, shows, toggle, choose } = await open('house');
  await aimAt(5.5, 2.5, 8);
  expect(await voxelAt(5, 2, 8)).toBe(WALL);
  await click('left');
  await eventually(() => voxelAt(5, 2, 8)).toBe(0);
  await page.keyboard.press('Control+z');
  await eventually(() => voxelAt(5, 2, 8)).toBe(WALL);
  await page.keyboard.press('Control+Shift+z');
  await aimAt(6.5, 1, 6.5);
  await page.keyboard.press('q');
  await click('right');
  const edited = async () => [await voxelAt(5, 2, 8), await voxelAt(6, 1, 6)];
  await eventually(edited).toEqual([0, FLOOR]);

  await saved();
  await page.reload();
  await shows('house');
  expect(await edited()).toEqual([0, FLOOR]);
  await toggle('voxleaf');
  await toggle('Building');
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export edits').click()]);
  expect(download.suggestedFilename()).toBe('house.edits');
  await page.getByText('Revert all edits…').click();
  await page.getByRole('button', { name: 'Revert', exact: true }).click();
  await eventually(edited).toEqual([WALL, 0]);
  await choose('Import edits…', [await download.path()]);
  await eventually(edited).toEqual([0, FLOOR]);
});

test('edits of an earlier version are offered, and a failed save is shown', async () => {
  const { page, drop, shows, text } = await open('shed');
  const version = (leaves: object[]) =>
    house.write('draft.json', JSON.stringify({ voxels: houseFile.voxels, start: houseFile.start, leaves }));
  await drop([version([]), house.voxels]);
  await shows('draft');
  await page.evaluate(() => viewer.current!.world.level.setVoxel(5, 2, 8, 0));
  await drop([version([{ name: 'nook', min: [2, 1, 2], max: [4, 3, 4] }]), house.voxels]);
  await eventually(() => text('.notices')).toContain('another version');
  await page.locator('.progress').waitFor({ state: 'detached' });
  expect(await voxelAt(5, 2, 8)).toBe(WALL);
  await page.getByRole('button', { name: 'Apply' }).click();
  await eventually(() => page.evaluate(() => viewer.current!.world.level.strandedEdits.length)).toBe(0);
  expect(await voxelAt(5, 2, 8)).toBe(0);

  await page.evaluate(async () => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('the disk is full', 'QuotaExceededError');
    };
    await viewer.current!.world.level.setVoxel(5, 3, 8, 0);
  });
  await eventually(() => text('.notices')).toMatch(/could not be saved.*the disk is full\s+Export edits/);
});

test('the WebGPU switch keeps the place, and the picture still matches frustum culling', async () => {
  const { page, toggle, control, text, count, hold, position } = await open('house');
  await hold('s', () => eventually(async () => (await position())[0]).toBeCloseTo(2.3));
  await toggle('voxleaf');
  await toggle('Graphics');
  await control('WebGPU').click();
  await page.waitForFunction(() => viewer.current!.display.renderer.domElement.getContext('webgpu'));
  await page.keyboard.press('v');
  await page.keyboard.press('v');
  await eventually(() => text('.labels strong')).toBe('0 pixels differ');
  expect(await count('Draw calls')).toBeGreaterThan(0);
  expect((await position())[0]).toBeCloseTo(2.3);
  const colours = await page.evaluate(() => {
    const context = document.querySelector<HTMLCanvasElement>('canvas.comparison')!.getContext('2d')!;
    return new Set(new Uint32Array(context.getImageData(0, 0, 480, 270).data.buffer)).size;
  });
  expect(colours).toBeGreaterThan(3);
});

test('an exported site works from a sub-path of a host that knows nothing of ranges', async () => {
  const site = join(house.top, 'site');
  await exportSite(house.level, site);
  const page = await browser.open();
  const base = browser.url('/some/deep path/');
  const files = readdirSync(site, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  const fetched = new Set<string>();
  await page.context().route('**', (route) => {
    const path = paths.find((file) => new URL(relative(site, file), base).href === route.request().url());
    if (path) fetched.add(relative(site, path));
    return route.fulfill(path ? { path } : { status: 404 });
  });
  user = drive(page);
  await page.goto(`${base}index.html`);
  await user.shows('house');
  await eventually(models).toBe(1);
  expect(fetched).toContain('levels/house/floor.png');
  expect(await user.count('Triangles')).toBeGreaterThan(0);
  expect(await user.text('body')).not.toContain('Dismiss');
});
