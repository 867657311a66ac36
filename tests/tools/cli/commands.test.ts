import { describe, expect, it } from 'vitest';
import { generate, readVoxels } from '../../../src/bake/index.js';
import { openLevel } from '../../../src/level/index.js';
import { withoutVisibleLeaf } from '../../support/blind-pack.js';
import { bakeModel } from '../../support/levels.js';
import { HOUSE, HOUSE_VOX, Sandbox } from './run-cli.js';

const pack = await bakeModel(HOUSE);

describe('voxleaf info', () => {
  const files = { 'house.vox': HOUSE_VOX, 'a.level.json': '{ "voxels": "house.vox" }', 'pack.bin': pack };

  it.each(Object.keys(files))('gives the bounds and voxels of %s', async (name) => {
    const { stdout } = await new Sandbox(files).run('info', name, '--json');
    const { bounds, count } = HOUSE.voxels.measure();
    expect(JSON.parse(stdout)).toMatchObject({ bounds, voxels: count });
  });

  it('prints a line a fact', async () => {
    const { stdout } = await new Sandbox(files).run('info', 'pack.bin');
    expect(stdout).toMatch(/^bounds +0, 0, 0 to 39, 6, 15$/m);
    expect(stdout).toMatch(/^quality +normal$/m);
  });

  it('refuses a pack that lacks its end', async () => {
    const result = await new Sandbox({ 'cut.voxleaf': pack.subarray(0, -1) }).run('info', 'cut.voxleaf');
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/^voxleaf: cut.voxleaf: [^\n]+\n$/) });
  });
});

describe('voxleaf verify', () => {
  it('passes a sound pack', async () => {
    const result = await new Sandbox({ 'a.voxleaf': pack }).run('verify', 'a.voxleaf', '--rays', '10000');
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('no visible leaf is missing') });
  });

  it('fails with the sightline when a visible leaf was taken out', async () => {
    const level = await openLevel(pack);
    const [kitchen, hall] = [HOUSE.places.k, HOUSE.places.h].map((place) => level.leafAt(...place));
    const box = new Sandbox({ 'a.voxleaf': await withoutVisibleLeaf(pack, kitchen, hall) });
    const { status, stderr } = await box.run('verify', 'a.voxleaf');
    expect(status).toBe(1);
    expect(stderr).toMatch(
      new RegExp(
        `^voxleaf: a.voxleaf: leaf ${hall} is missing from the PVS of leaf ${kitchen}: sightline \\(.+\\) to \\(.+\\)\n$`,
      ),
    );
  });

  it('fails a PVS that is over the budget, counting props, with doors open or closed', async () => {
    const doorway = { min: [8, 1, 2], max: [9, 3, 3] };
    const level = {
      rooms: [
        { name: 'hall', min: [0, 1, 0], max: [8, 4, 5] },
        { name: 'den', min: [9, 1, 0], max: [14, 4, 5] },
      ],
      openings: [doorway],
      doors: [{ name: 'door', ...doorway }],
      props: [{ model: 'toy.vox', position: [11, 1, 2], scale: 0.05 }],
    };
    const box = new Sandbox({ 'a.level.json': JSON.stringify(level), 'toy.vox': HOUSE_VOX });
    await box.run('bake', 'a.level.json');
    const check = (...flags: string[]) => box.run('verify', 'a.voxleaf', '--rays', '100', '--budget', ...flags);
    const [open, closed] = [await check('1'), await check('1', '--doors', 'closed')];
    const count = ({ stderr }: typeof open, name: string) =>
      Number(new RegExp(`"${name}" has (\\d+)`).exec(stderr)![1]);
    expect([open.status, count(open, 'hall')]).toEqual([1, count(open, 'den')]);
    expect(count(closed, 'hall') + count(closed, 'den')).toBeLessThanOrEqual(count(open, 'den'));
    expect(count(closed, 'den'), 'the smaller room has the prop').toBeGreaterThan(count(closed, 'hall'));
    expect(await check(`${count(open, 'den')}`)).toMatchObject({ status: 0, stderr: '' });
  });

  it('fails on a pack with one bit flipped in its last block', async () => {
    const box = new Sandbox({ 'a.voxleaf': pack.with(-2, pack.at(-2)! ^ 1) });
    const result = await box.run('verify', 'a.voxleaf');
    expect(result).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^voxleaf: a.voxleaf: [^\n]*damaged[^\n]*\n$/),
    });
  });
});

describe('voxleaf generate', () => {
  it('writes the same level as a .vox file and as a pack', async () => {
    const box = new Sandbox();
    for (const name of ['new/a.vox', 'new/a.voxleaf'])
      await box.run('generate', 'caves', '-o', name, '--size', '40,24,33', '--seed', '-7');
    const { bounds, count } = generate('caves', { size: [40, 24, 33], seed: -7 }).voxels.measure();
    expect((await readVoxels(box.read('new/a.vox'), 'a.vox')).voxels.measure()).toEqual({ bounds, count });
    expect(await openLevel(box.read('new/a.voxleaf'))).toMatchObject({ bounds, voxelCount: count });
  });

  it.each([
    [['castle', '-o', 'a.vox'], 'choose from rooms, caves, terrain'],
    [['rooms', '-o', 'a.obj'], 'must end in .vox or .voxleaf'],
    [['rooms', '-o', 'a.vox', '--size', '10,10'], 'three whole numbers'],
    [['rooms', '-o', 'a.vox', '--size', '9000,10,10'], 'limit'],
  ])('refuses %j', async (args, cause) => {
    const box = new Sandbox();
    expect(await box.run('generate', ...args)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(box.list()).toEqual([]);
  });
});
