import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { edit } from '../../tools/editor/command.js';
import { view } from '../../tools/viewer/commands.js';
import { BLUE, GREEN, RED, block, packOf, plain, schematic } from '../import/resource-pack.js';
import { temporaryFolder } from '../level/fixtures.js';
import { useBrowser } from '../support/browser.js';
import { driveEditor } from './editor/drive.js';
import { drive, eventually, untilTestEnds } from './viewer/drive.js';

const browser = useBrowser({ viewport: { width: 640, height: 360 } });

/** A floor of stone and dirt, a jar that makes both red, and a zip and a folder that each recolour one. */
async function writeFiles() {
  const root = temporaryFolder();
  const write = (path: string, bytes: Uint8Array) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytes);
    return join(root, path);
  };
  write('blue/assets/minecraft/textures/block/stone.png', plain(BLUE));
  return {
    build: write(
      'level/floor.schem',
      await schematic([...Array(32).fill('stone'), ...Array(32).fill('dirt')], [8, 1, 8]),
    ),
    jar: write('game.jar', packOf({ ...block('stone', plain(RED)), ...block('dirt', plain(RED)) }).files),
    zip: write('green.zip', packOf({ 'textures/block/dirt.png': plain(GREEN) }).files),
    folder: join(root, 'blue'),
  };
}

test('the viewer takes packs from the command line, and from drops that stack', async () => {
  const { build, jar, zip, folder } = await writeFiles();
  const server = await untilTestEnds(view(build, { port: 0, open: false, resourcePack: [jar, folder] }));
  const { page, drop } = drive(await browser.open(server.url));
  const colors = () =>
    page.evaluate('window.viewer?.current?.world.level.materials.slice(1).map(({ color }) => color)');
  await eventually(colors).toEqual([0x0000ff, 0xff0000]);
  await drop([zip, jar]);
  await eventually(colors).toEqual([0xff0000, 0x00ff00]);
  await drop([folder]);
  await eventually(colors).toEqual([0x0000ff, 0x00ff00]);
  await drop([build, jar]);
  await eventually(colors).toEqual([0xff0000, 0xff0000]);
  await page.close();
});

test('the level tool copies dropped packs beside the level, and names them in its file', async () => {
  const { build, jar, folder } = await writeFiles();
  const server = await untilTestEnds(edit(build, { port: 0, open: false }));
  const { page, drop, settled, file, press } = driveEditor(await browser.open(server.url));
  await settled();
  await drop([folder, jar]);
  await eventually(file).toMatchObject({ resourcePacks: ['game.jar', 'blue.zip'] });
  await eventually(() => page.evaluate(() => app.editor!.view.level.materials[1].color)).toBe(0x0000ff);
  await press('Control+s');
  const saved = join(dirname(build), 'floor.level.json');
  await eventually(async () => readFileSync(saved, 'utf8')).toContain('blue.zip');
  await page.close();
  await expect(edit(build, { port: 0, open: false, resourcePack: [jar] })).rejects.toThrow(/game\.jar: is outside/);
});
