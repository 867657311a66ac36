import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openLevel } from 'voxleaf';
import { modelFromFunction, writeVox } from 'voxleaf/bake';
import { edit } from '../../../tools/editor/command.js';
import { servePage } from '../../../tools/server/files.js';
import { startServer } from '../../../tools/server/server.js';
import { useBrowser } from '../../support/browser.js';
import { GLASS, WALL, modelFromPlan } from '../../support/levels.js';
import { Sandbox } from '../cli/run-cli.js';
import { eventually } from '../viewer/drive.js';
import { writeHouse } from '../viewer/house.js';
import { driveEditor } from './drive.js';

const browser = useBrowser({ viewport: { width: 900, height: 540 } });
const [crate, crateBuffer] = (await writeHouse()).assets;

// Two voxels a character. Rooms are 6 wide, from x = 2, 10 and 18, and the first two share a doorway at z = 4 and 5.
const PLAN = `
  #############
  #...#...#...#
  #.......#...#
  #...#...#...#
  #############`;
const HOUSE = writeVox(modelFromPlan(PLAN, { scale: 2 }));
const WIDER_HOUSE = writeVox(modelFromPlan(PLAN.replaceAll('#\n', '##\n'), { scale: 2 }));
const room = (name: string, x: number) => ({ name, min: [x, 1, 2], max: [x + 6, 5, 8] });

async function visit(url: string) {
  const user = driveEditor(await browser.open(url));
  onTestFinished(() => user.page.close());
  return user;
}

async function open(level?: object) {
  const box = new Sandbox({
    'house.vox': HOUSE,
    ...(level && { 'house.level.json': JSON.stringify({ voxels: 'house.vox', ...level }) }),
  });
  const server = await edit(box.path('house.vox'), { port: 0, open: false });
  const user = await visit(server.url);
  onTestFinished(async () => {
    await user.page.close();
    await server.close();
  });
  await user.settled();
  await user.press('2', 'z');
  return { ...user, box, saved: () => JSON.parse(new TextDecoder().decode(box.read('house.level.json'))) };
}

test('a raw file becomes a tuned, furnished and saved level, which the CLI bakes to the same pack', async () => {
  const { page, box, file, saved, button, press, click, drag, dragHandle, type, choose, settled } = await open();
  await button('Draw leaf').click();
  await drag([2.5, 1, 2.5], [5.5, 1, 7.5]);
  expect((await file()).leaves).toEqual([{ name: 'leaf 1', min: [2, 1, 2], max: [6, 5, 8] }]);
  await press('f');
  await click(12.5, 1, 4.5);
  await press('v');
  await click(3.5, 1, 7.5);
  await dragHandle('Drag the east side', [9, 0, 0]);
  expect((await file()).leaves, 'it stops at the next leaf').toEqual([
    { name: 'leaf 1', min: [2, 1, 2], max: [10, 5, 8] },
    room('leaf 2', 10),
  ]);

  await press('x');
  await click(7.8, 1, 3.5);
  await page.keyboard.press('F2');
  await page.keyboard.type(' <b>cafe\u0301</b> \n');
  await press('v');
  await type('To x', '12');
  expect(await page.locator('.problem').innerText()).toContain('would overlap "leaf 2"');
  expect(await page.getByLabel('To x').inputValue()).toBe('8');

  await button('Prop').click();
  await choose('Add a model…', [crate, crateBuffer]);
  await page.locator('option', { hasText: 'old crate.gltf' }).waitFor({ state: 'attached' });
  await click(20, 1, 4);
  await press('r', 'o');
  await click(8.5, 1, 4.5);
  const authored = await file();
  expect(authored).toEqual({
    voxels: 'house.vox',
    leaves: [room('<b>caf\u00e9</b>', 2), room('leaf 2', 10), { name: 'leaf 3', min: [8, 1, 2], max: [10, 5, 8] }],
    props: [expect.objectContaining({ model: 'props/old crate.gltf', position: [20, 1, 4], rotation: [0, 45, 0] })],
    doors: [{ name: 'door 1', min: [8, 1, 4], max: [9, 5, 6] }],
  });

  await press(...Array<string>(8).fill('Control+z'));
  expect([await file(), await button('Undo').isDisabled()]).toEqual([{ voxels: 'house.vox' }, true]);
  await press(...Array<string>(8).fill('Control+Shift+Z'), 'Control+s');
  await page.getByText('Saved house.level.json').waitFor();
  expect(saved()).toEqual(authored);

  await page.reload();
  await settled();
  expect([await file(), await page.locator('.title small').innerText()]).toEqual([authored, 'Saved']);
  await page.keyboard.type('/caf');
  await eventually(() => page.locator('.outliner .member span:not(.swatch)').allInnerTexts()).toEqual([
    '<b>caf\u00e9</b>',
  ]);
  expect(await page.locator('.editor b').count()).toBe(0);

  await button('Export pack').click();
  await page.getByText('Saved house.voxleaf').waitFor();
  expect(await box.run('bake', 'house.level.json', '-o', 'cli.voxleaf')).toMatchObject({ status: 0, stderr: '' });
  expect(box.read('house.voxleaf')).toEqual(box.read('cli.voxleaf'));
  expect(box.read('house.vox')).toEqual(HOUSE);
});

