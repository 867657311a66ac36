import { describe, expect, test } from 'vitest';
import { driveEditor } from '../tools/editor/drive.js';
import { HOUSE_FILES, core, expectHouseDrawn, git, serve, usePages } from './fixtures.js';

const open = usePages();

describe.each(Object.entries({ 'the tarball, with no three': core, 'a git URL': git }))('from %s', (_, project) => {
  project.write(HOUSE_FILES);
  const voxleaf = (...args: string[]) => project.run('npx', '--no', '--', 'voxleaf', ...args);

  test('bake writes a pack that verifies', async () => {
    await voxleaf('bake', 'house.level.json', '-o', 'baked.voxleaf', '--threads', '2');
    await voxleaf('verify', 'baked.voxleaf', '--rays', '1000');
    const info = JSON.parse((await voxleaf('info', 'baked.voxleaf', '--json')).stdout);
    expect(info.bounds).toEqual({ min: [0, 0, 0], max: [18, 6, 10] });
  });

  test('view draws the level', async () => {
    const { url } = await serve(project, 'voxleaf', 'view', 'house.level.json');
    const { page } = await open(url, { width: 320, height: 180 });
    await page.addStyleTag({
      content: 'body * { visibility: hidden !important } body canvas[data-engine] { visibility: visible !important }',
    });
    await expectHouseDrawn(page);
  });

  test('edit bakes a voxel file in the page, and saves the leaf that is fitted to a room', async () => {
    project.write({ 'raw/house.vox': HOUSE_FILES['house.vox'] });
    const { url } = await serve(project, 'voxleaf', 'edit', 'raw/house.vox');
    const user = driveEditor((await open(url, { width: 900, height: 540 })).page);
    await user.settled();
    await user.press('2', 'z', 'f');
    await user.click(12.5, 1, 6.5);
    await user.press('Control+s');
    await expect.poll(() => project.list('raw')).toContain('house.level.json');
    expect(JSON.parse(project.read('raw/house.level.json')).leaves).toMatchObject([
      { min: [10, 1, 2], max: [16, 5, 8] },
    ]);
  });
});
