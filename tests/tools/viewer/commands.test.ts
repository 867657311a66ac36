import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openLevel } from 'voxleaf';
import { exportSite, view } from '../../../tools/viewer/commands.js';
import { writeHouse } from './house.js';

const house = await writeHouse();

test('`voxleaf view` prints its address, serves only what the levels need, and cleans up after Ctrl+C', async () => {
  house.write('diary.txt', 'private');
  const temporary = join(house.top, 'temporary');
  mkdirSync(temporary);
  const args = ['dist/tools/cli/main.js', 'view', house.level, house.voxels, '--port', '0'];
  const child = spawn(process.execPath, args, { env: { ...process.env, TMPDIR: temporary } });
  try {
    const [url] = /http:\S+/.exec(String(await once(child.stdout, 'data')))!;
    const get = (path: string) => fetch(new URL(path, url));
    expect(await (await get('')).text()).toContain('<title>voxleaf</title>');
    const levels = await (await get('voxleaf-site.json')).json();
    expect(levels.map(({ name }: { name: string }) => name)).toEqual(['house', 'house-2']);
    const level = await openLevel(new URL(levels[0].url, url));
    expect(level.content.doors).toHaveLength(1);
    await level.dispose();
    expect((await get('levels/house/props/crate.bin')).status).toBe(200);
    expect((await get('levels/house/diary.txt')).status).toBe(404);
    expect(readdirSync(temporary)).toHaveLength(1);
  } finally {
    child.kill('SIGINT');
  }
  await once(child, 'exit');
  expect(readdirSync(temporary)).toEqual([]);
});

test('a bad input is named, and nothing is served or written', async () => {
  const bad = house.write('bad.vox', 'not voxels');
  await expect(view(bad, { port: 0 })).rejects.toThrow('bad.vox');
  await expect(exportSite(bad, join(house.top, 'never'))).rejects.toThrow('bad.vox');
  expect(existsSync(join(house.top, 'never'))).toBe(false);
});

test("an export replaces an earlier export, but not someone's own page", async () => {
  const site = join(house.top, 'site');
  await exportSite(house.voxels, site);
  await exportSite(house.level, site);
  expect(existsSync(join(site, 'levels/house/floor.png'))).toBe(true);

  const own = join(house.top, 'index.html');
  writeFileSync(own, 'mine');
  await expect(exportSite(house.level, house.top)).rejects.toThrow('has its own index.html');
  expect(readFileSync(own, 'utf8')).toBe('mine');
});
