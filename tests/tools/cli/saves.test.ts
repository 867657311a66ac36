import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { smallSave } from '../../import/saves.js';
import { HOUSE_VOX, Sandbox } from './run-cli.js';

const save = await smallSave();

const withSave = (others = {}) =>
  new Sandbox({
    ...Object.fromEntries(Object.entries(save).map(([path, bytes]) => [`My.World/${path}`, bytes])),
    ...others,
  });

const info = async (box: Sandbox, ...args: string[]) => JSON.parse((await box.run('info', '--json', ...args)).stdout);

test('a save and any part of it bake to a pack beside the save, which is never written', async () => {
  const box = withSave();
  await box.run('bake', 'My.World/');
  await box.run('bake', 'My.World/region/r.0.0.mca');
  expect(await info(box, 'My.World.voxleaf')).toMatchObject({ voxels: 512, start: [-3.5, 1, 4.5] });
  expect(await info(box, 'r.0.0.voxleaf')).toMatchObject({ voxels: 256 });
  expect((await box.run('export', 'My.World', '-o', 'My.World/site')).stderr).toMatch(/inside the Minecraft save/);
  expect(box.list('My.World')).toEqual(Object.keys(save).toSorted());
});

test('options and a level file choose a part of a save', async () => {
  const level = JSON.stringify({ voxels: 'My.World', dimension: 'the_nether' });
  const box = withSave({ 'save.zip': zipSync(save), 'a.level.json': level, 'house.vox': HOUSE_VOX });
  await box.run('export', 'save.zip', '--box', '2,9,3,-2,0,0', '-o', 'site');
  expect((await info(box, 'site/levels/save/save.voxleaf')).bounds).toEqual({ min: [-2, 0, 0], max: [2, 1, 3] });
  expect(await info(box, 'a.level.json')).toMatchObject({ format: 'world', voxels: 256 });
  expect((await box.run('bake', 'house.vox', '--dimension', 'end')).stderr).toMatch(/is not a Minecraft world/);
  expect((await box.run('edit', 'a.level.json', '--dimension', 'overworld')).stderr).toMatch(/change its "dimension"/);
});
