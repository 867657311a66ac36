import { lstatSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { bake, readVoxels, writeVox } from '../../../src/bake/index.js';
import { openLevel } from '../../../src/level/index.js';
import { nbtFile, spongeTags } from '../../import/files.js';
import { modelFromPlan } from '../../support/levels.js';
import { HOUSE_VOX, Sandbox } from './run-cli.js';

const LEVEL = JSON.stringify({ voxels: 'house.vox' });

describe('voxleaf bake', () => {
  it("writes the library's pack, beside the input by default", async () => {
    const box = new Sandbox({ 'mon château/house.vox': HOUSE_VOX, 'mon château/home.level.json': LEVEL });
    expect(await box.run('bake', 'mon château/home.level.json')).toMatchObject({ status: 0, stderr: '' });
    expect(box.read('mon château/home.voxleaf')).toEqual(await bake(await readVoxels(HOUSE_VOX, 'house.vox')));
    expect(box.list('mon château')).toEqual(['home.level.json', 'home.voxleaf', 'house.vox']);
  });

  it.each([
    ['empty.vox', /empty/],
    ['cut.vox', /truncated|cut short|ends/],
    ['photo.png', /not a voxel file/],
    ['cut.voxleaf', /truncated|cut short|damaged/],
    ['lost.vox', /no such file/],
    ['folder', /is a folder/],
    ['lost.level.json', /"house.vox": no such file/],
  ])('refuses %s in one line, and keeps the earlier pack', async (name, cause) => {
    const box = new Sandbox({
      'empty.vox': '',
      'cut.vox': HOUSE_VOX.subarray(0, 500),
      'photo.png': '\x89PNG\r\n',
      'cut.voxleaf': 'VOXLEAF\0\x01',
      'folder/file': '',
      'lost.level.json': LEVEL,
      'out.voxleaf': 'earlier',
    });
    const { status, stdout, stderr } = await box.run('bake', name, '-o', 'out.voxleaf');
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(new RegExp(`^voxleaf: ${name}: [^\n]+\n$`));
    expect(stderr).toMatch(cause);
    expect(new TextDecoder().decode(box.read('out.voxleaf'))).toBe('earlier');
  });

  it.each([
    ['house.vox', 'is an input'],
    ['link.voxleaf', 'is an input'],
    ['other.vox', 'is not a pack'],
    ['.', 'is not a regular file'],
  ])('does not write over %s', async (output, cause) => {
    const box = new Sandbox({ 'house.vox': HOUSE_VOX, 'other.vox': HOUSE_VOX, 'a.level.json': LEVEL });
    symlinkSync('house.vox', box.path('link.voxleaf'));
    const result = await box.run('bake', 'a.level.json', '-o', output);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect([box.read('house.vox'), box.read('other.vox')]).toEqual([HOUSE_VOX, HOUSE_VOX]);
  });

  it('lists each unknown block once', async () => {
    const blocks = ['mod:gizmo[on=true]', 'mod:gizmo[on=false]', 'minecraft:stone', 'mod:pipe'];
    const box = new Sandbox({ 'a.schem': await nbtFile(spongeTags([4, 1, 1], blocks)) });
    expect(await box.run('bake', 'a.schem')).toMatchObject({
      status: 0,
      stderr: 'voxleaf: warning: a.schem: unknown blocks are drawn with a guessed look: mod:gizmo, mod:pipe\n',
    });
  });

  it('writes through a link to a pack', async () => {
    const box = new Sandbox({ 'house.vox': HOUSE_VOX, 'site/real.voxleaf': 'earlier' });
    symlinkSync('site/real.voxleaf', box.path('house.voxleaf'));
    await box.run('bake', 'house.vox');
    expect(lstatSync(box.path('house.voxleaf')).isSymbolicLink()).toBe(true);
    expect((await openLevel(box.read('site/real.voxleaf'))).leafCount).toBeGreaterThan(1);
  });

  /** Bakes twice, and the second time runs `sabotage` in place of writing the pack's bytes. */
  async function bakeWith(sabotage: string) {
    const script = `
      const fs = require('node:fs');
      const write = fs.write;
      fs.write = (fd, data, ...rest) => {
        if (!data.subarray(0, 7).equals(Buffer.from('VOXLEAF'))) return rest.at(-1)(new Error('the disk is full'));
        write(fd, data, 0, data.length >> 1, null, (...result) => { ${sabotage} });
      };`;
    const box = new Sandbox({ 'house.vox': HOUSE_VOX, 'fail.cjs': script });
    await box.run('bake', 'house.vox');
    const earlier = box.read('house.voxleaf');
    const result = await box.start(['bake', 'house.vox', '--quality', 'fine'], ['--require', './fail.cjs']).ended;
    expect(box.read('house.voxleaf')).toEqual(earlier);
    return { box, ...result, temporary: () => box.list().filter((name) => name.endsWith('.tmp')) };
  }

  it('leaves the old pack whole when it is killed while writing, and the next bake cleans up', async () => {
    const { box, status, temporary } = await bakeWith("process.kill(process.pid, 'SIGKILL')");
    expect([status, temporary().length]).toEqual(['SIGKILL', 1]);
    const id = '01234567-0123-0123-0123-0123456789ab';
    const kept = [`.other.${id}.tmp`, `.voxleaf-${process.pid}-${id}.tmp`, 'notes.tmp'];
    for (const name of [...kept, `.house.voxleaf.${id}.tmp`]) box.write(name, '');
    await box.run('bake', 'house.vox');
    expect(temporary()).toEqual(kept);
  });

  it('leaves no temporary file after Ctrl+C', async () => {
    const { status, temporary } = await bakeWith("process.kill(process.pid, 'SIGINT'); setTimeout(() => {}, 60_000)");
    expect([status, temporary()]).toEqual(['SIGINT', []]);
  });

  it('keeps the old pack when the disk takes only half of the new one', async () => {
    const { status, stderr, temporary } = await bakeWith('rest.at(-1)(...result)');
    expect([status, stderr, temporary()]).toEqual([
      1,
      'voxleaf: house.voxleaf: cannot be written: the disk is full\n',
      [],
    ]);
  });

  it.each([
    ['--threads', '0'],
    ['--threads', 'two'],
    ['--quality', 'best'],
  ])('refuses %s %s', async (...flag) => {
    const result = await new Sandbox({ 'house.vox': HOUSE_VOX }).run('bake', 'house.vox', ...flag);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(`^error: option '${flag[0]}[^\n]+\n$`) });
  });
});

