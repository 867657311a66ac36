import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openLevel } from 'voxleaf';
import { exportSite, view } from '../../../tools/viewer/commands.js';
import { Sandbox } from '../cli/run-cli.js';
import { writeHouse } from './house.js';

const house = await writeHouse();

test('`voxleaf view` prints its address, serves only what the levels need, and cleans up after Ctrl+C', async () => {
  house.write('diary.txt', 'private');
  const temporary = join(house.top, 'temporary');
  mkdirSync(temporary);
  const args = ['dist/bin/voxleaf.js', 'view', house.level, house.voxels, '--port', '0'];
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

const levelFiles = (box: Sandbox) =>
  box.list('site').filter((path) => !/^(assets\/|\.voxleaf|[^/]*\.(html|svg|md|json)$)/.test(path));

test.each(['with', 'without'])(
  'a second export removes the first level, %s a manifest, and no file of the user',
  async (kind) => {
    const box = new Sandbox({ 'shed.vox': readFileSync(house.voxels) });
    await exportSite(house.level, box.path('site'));
    // Version 0.1 wrote no manifest.
    if (kind === 'without') rmSync(box.path('site/.voxleaf-export.json'));
    for (const own of ['CNAME', 'levels/house/notes.txt', 'assets/mine.js']) box.write(`site/${own}`, 'mine');
    await exportSite(box.path('shed.vox'), box.path('site'));
    expect(levelFiles(box)).toEqual(['CNAME', 'levels/house/notes.txt', 'levels/shed/shed.voxleaf']);
    expect(existsSync(box.path('site/levels/house/props'))).toBe(false);
    expect(existsSync(box.path('site/assets/mine.js'))).toBe(true);
    for (const list of ['.voxleaf-export.json', 'voxleaf-site.json'])
      expect(readFileSync(box.path(`site/${list}`), 'utf8')).not.toContain('house');
  },
);

test('an export drops the models that the level no longer uses, and names a pack that it did not write', async () => {
  const box = new Sandbox({ 'site/levels/old/old.voxleaf': 'mine' });
  await exportSite(house.level, box.path('site'));
  const { stderr } = await box.run('export', house.voxels, '-o', 'site');
  expect(levelFiles(box)).toEqual(['levels/house/house.voxleaf', 'levels/old/old.voxleaf']);
  expect(stderr).toContain('old.voxleaf: is not part of this site');
});

test('an export removes neither its own input nor anything outside the site', async () => {
  const box = new Sandbox({ 'outside/a.txt': 'mine', 'site/source.vox': readFileSync(house.voxels) });
  symlinkSync(box.path('outside'), box.path('site/link'));
  box.write('site/.voxleaf-export.json', JSON.stringify(['../outside/a.txt', 'link/a.txt', 'source.vox']));
  await exportSite(box.path('site/source.vox'), box.path('site'));
  expect([box.list('outside'), existsSync(box.path('site/source.vox'))]).toEqual([['a.txt'], true]);
});
