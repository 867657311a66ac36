import { expect, test } from 'vitest';
import { markDifferences } from '../../../tools/ui/comparison.js';
import { findFile } from '../../../tools/ui/files.js';
import { assetsOf, mainPathOf } from '../../../tools/ui/open-files.js';

const filesAt = (...paths: string[]) => new Map(paths.map((path) => [path, new File([path], path.split('/').at(-1)!)]));

test('of several files, the level file opens, then a pack, then voxels', () => {
  expect(mainPathOf(filesAt('a/a.vox', 'a/a.voxleaf', 'a/old/b.level.json', 'a/A.LEVEL.JSON'))).toBe('a/A.LEVEL.JSON');
  expect(mainPathOf(filesAt('chair.glb', 'a.vox', 'a.voxleaf'))).toBe('a.voxleaf');
  expect(mainPathOf(filesAt('notes.txt', 'props/chair.vox', 'a.schem'))).toBe('a.schem');
  expect(mainPathOf(filesAt('nameless'))).toBe('nameless');
});

test('a file is found by its path, or by a name that no other has', async () => {
  const files = filesAt('top/level/a.level.json', 'top/props/x #1.glb', 'top/level/x #1.glb', 'e\u0301te\u0301.vox');
  const find = (path: string) => findFile(files, 'top/level/a.level.json', path)?.text();
  expect(await find('../props/x #1.glb')).toBe('top/props/x #1.glb');
  expect(await find('./x #1.glb')).toBe('top/level/x #1.glb');
  expect(await find('voxels/été.vox')).toBe('e\u0301te\u0301.vox');
  expect(find('other/x #1.glb')).toBeUndefined();
});

test('a world fetches dropped files by their paths from the level file', async () => {
  const { baseUrl, fetch } = assetsOf(filesAt('my level/a.json', 'my level/props/é.glb', 'é.glb'), 'my level/a.json');
  expect(await (await fetch(new URL('props/é.glb', baseUrl))).text()).toBe('my level/props/é.glb');
  expect((await fetch(new URL('missing.glb', baseUrl))).status).toBe(404);
});

test('the smallest difference between two pictures is counted and marked', () => {
  const picture = Uint32Array.of(0xff808080, 0xff808080, 0xff000000);
  expect(markDifferences(picture, Uint32Array.of(0xff808080, 0xff808081, 0xff010000))).toBe(2);
  expect([...picture]).toEqual([0xff202020, 0xffff00ff, 0xffff00ff]);
});
