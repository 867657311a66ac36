import { readFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { expect, onTestFinished, test } from 'vitest';
import { type Vec3, boxContains, openLevel } from 'voxleaf';
import { readVoxels } from 'voxleaf/bake';
import { edit } from '../../../tools/editor/command.js';
import { useBrowser } from '../../support/browser.js';
import { walkFrom } from '../../support/on-foot.js';
import { Sandbox } from '../cli/run-cli.js';
import { eventually } from '../viewer/drive.js';
import { driveEditor } from './drive.js';

const browser = useBrowser({ viewport: { width: 1000, height: 560 } });

async function openNew(box = new Sandbox()) {
  const server = await edit(box.path('new.level.json'), { port: 0, open: false });
  const user = driveEditor(await browser.open(server.url));
  onTestFinished(async () => {
    await user.page.close();
    await server.close();
  });
  await user.settled();
  return { ...user, box };
}

test('a furnished house of two storeys is built from nothing, saved, exported and walked, by mouse alone', async () => {
  const { page, box, button, click, drag, dragHandle, settled } = await openNew();
  // The second and third rooms are drawn a little off the walls that they are to share.
  await drag([-24.5, 1, -12.5], [0.5, 1, 16.5]);
  await drag([1.5, 1, -11.5], [22.5, 1, 2.5]);
  await drag([-0.5, 1, 3.5], [21.5, 1, 15.5]);
  await button('Doorway').click();
  await click(1.5, 1, -5);
  await click(0.5, 1, 10);
  await button('Window').click();
  await click(22.5, 1, -5);
  await button('Prop').click();
  await button('Add basic furniture').click();
  await page.locator('option', { hasText: 'bed.vox' }).waitFor({ state: 'attached' });
  for (const [x, z] of [[-20, 11], [16, -7], [16, 10]]) await click(x, 1, z); // oxfmt-ignore
  await button('Select area').click();
  await drag([-28, 1, -15], [26, 1, 19]);
  await button('Copy').click();
  await button('Stairs').click();
  await drag([-19.5, 1, -10.5], [-6.5, 1, -10.5]);
  await button('Storey above').click();
  await button('Paste').click();
  await click(0, 11, 3);
  await button('Storey below').click();
  await click(-10, 1, 4);
  await dragHandle('Drag the east side', [2, 0, 0]);

  await button('Save').click();
  await button('Export pack').click();
  await page.getByText('Saved new.voxleaf').waitFor();
  expect(await box.run('bake', 'new.level.json', '-o', 'cli.voxleaf')).toMatchObject({ status: 0, stderr: '' });
  expect(box.read('new.voxleaf')).toEqual(box.read('cli.voxleaf'));
  const level = await openLevel(box.read('new.voxleaf'));
  const { leaves, doors, props, start } = level.content;
  expect(leaves.map(({ min, max }) => [...min, ...max].join())).toEqual([
    '-24,1,-12,2,10,16',
    '3,1,-12,22,10,2',
    '3,1,3,22,10,16',
    '-24,11,-12,0,20,16',
    '1,11,-12,22,20,2',
    '1,11,3,22,20,16',
  ]);
  expect([doors.map(({ min }) => min[0]), props.map(({ position }) => level.leafAt(...position))]).toEqual([
    [2, 2, 0, 0],
    [0, 1, 2, 3, 4, 5],
  ]);
  await level.dispose();

  const [download] = await Promise.all([page.waitForEvent('download'), button('Export .vox').click()]);
  const { voxels } = await readVoxels(readFileSync(await download.path()), 'export.vox');
  const feet = start.position.map(Math.floor) as Vec3;
  const places = walkFrom(feet, (...voxel) => voxels.get(...voxel) > 0, { width: 2, height: 6 });
  expect(
    leaves.filter((room) => !places.some((place) => boxContains(room, ...place))),
    'out of reach',
  ).toEqual([]);

  await button('Walk').click();
  await page.locator('.walking .hud').waitFor();
  await page.locator('.progress').waitFor({ state: 'detached' });
  await page.mouse.click(700, 120);
  await page.waitForFunction(() => document.pointerLockElement);
  await page.evaluate(() => {
    const { walker } = app.editor!.walk!.mode;
    walker.teleport([-3, 1, -5]);
    walker.lookAt([9, 6, -5]);
  });
  await page.getByText('Open door 1').waitFor();
  await page.mouse.down();
  await page.mouse.up();
  await eventually(async () => {
    await page.mouse.wheel(0, -100);
    return page.evaluate(() => app.editor!.walk!.mode.walker.position[0]);
  }).toBeGreaterThan(4);
  await settled();
}, 240_000);

test('boxes are filled, painted and carved by dragging, with a material made from an image', async () => {
  const red = encode({ width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) });
  const user = await openNew(new Sandbox({ 'art/red.png': red }));
  const { page, box, button, choose, drag, file, settled, colorAt } = user;
  await button('Fill').click();
  await drag([-9.5, 1, 0.5], [9.5, 1, 9.5]);
  await button('Paint').click();
  await page.getByLabel('Name to add').fill('rug');
  await button('Add material').click();
  await choose('Choose a texture…', [box.path('art/red.png')]);
  await eventually(async () => (await file()).materials.rug).toEqual({ new: true, texture: 'textures/red.png' });
  await drag([0.5, 3, 0.5], [19.5, 3, 9.5]);
  await button('Carve').click();
  await drag([-9.5, 3, 0.5], [-5.5, 3, 9.5]);
  expect((await file()).edits).toEqual([
    { min: [-10, 1, 0], max: [10, 3, 10], material: 'plaster' },
    { min: [0, 1, 0], max: [20, 3, 10], material: 'rug', paint: true },
    { min: [-10, 1, 0], max: [-5, 3, 10], material: 'air' },
  ]);
  const [painted, lawn] = [await colorAt(5, 3, 5), await colorAt(15, 1, 5)];
  expect([painted[0] > 2 * painted[1], lawn[1] > lawn[0]]).toEqual([true, true]);

  // A second new level offers the work of the first.
  await button('New').click();
  await page.getByRole('heading', { name: 'untitled' }).waitFor();
  await settled();
  await drag([-9.5, 1, 0.5], [9.5, 1, 9.5]);
  await button('New').click();
  await button('Restore').waitFor();
  await eventually(async () => (await file()).rooms).toBeUndefined();
  await button('Restore').click();
  await eventually(async () => (await file()).rooms?.length).toBe(1);
});
