import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeVox } from 'voxleaf/bake';
import { edit } from '../../../tools/editor/command.js';
import { useBrowser } from '../../support/browser.js';
import { modelFromPlan } from '../../support/levels.js';
import { Sandbox } from '../cli/run-cli.js';
import { eventually, openWindow, untilTestEnds } from '../viewer/drive.js';
import { driveEditor } from './drive.js';

const viewport = { width: 900, height: 540 };
const browser = useBrowser({ viewport });
const HALL = writeVox(modelFromPlan('########\n#......#\n#......#\n########', { scale: 2 }));
const LEVEL = 'hall.level.json';

/** A level file whose entities stand at these x coordinates. */
const levelWith = (...xs: number[]) => ({
  voxels: 'hall.vox',
  entities: xs.map((x) => ({ type: 'marker', position: [x + 0.5, 1, 4.5] })),
});
const xsOf = (file: { entities?: { position: number[] }[] }) =>
  (file.entities ?? []).map(({ position }) => Math.floor(position[0]));

async function setUp() {
  const box = new Sandbox({ 'hall.vox': HALL, [LEVEL]: JSON.stringify(levelWith(2)) });
  const openTab = await openWindow(browser, viewport);
  const serve = (port = 0) => untilTestEnds(edit(box.path(LEVEL), { port, open: false }));
  async function visit(url: string) {
    const user = driveEditor(await openTab(url));
    const { page } = user;
    await user.settled();
    const header = () => page.locator('.title small').innerText();
    const entities = async () => xsOf(await user.file());
    return {
      ...user,
      header,
      state: async () => [await header(), await entities()],
      place: async (x: number) => {
        await user.press('2', 'Escape', 'Escape', 'z', 'n');
        await user.click(x + 0.5, 1, 4.5);
        await eventually(entities).toContain(x);
      },
      reload: () => page.reload().then(user.settled),
      notices: () => page.locator('.notice:not(.hint) span').allInnerTexts(),
    };
  }
  const textOf = (name: string) => new TextDecoder().decode(box.read(name));
  const autosaved = () => box.list().filter((name) => /^\.voxleaf.*\.edits$/.test(name));
  return {
    box,
    serve,
    visit,
    openTab,
    onDisk: () => xsOf(JSON.parse(textOf(LEVEL))),
    /** Waits until the unsaved work beside the level is this. */
    keeps: (...works: number[][]) =>
      eventually(async () => autosaved().map((name) => xsOf(JSON.parse(textOf(name)).file))).toEqual(works),
  };
}

test('a save in one tab, or a change on disk, costs another tab none of its work', async () => {
  const { box, serve, visit, onDisk, keeps } = await setUp();
  const { url } = await serve();
  const [a, b] = [await visit(url), await visit(url)];
  await a.place(5);
  await b.place(8);
  await b.press('Control+s');
  await eventually(a.header).toBe('Changed on disk');
  await a.reload();
  expect([await a.state(), onDisk()]).toEqual([
    ['Changed on disk', [2, 5]],
    [2, 8],
  ]);

  box.write(LEVEL, JSON.stringify(levelWith(11)));
  await eventually(b.state).toEqual(['Saved', [11]]);
  await a.reload();
  expect(await a.state()).toEqual(['Changed on disk', [2, 5]]);
  await a.button('Save mine over it').click();
  await eventually(b.state).toEqual(['Saved', [2, 5]]);
  await eventually(a.header).toBe('Saved');
  expect(await a.notices()).toEqual([]);
  await keeps();
});

test("a new tab leaves an open tab's work alone, and takes over a closed tab's", async () => {
  const { serve, visit, keeps } = await setUp();
  const { url } = await serve();
  const a = await visit(url);
  await a.place(5);
  await keeps([2, 5]);
  const b = await visit(url);
  expect([await b.state(), await b.notices()]).toEqual([['Saved', [2]], [expect.stringContaining('Another open tab')]]);
  await a.page.close();
  await b.reload();
  expect(await b.state()).toEqual(['Unsaved changes', [2, 5]]);
  await b.press('Control+z');
  expect(await b.state()).toEqual(['Saved', [2]]);
  await keeps();
});