test('the PVS, its cost and its sightlines follow merges, materials and digging, in a walk too', async () => {
  const start = { position: [13, 1, 6.5], yaw: -90, height: 1.8 };
  const user = await open({ start, leaves: [room('a', 2), room('b', 10), room('c', 18)] });
  const { page, box, file, voxelAt, button, press, click, type } = user;
  const seen = () => page.evaluate(() => [...app.editor!.workspace.analysis.leaves!.pvs!].filter((leaf) => leaf < 3));
  const verdict = () => eventually(() => page.locator('.explanation').innerText());
  await click(11, 1, 3);
  expect(await seen()).toEqual([0, 1]);
  const [[red, green, blue], hidden] = [await user.colorAt(6.5, 1, 6.5), await user.colorAt(22.5, 1, 6.5)];
  expect(green - Math.max(red, blue), 'a leaf in the PVS is green').toBeGreaterThan(30);
  expect(Math.max(...hidden), 'a hidden leaf is dark').toBeLessThan(green - 30);
  expect(await page.locator('.report tr', { hasText: 'Bytes' }).innerText()).toMatch(
    /Bytes\s+\d+ KiB\s+\d+ KiB\s+\d+%/,
  );
  await press('y');
  await click(4, 1, 4);
  await verdict().toContain('clear sightline to a');
  await click(20, 1, 4);
  await verdict().toContain('c is not in this PVS');
  await press('h');
  await eventually(() => page.locator('.key').innerText()).toMatch(/Triangles in the PVS\s+0\s*[1-9]/);

  await press('j');
  await click(11, 1, 3);
  await click(4, 1, 4);
  expect((await file()).leaves[0]).toEqual({ name: 'b', min: [2, 1, 2], max: [16, 5, 8] });
  await press('Control+z', 'i');
  await click(16.5, 3, 4.5);
  await page.getByLabel('Transparency').selectOption('See-through');
  await type('Glow, 0 to 15', '7');
  expect((await file()).materials).toEqual({ 'color-1': { kind: 'translucent', emissive: 7 } });
  await press('v');
  await click(11, 1, 3);
  expect(await seen()).toEqual([0, 1, 2]);
  await press('Control+z', 'Control+z', 'k');
  await click(17.5, 3, 4.5);
  await press('u');
  await page.getByLabel('Material').selectOption(`${GLASS}`);
  await click(20.5, 1, 6.5);
  expect([await voxelAt(17, 2, 4), await voxelAt(20, 1, 6)]).toEqual([0, GLASS]);

  await press('3');
  await page.evaluate(() => app.editor!.workspace.standAt([14.5, 1, 4.5], -Math.PI / 2));
  await press('p');
  await page.locator('.walking .hud').waitFor();
  await page.locator('.progress').waitFor({ state: 'detached' });
  await page.keyboard.press('o');
  await button('Back to editing').waitFor();
  await page.getByText('Occlusion off').waitFor();
  await page.mouse.click(700, 120);
  await page.waitForFunction(() => document.pointerLockElement);
  await user.settled();
  await page.evaluate(() => {
    app.editor!.walk!.mode.walker.lookAt([16, 2.5, 4.5]);
    app.editor!.walk!.mode.interaction.aim();
  });
  await page.mouse.down();
  await page.mouse.up();
  const walked = () => eventually(() => page.evaluate(() => app.editor!.walk!.world.level.voxelAt(16, 2, 4)));
  await walked().toBe(0);
  await page.keyboard.press('Control+z');
  await walked().toBe(WALL);
  await press('Control+y', 'p', 'Control+e');
  await page.getByText('Saved house.voxleaf').waitFor();
  const level = await openLevel(box.read('house.voxleaf'));
  expect([await level.voxelAt(16, 2, 4), await level.voxelAt(20, 1, 6)]).toEqual([0, GLASS]);
  expect(await level.visibleFrom(1)).toContain(2);
});

