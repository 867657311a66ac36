import { expect, onTestFinished, test } from 'vitest';
import { edit } from '../../../tools/editor/command.js';
import { SESSION_FILE } from '../../../tools/editor/session.js';
import { SITE_FILE } from '../../../tools/viewer/site.js';
import { servePage } from '../../../tools/server/files.js';
import { startServer } from '../../../tools/server/server.js';
import { smallSave } from '../../import/saves.js';
import { useBrowser } from '../../support/browser.js';
import { Sandbox } from '../cli/run-cli.js';
import { drive, eventually, untilTestEnds } from '../viewer/drive.js';
import { driveEditor } from './drive.js';

const browser = useBrowser({ viewport: { width: 640, height: 360 } });
const save = { ...(await smallSave()), 'region/r.0.-1.mca': new Uint8Array(0) };

const withSave = () =>
  new Sandbox(Object.fromEntries(Object.entries(save).map(([path, bytes]) => [`world/${path}`, bytes])));

/** Serves a page with no level, as a static host would. */
const servedAlone = (page: 'viewer' | 'editor') =>
  startServer(
    {
      'GET /': servePage(page),
      [`GET /${page === 'viewer' ? SITE_FILE : SESSION_FILE}`]: (_, response) => void response.end(),
    },
    0,
  );

async function visit(starting: Parameters<typeof untilTestEnds>[0]) {
  const page = await browser.open((await untilTestEnds(starting)).url);
  onTestFinished(() => page.close());
  return page;
}

test('the level tool edits a part of a save, and keeps its level file beside the save', async () => {
  const folder = withSave();
  const box = { min: [-4, 0, -2], max: [4, 4, 8] } satisfies Record<string, [number, number, number]>;
  const user = driveEditor(await visit(edit(folder.path('world'), { port: 0, open: false, box })));
  await user.settled();
  expect([await user.voxelAt(-4, 0, 0), await user.voxelAt(-5, 0, 0)]).toEqual([1, 0]);
  expect(await user.page.evaluate(() => app.editor!.workspace.start.position)).toEqual([-3.5, 1, 4.5]);
  // The empty region has no header to fetch.
  expect(browser.errors.splice(0)).toEqual([expect.stringMatching(/416.*r\.0\.-1\.mca/)]);
  await user.press('Control+s');
  await eventually(async () => folder.list()).toContain('world.level.json');
  expect(JSON.parse(new TextDecoder().decode(folder.read('world.level.json')))).toEqual({ voxels: 'world', box });
  expect(folder.list('world')).toEqual(Object.keys(save).toSorted());
});

test('loose regions open when they are dropped on the level tool', async () => {
  const folder = withSave();
  const user = driveEditor(await visit(servedAlone('editor')));
  await user.page.locator('#no-server').waitFor({ state: 'detached' });
  await user.drop(['r.0.0.mca', 'r.-1.0.mca'].map((name) => folder.path(`world/region/${name}`)));
  await user.settled();
  expect([await user.voxelAt(-16, 0, 0), await user.voxelAt(15, 0, 0)]).toEqual([1, 1]);
});

test('a save that is dropped on the viewer starts at its player', async () => {
  const user = drive(await visit(servedAlone('viewer')));
  await user.page.waitForFunction('window.viewer');
  await user.drop([withSave().path('world')]);
  await user.shows('world');
  expect(await user.page.evaluate(() => viewer.current!.world.level.content.start.position)).toEqual([-3.5, 1, 4.5]);
});
