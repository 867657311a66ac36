import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, test } from 'vitest';
import { confine, serveFolder, serveJson } from '../../../tools/server/files.js';
import { startServer } from '../../../tools/server/server.js';

const top = realpathSync(mkdtempSync(join(tmpdir(), 'voxleaf-server-')));
const folder = join(top, 'level');
for (const name of ['level/props', 'level/.git', 'level-2']) mkdirSync(join(top, name), { recursive: true });
for (const name of ['secret', 'level-2/secret', 'level/.git/config']) writeFileSync(join(top, name), 'private');
for (const name of ['digits', 'props/été 1#?%41.glb', 'page.html']) writeFileSync(join(folder, name), '0123456789');
writeFileSync(join(folder, 'empty'), '');
symlinkSync(join(top, 'secret'), join(folder, 'file-link'));
symlinkSync(top, join(folder, 'folder-link'));
symlinkSync(join(top, 'new'), join(folder, 'dangling-link'));
symlinkSync(join(folder, 'digits'), join(folder, 'inner-link'));

let saves = 0;
const server = await startServer(
  {
    'GET /': serveJson('page'),
    'GET /level/': serveFolder(folder),
    'PUT /save': (_, response) => void response.end(String(++saves)),
  },
  0,
);
const { host, port } = new URL(server.url);
afterAll(async () => {
  await server.close();
  rmSync(top, { recursive: true });
});

/** Unlike fetch, it sends the path and the headers as they are. */
async function ask(path: string, headers: Record<string, string> = {}, method = 'GET') {
  const reply = await new Promise<IncomingMessage>((resolve, reject) =>
    request({ host: '127.0.0.1', port, path, headers, method }, resolve).on('error', reject).end(),
  );
  return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
}

describe('ranges', () => {
  const path = '/level/digits';
  test.each([
    ['bytes=2-4', 206, '234', 'bytes 2-4/10'],
    ['bytes=7-', 206, '789', 'bytes 7-9/10'],
    ['bytes=-2', 200, '0123456789', undefined],
    ['bytes=0-0', 200, '0123456789', undefined],
    ['bytes=5-2', 200, '0123456789', undefined],
    ['bytes=8-99', 206, '89', 'bytes 8-9/10'],
    ['bytes=10-', 416, '', 'bytes */10'],
    ['bytes=0-1,4-5', 200, '0123456789', undefined],
  ])('%s', async (range, status, body, contentRange) => {
    const reply = await ask(path, { range });
    expect([reply.status, reply.body, reply.headers['content-range']]).toEqual([status, body, contentRange]);
  });

  test('a range of another version gets the whole file', async () => {
    expect((await ask(path, { range: 'bytes=0-1', 'if-range': '"old"' })).body).toBe('0123456789');
  });
});

describe("the level's folder", () => {
  test('is served, with odd names, empty files and links that stay inside', async () => {
    expect((await ask(`/level/props/${encodeURIComponent('été 1#?%41.glb')}?v=2`)).body).toBe('0123456789');
    expect((await ask('/level/inner-link')).body).toBe('0123456789');
    expect(await ask('/level/empty')).toMatchObject({ status: 200, body: '' });
    for (const path of ['missing', 'props', 'digits/deeper', 'a%00b'])
      expect((await ask(`/level/${path}`)).status).toBe(404);
    expect((await ask('/level/%E0%A4%A')).status).toBe(400);
  });

  test('cannot supply a page that runs', async () => {
    expect((await ask('/level/page.html')).headers).toMatchObject({
      'content-type': 'application/octet-stream',
      'x-content-type-options': 'nosniff',
    });
  });

  test.each([
    '../secret',
    '%2e%2e%2fsecret',
    'props/../../secret',
    '../level-2/secret',
    encodeURI(join(top, 'secret')),
    'file-link',
    'folder-link/secret',
    '.git/config',
  ])('does not lead to %s', async (path) => {
    expect((await ask(`/level/${path}`)).status).toBe(403);
  });

  test('confines files that are yet to be written', async () => {
    expect(await confine(folder, 'new/a.level.json')).toBe(join(folder, 'new/a.level.json'));
    await expect(confine(folder, 'folder-link/new')).rejects.toThrow('outside');
    await expect(confine(folder, 'dangling-link')).rejects.toThrow('leads nowhere');
  });
});

describe('strangers', () => {
  test.each<Record<string, string>>([
    { host: `elsewhere.test:${port}` },
    { host: `127.0.0.1.elsewhere.test:${port}` },
    { origin: 'http://elsewhere.test' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'document' },
  ])('%o can neither read nor write', async (headers) => {
    const before = saves;
    expect((await ask('/level/digits', headers)).status).toBe(403);
    expect((await ask('/save', headers, 'PUT')).status).toBe(403);
    expect(saves).toBe(before);
  });

  test('may link to the page, which can then save', async () => {
    expect((await ask('/', { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' })).status).toBe(200);
    expect((await ask('/save', { origin: `http://${host}`, 'sec-fetch-site': 'same-origin' }, 'PUT')).status).toBe(200);
    expect((await ask('/save', { host: `localhost:${port}`, origin: `http://localhost:${port}` }, 'PUT')).status).toBe(
      200,
    );
  });
});

test('a port that is in use is named', async () => {
  await expect(startServer({}, Number(port))).rejects.toThrow(`cannot listen on port ${port}: it is in use`);
});