test('doors have a reading of their own, a budget marks leaves, and entities show whether they are awake', async () => {
  const { page, button, press, click, type, colorAt } = await open({
    start: { position: [4, 1, 4.5], height: 1.8 },
    leaves: [room('a', 2), room('b', 10), room('c', 18)],
    doors: [{ name: 'oak door', min: [8, 1, 4], max: [9, 5, 6] }],
    entities: [3, 20].map((x) => ({ type: 'ghost', position: [x, 2, 3] })),
  });
  const rows = (selector: string) => eventually(() => page.locator(`.report ${selector} span`).allInnerTexts());
  await click(6.5, 1, 6.5);
  await rows('.opening').toEqual(['1. oak door']);
  const triangles = await page.locator('.report tr', { hasText: 'Triangles' }).locator('td').allInnerTexts();
  const [own, whenOpen, whenClosed] = triangles.map(Number);
  expect([whenClosed, whenOpen > 1.5 * own]).toEqual([own, true]);
  await press('y');
  await click(13, 1, 4);
  await eventually(() => page.locator('.explanation').innerText()).toContain(
    'only while "oak door" is open. With doors closed, it is hidden',
  );

  await press('v', 'h');
  await type('Triangle budget', `${whenOpen - 1}`);
  await rows('.over').toEqual(expect.arrayContaining(['a', 'b']));
  const isRed = async () => colorAt(6.5, 1, 6.5).then(([red, , blue]) => red > 2 * blue);
  expect(await isRed()).toBe(true);
  await button('Doors closed').click();
  await rows('.over').toEqual([]);
  await eventually(isRed).toBe(false);

  await press('3');
  await page.evaluate(() => app.editor!.workspace.standAt([3, 1, 7], 0));
  await press('p');
  await page.locator('.walking .hud').waitFor();
  const areGreen = () =>
    page.evaluate(() => [0, 1].map((at) => app.editor!.walk!.markers.instanceColor!.getY(at) > 0.5));
  await eventually(areGreen).toEqual([true, false]);
});

test('things are moved, copied and deleted, the roof is cut away, and first person flies', async () => {
  const props = [{ model: 'house.vox', position: [20, 1, 4], scale: 0.08 }];
  const { page, file, button, press, click, drag, dragHandle, settled } = await open({ leaves: [room('a', 2)], props });
  const drawnProps = () => page.evaluate('app.editor.view.world.furnishings.stats.drawn');
  expect(await drawnProps()).toBe(1);
  await click(20, 1, 4);
  await drag([20, 1, 4], [22, 1, 6]);
  await press('ArrowLeft', 'Control+d');
  expect((await file()).props.map(({ position }: { position: number[] }) => position)).toEqual([
    [21.75, 1, 6],
    [22.75, 1, 7],
  ]);
  expect(await drawnProps()).toBe(2);
  await press('Delete');
  await click(3, 1, 3);
  await dragHandle('Drag to move', [8, 0, 0]);
  await page.keyboard.press('F2');
  await page.keyboard.type('never mind');
  await press('Escape');
  expect(await file()).toMatchObject({ leaves: [room('a', 10)], props: { length: 1 } });
  await button('Delete').click();
  expect((await file()).leaves).toBeUndefined();

  const pointedAt = async () => {
    await click(4.5, 1, 6.5);
    return page.locator('.status .muted').innerText();
  };
  expect(await pointedAt()).toBe('color-2 at 4, 0, 6');
  await page.getByLabel('Cut height').click({ position: { x: 8, y: 4 } });
  await settled();
  expect(await pointedAt()).toBe('color-1 at 4, 5, 6');

  await press('3');
  const depth = () => page.evaluate(() => app.editor!.workspace.cameras.focus[2]);
  const from = await depth();
  await page.keyboard.down('w');
  await eventually(depth).toBeLessThan(from - 1);
  await page.keyboard.up('w');
});