describe('voxleaf bake --edits', () => {
  async function dugHouse() {
    const pack = await bake(await readVoxels(HOUSE_VOX, 'house.vox'));
    const level = await openLevel(pack);
    await level.setVoxel(0, 2, 7, 0);
    const edits = await level.exportEdits();
    await level.dispose();
    return new Sandbox({ 'house.vox': HOUSE_VOX, 'house.voxleaf': pack, 'dug.edits': edits });
  }

  it.each(['house.voxleaf', 'house.vox', 'house.level.json'])('bakes them into %s', async (input) => {
    const box = await dugHouse();
    box.write('house.level.json', LEVEL);
    const result = await box.run('bake', input, '--edits', 'dug.edits', '--quality', 'draft', '-o', 'dug.voxleaf');
    expect(result).toMatchObject({ status: 0, stderr: '' });
    const level = await openLevel(box.read('dug.voxleaf'));
    expect([await level.voxelAt(0, 2, 7), await level.voxelAt(0, 3, 7), level.quality]).toEqual([0, 1, 'draft']);
  });

  it('bakes those of another version with a warning', async () => {
    const box = await dugHouse();
    box.write(
      'house.level.json',
      JSON.stringify({ voxels: 'house.vox', leaves: [{ name: 'a', min: [3, 1, 3], max: [6, 3, 6] }] }),
    );
    const result = await box.run('bake', 'house.level.json', '--edits', 'dug.edits', '-o', 'dug.voxleaf');
    expect(result).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^voxleaf: warning: dug.edits: [^\n]+\n$/),
    });
    expect(await (await openLevel(box.read('dug.voxleaf'))).voxelAt(0, 2, 7)).toBe(0);
  });

  it('refuses a file that holds no edits', async () => {
    const box = await dugHouse();
    const result = await box.run('bake', 'house.voxleaf', '--edits', 'house.vox', '-o', 'dug.voxleaf');
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/^voxleaf: house.vox: [^\n]+\n$/) });
    expect(box.list()).not.toContain('dug.voxleaf');
  });
});

describe('voxleaf bake --watch', () => {
  it('bakes after each save of either file, also by rename, and survives bad ones', async () => {
    const box = new Sandbox({ 'house.vox': HOUSE_VOX, 'a.level.json': LEVEL });
    const { output } = box.start(['bake', 'a.level.json', '--watch']);
    const until = (stream: 'stdout' | 'stderr', word: string, count: number) =>
      expect.poll(() => output[stream].split(word).length - 1, { timeout: 60_000 }).toBe(count);
    const baked = () => openLevel(box.read('a.voxleaf'));
    await until('stdout', 'Baked', 1);

    box.write('house.vox', HOUSE_VOX.subarray(0, 500));
    await until('stderr', 'house.vox', 1);
    rmSync(box.path('house.vox'));
    await until('stderr', 'no such file', 1);
    expect((await baked()).bounds.max).toEqual([39, 6, 15]);

    box.write('saving.tmp', writeVox(modelFromPlan('#..#')));
    renameSync(box.path('saving.tmp'), box.path('house.vox'));
    await until('stdout', 'Baked', 2);
    expect((await baked()).bounds.max).toEqual([4, 6, 1]);

    box.write(
      'a.level.json',
      JSON.stringify({ voxels: 'house.vox', leaves: [{ name: 'nook', min: [1, 1, 0], max: [3, 5, 1] }] }),
    );
    await until('stdout', 'Baked', 3);
    expect((await baked()).leaf(0).name).toBe('nook');
  });
});
