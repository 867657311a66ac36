import { expect, onTestFinished, test, vi } from 'vitest';
import { serveSavedWork } from '../../../tools/server/saved-work.js';
import { startServer } from '../../../tools/server/server.js';
import { Sandbox } from '../cli/run-cli.js';

async function serve(box: Sandbox) {
  const { address, routes } = await serveSavedWork(box.path('level'), 'castle');
  const server = await startServer(routes, 0);
  onTestFinished(() => server.close());
  const send = (method: string, slot: string, version = '', body?: string, headers = {}) =>
    fetch(server.url + address + slot, { method, body, headers: { 'If-Match': `"${version}"`, ...headers } });
  return { send, change: async (...args: Parameters<typeof send>) => (await send(...args)).text() };
}

test('a slot changes only from the version that the page has seen', async () => {
  const box = new Sandbox({ 'level/castle.vox': '' });
  const { send, change } = await serve(box);
  expect([...(await (await send('GET', '')).formData())]).toEqual([]);
  expect(box.list()).toEqual(['level/castle.vox']);
  const first = await change('PUT', 'a1', '', 'one');
  const second = await change('PUT', 'a1', first, 'two');
  expect([await change('PUT', 'a1', first, 'three'), await change('DELETE', 'a1', first)]).toEqual(['', '']);
  const file = (await (await send('GET', '')).formData()).get('a1') as File;
  expect([file.name, await file.text()]).toEqual([second, 'two']);
  expect(box.list('level/.voxleaf')).toEqual(['castle.a1.edits']);
  expect(await change('DELETE', 'a1', second)).toBe('removed');
  expect(box.list()).toEqual(['level/castle.vox']);
});

test('other web pages cannot write, and no slot leads to another file', async () => {
  const box = new Sandbox({ 'level/castle.vox': '' });
  const { send } = await serve(box);
  for (const method of ['PUT', 'DELETE'])
    expect((await send(method, 'a1', '', 'x', { Origin: 'http://elsewhere.test' })).status).toBe(403);
  for (const slot of ['', 'a%2F..%2F..%2Fb', 'a.html']) expect((await send('PUT', slot, '', 'x')).ok).toBe(false);
  expect(box.list()).toEqual(['level/castle.vox']);
});

test('work that cannot be kept beside the level is kept in the home folder', async () => {
  const box = new Sandbox({ 'level/.voxleaf': 'not a folder' });
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, box.path('home'));
  onTestFinished(() => void vi.unstubAllEnvs());
  await (await serve(box)).change('PUT', 'a1', '', 'one');
  expect(box.list('home')).toEqual([expect.stringMatching(/^\.voxleaf.\w+.castle\.a1\.edits$/)]);
});