test('nothing is lost to a reload, to a voxel file saved again, or to a level file that changed on disk', async () => {
  const { page, box, file, saved, voxelAt, button, press, click, type, settled } = await open({
    leaves: [room('a', 2)],
  });
  for (const [key, x] of [
    ['l', 11],
    ['n', 13],
    ['t', 20],
  ] as const) {
    await press(key);
    await click(x + 0.5, 1, 4.5);
  }
  await press('Escape');
  await page.getByLabel('Fog', { exact: true }).click();
  await type('Fog is full', '40');
  const unsaved = await file();
  expect(unsaved).toMatchObject({
    lights: [{ name: 'light 1' }],
    entities: [{ type: 'marker' }],
    start: { position: [20.5, 1, 4.5] },
    fog: { far: 40 },
  });
  await page.reload();
  await settled();
  expect(await file()).toEqual(unsaved);

  box.write('house.vox', WIDER_HOUSE);
  await eventually(() => voxelAt(27, 2, 4)).toBe(WALL);
  expect(await file()).toEqual(unsaved);

  const theirs = { voxels: 'house.vox', leaves: [room('theirs', 18)] };
  box.write('house.level.json', JSON.stringify(theirs));
  await button('Dismiss').click();
  await press('Control+s');
  await button('Load from disk').click();
  await eventually(file).toEqual(theirs);
  expect(saved()).toEqual(theirs);
  await press('Control+z', 'Control+s');
  await eventually(async () => saved()).toEqual(unsaved);
  expect(browser.errors.splice(0).join('\n')).toMatch(/^[^\n]*412[^\n]*$/);

  box.write('house.level.json', JSON.stringify(theirs));
  await eventually(file).toEqual(theirs);
});

test('the automatic start follows building, and is the one that is exported', async () => {
  const { page, box, press, click, type, settled } = await open({
    props: [{ model: 'gone.glb', position: [3, 1, 3] }],
  });
  const shown = () => page.evaluate(() => app.editor!.workspace.start);
  const before = await shown();
  const [x, y, z] = before.position;
  await press('u');
  await type('Size', '3');
  await click(x, y, z);
  const after = await shown();
  expect(after.position).not.toEqual(before.position);

  const warnings = page.locator('.notice.warning span');
  expect(await warnings.allInnerTexts()).toEqual(['prop model gone.glb: no such file']);
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await page.getByLabel('Search').press('Control+e');
  await page.getByText('Saved house.voxleaf').waitFor();
  await settled();
  expect(await warnings.allInnerTexts(), "the bake's warning").toEqual(['prop model gone.glb: no such file']);
  expect((await openLevel(box.read('house.voxleaf'))).content.start).toEqual(after);
  expect(browser.errors.splice(0).filter((error) => !error.includes('404'))).toEqual([]);
});

