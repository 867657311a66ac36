import { decode } from 'fast-png';
import type { Page } from 'playwright-core';
import type { Vec3 } from 'voxleaf';
import type { App } from '../../../tools/editor/app.js';
import { drive } from '../viewer/drive.js';

declare global {
  const app: App;
}

/** What a person does to the level tool, with the mouse and the keyboard. Points are in the level's coordinates. */
export function driveEditor(page: Page) {
  const { drop, choose } = drive(page);
  const frames = () => page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  const settled = async () => {
    await page.waitForFunction('window.app?.editor?.isSettled');
    await frames();
  };
  const pixelOf = (point: Vec3) =>
    page.evaluate((position): [number, number] => {
      const { left, top } = app.editor!.display.element.getBoundingClientRect();
      const { x, y } = app.editor!.workspace.cameras.project(position)!;
      return [left + x, top + y];
    }, point);
  const dragPixels = async (from: [number, number], to: [number, number]) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 2 });
    await page.mouse.up();
    await settled();
  };
  return {
    page,
    drop,
    choose,
    settled,
    /** The red, green and blue that the page shows at a point. */
    colorAt: async (...point: Vec3) => {
      const [x, y] = await pixelOf(point);
      return Array.from(decode(await page.screenshot({ clip: { x, y, width: 1, height: 1 } })).data).slice(0, 3);
    },
    doubleClick: async (...point: Vec3) => {
      await page.mouse.dblclick(...(await pixelOf(point)));
      await settled();
    },
    file: () =>
      page.evaluate(() =>
        app.editor!.document.typing.idle.then(() => JSON.parse(JSON.stringify(app.editor!.document.file))),
      ),
    voxelAt: (...voxel: Vec3) => page.evaluate((at) => app.editor!.document.model.voxels.get(...at), voxel),
    button: (name: string | RegExp) => page.getByRole('button', { name, exact: true }),
    press: async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
      await settled();
    },
    click: async (...point: Vec3) => {
      await page.mouse.click(...(await pixelOf(point)));
      await settled();
    },
    drag: async (from: Vec3, to: Vec3) => dragPixels(await pixelOf(from), await pixelOf(to)),
    dragHandle: async (title: string, by: Vec3) => {
      const { x, y, width, height } = (await page.getByTitle(title).boundingBox())!;
      const { min } = await page.evaluate(() => app.editor!.workspace.selectedBox!);
      const [from, to] = [await pixelOf(min), await pixelOf([min[0] + by[0], min[1] + by[1], min[2] + by[2]])];
      await dragPixels(
        [x + width / 2, y + height / 2],
        [x + width / 2 + to[0] - from[0], y + height / 2 + to[1] - from[1]],
      );
    },
    type: async (label: string, text: string) => {
      await page.getByLabel(label, { exact: true }).click({ clickCount: 3 });
      await page.keyboard.type(text);
      await page.keyboard.press('Enter');
      await page.evaluate(() => app.editor!.document.typing.idle);
      await settled();
    },
    download: async (key: string) => {
      const [download] = await Promise.all([page.waitForEvent('download'), page.keyboard.press(key)]);
      return { name: download.suggestedFilename(), path: await download.path() };
    },
  };
}
