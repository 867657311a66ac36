import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { generate, writeVox } from '../../../src/bake/index.js';
import { HOUSE_VOX, Sandbox } from '../cli/run-cli.js';

const resultsIn = (sandbox: Sandbox) =>
  JSON.parse(new TextDecoder().decode(sandbox.read('bench-results/results.json')));

test('voxleaf bench draws a level by every method, streams it, and writes JSON and a chart', async () => {
  const sandbox = new Sandbox({ 'my rooms.vox': writeVox(generate('rooms', { size: [80, 21, 80] })) });
  const { status, stdout, stderr } = await sandbox.run(
    'bench',
    'my rooms.vox',
    '--views',
    '10',
    '--sprint',
    '3',
    '--resolution',
    '160x90',
    '--compare',
    fileURLToPath(new URL('../../..', import.meta.url)),
  );
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toContain('| my rooms | section graph |');
  expect(sandbox.list()).toEqual(['bench-results/frames.svg', 'bench-results/results.json', 'my rooms.vox']);

  const { machine, suites } = resultsIn(sandbox);
  expect(machine.chromium).toMatch(/^\d+\./);
  expect(Object.keys(suites)).toEqual(['bakes', 'frames', 'culling', 'streaming', 'meshing', 'queries', 'edits']);
  const trianglesIn = (suite: string) =>
    Object.fromEntries(suites[suite].tables[0].rows.map((row: Record<string, unknown>) => [row.method, row.triangles]));
  const drawn = trianglesIn('frames');
  for (const chain of [
    ['none', 'frustum', 'PVS', 'full'],
    ['section graph', 'full'],
  ])
    for (let at = 1; at < chain.length; at++) expect(drawn[chain[at]], chain[at]).toBeLessThan(drawn[chain[at - 1]]);
  expect(drawn['section graph']).toBeLessThanOrEqual(drawn.greedy);
  expect(drawn.full).toBeGreaterThan(0);
  expect(drawn['other build']).toBe(drawn.full);
  // What is counted in Node is what the renderer was sent.
  for (const method of ['greedy', 'section graph', 'full']) expect(trianglesIn('culling')[method]).toBe(drawn[method]);
  expect(stdout).toMatch(/\| frame rate of full over greedy +\| +[\d.]+ \| +[\d.]+ \| my rooms/);
  const [streamed] = suites.streaming.tables[0].rows;
  expect(streamed.frames).toBe(2 * (3 * 60 - 1));
  expect(streamed['leaves loaded']).toBeGreaterThan(0);
  expect(streamed['median ms']).toBeGreaterThan(0);
});

test('without a browser it says so, and runs the suites that need none', async () => {
  const sandbox = new Sandbox({ 'house.vox': HOUSE_VOX });
  vi.stubEnv('CHROME_PATH', sandbox.path('no-chrome'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const some = await sandbox.run('bench', 'house.vox', '--suite', 'frames,import');
  expect(some.status).toBe(0);
  expect(some.stderr).toMatch(/^voxleaf: warning: skipped the suite "frames": CHROME_PATH names no file: .*\n$/);
  expect(Object.keys(resultsIn(sandbox).suites)).toEqual(['import']);
  expect((await sandbox.run('bench', 'house.vox', '--suite', 'frames')).status).toBe(1);
});

test.each([
  [['gone.vox'], /^voxleaf: gone\.vox: no such file/],
  [['empty.vox'], /^voxleaf: empty\.vox: .*empty/],
  [['--suite', 'fames'], /Choose from bakes, frames/],
  [['--suite', 'frames', '--compare', 'gone'], /gone: no built copy of voxleaf/],
  [['--resolution', '640'], /two whole numbers/],
])('bench %j fails with one line', async (args, message) => {
  const { status, stderr } = await new Sandbox({ 'empty.vox': '' }).run('bench', ...args);
  expect(status).toBe(1);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
});