test('the header says "Saved" only while the file on disk equals the page', async () => {
  const { box, serve, visit, onDisk } = await setUp();
  const { place, press, state, header, reload, button } = await visit((await serve()).url);
  await place(5);
  box.write(LEVEL, JSON.stringify(levelWith(11)));
  await button('Dismiss').click();
  await press('Control+z');
  expect(await state()).toEqual(['Changed on disk', [2]]);

  box.write(LEVEL, '{ "voxels": ');
  await button('Dismiss').click();
  expect(await header()).toBe('Changed on disk');
  box.write(LEVEL, JSON.stringify(levelWith(8)));
  await eventually(state).toEqual(['Saved', [8]]);
  await press('Control+z');
  expect(await state()).toEqual(['Unsaved changes', [2]]);
  await press('Control+y');

  rmSync(box.path(LEVEL));
  await eventually(header).toBe('Deleted from disk');
  await reload();
  expect(await state()).toEqual(['Deleted from disk', [8]]);
  await press('Control+s');
  await eventually(header).toBe('Saved');
  expect(onDisk()).toEqual([8]);
});

test('unsaved work follows the level to another port, also when it was made while the server was away', async () => {
  const { serve, visit, keeps } = await setUp();
  const [first, second] = [await serve(), await serve()];
  await (await visit(first.url)).place(5);
  await keeps([2, 5]);
  await first.close();
  const user = await visit(second.url);
  expect(await user.state()).toEqual(['Unsaved changes', [2, 5]]);

  await second.close();
  await user.place(8);
  await eventually(user.notices).toEqual([expect.stringContaining(`--port ${second.port}`)]);
  await user.page.close();
  expect(await (await visit((await serve(second.port)).url)).state()).toEqual(['Unsaved changes', [2, 5, 8]]);
  await keeps([2, 5, 8]);
});

test('work on an older file is offered, and restoring it sets newer work aside', async () => {
  const { box, serve, visit, keeps } = await setUp();
  const { url } = await serve();
  const earlier = await visit(url);
  await earlier.place(5);
  await keeps([2, 5]);
  await earlier.page.close();
  box.write(LEVEL, JSON.stringify(levelWith(11)));
  const { state, place, button, reload } = await visit(url);
  expect(await state()).toEqual(['Saved', [11]]);
  await place(8);
  await button('Restore').click();
  await eventually(state).toEqual(['Changed on disk', [2, 5]]);
  await button('Load from disk').click();
  await keeps([11, 8]);
  await reload();
  expect(await state()).toEqual(['Unsaved changes', [11, 8]]);
});

test('a broken level file opens as soon as it is mended, with the unsaved work', async () => {
  const { box, serve, visit, keeps } = await setUp();
  const { page, place, state, settled, notices } = await visit((await serve()).url);
  await place(5);
  await keeps([2, 5]);
  box.write(LEVEL, '{ "voxels": ');
  await eventually(state).toEqual(['Changed on disk', [2, 5]]);
  await page.reload();
  await page.locator('.notice.error', { hasText: LEVEL }).waitFor();
  box.write(LEVEL, JSON.stringify(levelWith(2)));
  await settled();
  expect([await state(), await notices()]).toEqual([['Unsaved changes', [2, 5]], []]);
});

test('unsaved work that version 0.1 kept in the browser opens, once', async () => {
  const { box, serve, visit, openTab, keeps } = await setUp();
  const { url } = await serve();
  const blank = await openTab(`${url}icon.svg`);
  await blank.evaluate(
    async ({ file, base }) => {
      const { key } = await (await fetch('voxleaf-editor.json')).json();
      const request = indexedDB.open('voxleaf-editor', 1);
      request.onupgradeneeded = () => {
        request.result.createObjectStore('files');
        request.result.createObjectStore('unsaved').put({ file, base: Uint8Array.from(base) }, key);
      };
      await new Promise((done) => (request.onsuccess = () => done(request.result.close())));
    },
    { file: levelWith(2, 5), base: [...box.read(LEVEL)] },
  );
  const { state, press, reload, notices } = await visit(url);
  expect(await state()).toEqual(['Unsaved changes', [2, 5]]);
  await keeps([2, 5]);
  await press('Control+z');
  await keeps();
  await reload();
  expect([await state(), await notices()]).toEqual([['Saved', [2]], []]);
});