test('a double click places one object, and JSON that is refused is neither lost nor called saved', async () => {
  const { page, file, press, click, doubleClick } = await open({});
  await press('o');
  await doubleClick(8.5, 1, 4.5);
  await click(8.5, 1, 5.5);
  await page.getByText('The door "door 1" is already here.').first().waitFor();
  await press('n');
  await doubleClick(12.5, 1, 4.5);
  expect(await file()).toMatchObject({ doors: { length: 1 }, entities: { length: 1 } });

  const [data, header] = [page.getByLabel('Data'), page.locator('.title small')];
  await data.fill('{"hp": 3}');
  await press('Control+s');
  await eventually(() => header.innerText()).toBe('Saved');
  await data.fill('{"hp": 4}');
  await press('Escape');
  expect([await data.inputValue(), (await file()).entities[0].data]).toEqual(['{"hp":3}', { hp: 3 }]);
  await data.fill('{hp: 5}');
  await press('Control+s', 'ArrowLeft', 'Control+z');
  expect([await data.inputValue(), await header.innerText()]).toEqual(['{hp: 5}', 'Unsaved changes']);
  await press('Escape', 'Escape');
  expect(await page.locator('.notice.warning').innerText()).toMatch(/not applied.*JSON.*\{hp: 5\}/);
  expect([await header.innerText(), (await file()).entities[0].data]).toEqual(['Saved', { hp: 3 }]);

  const outside = await page.evaluate(() => {
    const { analysis } = app.editor!.workspace;
    const { count, firstOutside } = analysis.leaves!.tree;
    return Array.from({ length: count - firstOutside }, (_, at) => analysis.nameOf(firstOutside + at));
  });
  expect(
    outside
      .map((name) => name.replace(/^outside \d+, /, ''))
      .sort()
      .join(),
  ).toBe('bottom,east,north,south,top,west');
});

test('a prop follows its model file, and an override that has lost its material is only a warning', async () => {
  const props = [{ model: 'toy.vox', position: [13, 1, 5], scale: 0.1 }];
  const { page, box, settled } = await open({ props, materials: { 'colour-1': { emissive: 3 } } });
  await page.locator('.notice.warning', { hasText: /house\.level\.json.*colour-1.*did you mean "color-1"/i }).waitFor();
  const drawn = () => page.evaluate('app.editor.view.world.furnishings.stats.triangles');
  const counted = () =>
    page.evaluate(() => app.editor!.workspace.analysis.costs!.propTriangles.reduce((a, b) => a + b));
  expect(await drawn()).toBe(0);
  box.write('toy.vox', HOUSE);
  await eventually(drawn).toBeGreaterThan(12);
  expect(await counted()).toBe(await drawn());
  box.write('toy.vox', writeVox(modelFromFunction(() => 1, { size: [1, 1, 1], palette: [0x808080] })));
  await eventually(drawn).toBe(12);
  await settled();
  expect(await counted()).toBe(12);
  expect(browser.errors.splice(0).filter((error) => !error.includes('404'))).toEqual([]);
});

test('on a static host, a drop opens and a download saves', async () => {
  const box = new Sandbox({ 'house.vox': HOUSE, 'wider/house.vox': WIDER_HOUSE, 'cut.vox': HOUSE.slice(0, 99) });
  const server = await startServer(
    { 'GET /any/path/': servePage('editor'), 'GET /': (_, response) => void response.end() },
    0,
  );
  onTestFinished(() => server.close());
  const { page, drop, file, voxelAt, press, click, download, settled } = await visit(`${server.url}any/path/`);
  await page.locator('#no-server').waitFor({ state: 'detached' });
  await drop([box.path('cut.vox')]);
  await page.locator('.notice.error', { hasText: 'cut.vox' }).waitFor();
  await drop([box.path('house.vox')]);
  await settled();
  await press('2', 'z', 'f');
  await click(4, 1, 4);
  await drop([box.path('wider/house.vox')]);
  await eventually(() => voxelAt(27, 2, 4)).toBe(WALL);
  await page.reload();
  await settled();
  expect([await file(), await voxelAt(27, 2, 4)]).toEqual([{ voxels: 'house.vox', leaves: [room('leaf 1', 2)] }, WALL]);

  const [level, pack] = [await download('Control+s'), await download('Control+e')];
  expect([level.name, pack.name]).toEqual(['house.level.json', 'house.voxleaf']);
  box.write('wider/house.level.json', readFileSync(level.path));
  await box.run('bake', 'wider/house.level.json');
  expect(new Uint8Array(readFileSync(pack.path))).toEqual(box.read('wider/house.voxleaf'));
  expect(browser.errors.splice(0).filter((error) => !error.includes('voxleaf-editor.json'))).toEqual([]);
});
