import { symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { edit } from '../../../tools/editor/command.js';
import { SESSION_FILE, versionOf } from '../../../tools/editor/session.js';
import { bakeModel } from '../../support/levels.js';
import { HOUSE, HOUSE_VOX, Sandbox } from '../cli/run-cli.js';

const LEVEL = '{ "voxels": "house.vox" }';

async function serve(files: Record<string, Uint8Array | string> = {}, input = 'house.vox') {
  const box = new Sandbox({ 'level/house.vox': HOUSE_VOX, 'secret.png': 'secret', ...files });
  const server = await edit(box.path(`level/${input}`), { port: 0, open: false });
  onTestFinished(() => server.close());
  const get = (path: string) => fetch(server.url + path);
  const put = (path: string, body: string, headers = {}) =>
    new Promise((resolve) =>
      request(`${server.url}level/${encodeURIComponent(path)}`, { method: 'PUT', headers }, (reply) =>
        resolve(reply.resume().statusCode),
      ).end(body),
    );
  const text = (name: string) => new TextDecoder().decode(box.read(name));
  return { box, get, put, text };
}

const expecting = async (text?: string) => ({
  'If-Match': `"${await versionOf(text ? Buffer.from(text) : undefined)}"`,
});

describe('saving', () => {
  test('replaces only the file that the page has seen, and only with a level file', async () => {
    const { box, put, text } = await serve();
    expect(await put('house.level.json', LEVEL, await expecting())).toBe(204);
    box.write('level/house.level.json', `${LEVEL}\n`);
    expect(await put('house.level.json', LEVEL, await expecting(LEVEL))).toBe(412);
    expect(await put('house.level.json', LEVEL)).toBe(412);
    expect(await put('house.level.json', '{', await expecting(`${LEVEL}\n`))).toBe(422);
    expect(text('level/house.level.json')).toBe(`${LEVEL}\n`);
  });

  test('lets one of two tabs win', async () => {
    const { put } = await serve();
    const headers = await expecting();
    const statuses = await Promise.all([LEVEL, `${LEVEL} `].map((body) => put('house.level.json', body, headers)));
    expect(new Set(statuses)).toEqual(new Set([204, 412]));
  });

  test('never touches the voxel file or anything outside the folder, and answers no other origin or host', async () => {
    const { box, get, put } = await serve();
    symlinkSync(box.folder, box.path('level/out'));
    expect(await put('house.vox', 'x')).toBe(409);
    for (const path of ['../new.glb', 'out/new.glb', 'notes.txt', 'other.level.json', '.git/a.png'])
      expect(await put(path, 'x'), path).toBe(403);
    expect(await put('a.glb', 'x', { Origin: 'http://example.test' })).toBe(403);
    expect(await put('a.glb', 'x', { Host: 'example.test' })).toBe(403);
    for (const path of ['..%2Fsecret.png', 'out/secret.png']) expect((await get(`level/${path}`)).status).toBe(403);
    for (const [body, status] of [
      ['x', 204],
      ['x', 204],
      ['y', 409],
    ] as const)
      expect(await put('props/a.glb', body)).toBe(status);
    expect(await (await get('models')).json()).toEqual(['house.vox', 'props/a.glb']);
    expect(box.read('level/house.vox')).toEqual(HOUSE_VOX);
  });
});

test("a voxel file opens its level file, and leaves another's alone", async () => {
  const files = { 'level/house.level.json': LEVEL, 'level/house.schem': HOUSE_VOX };
  const levelFileOf = async (input: string) =>
    (await (await (await serve(files, input)).get(SESSION_FILE)).json()).levelFile;
  expect(await levelFileOf('house.vox')).toBe('house.level.json');
  expect(await levelFileOf('house.schem')).toBe('house.schem.level.json');
});

test('what cannot be edited gets one line', async () => {
  const box = new Sandbox({
    'house.vox': HOUSE_VOX,
    'a/up.level.json': '{ "voxels": "../house.vox" }',
    'cut.vox': HOUSE_VOX.slice(0, 40),
    'house.voxleaf': await bakeModel(HOUSE),
  });
  await expect(edit(box.path('a/up.level.json'))).rejects.toThrow("../house.vox is outside the level's folder");
  await expect(edit(box.path('cut.vox'))).rejects.toThrow(/cut\.vox: /);
  expect(await box.run('edit', 'house.voxleaf')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^[^\n]*is a pack[^\n]*\n$/),
  });
});
