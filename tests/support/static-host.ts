import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';

type File = Uint8Array | string | { redirect: string };

interface HostOptions {
  /** Keeps files gzipped and counts ranges in those bytes, as an object store does. */
  gzip?: boolean;
  ignoresRange?: boolean;
  /** Leaves out Content-Range, which is how a host looks from another origin. */
  hidesRange?: boolean;
  headers?: Record<string, string>;
}

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript' };

/** A static host on a loopback port of its own, which any origin may read, until the test ends. */
export async function staticHost(
  files: Record<string, File> | ((path: string) => File | undefined),
  { gzip, ignoresRange, hidesRange, headers }: HostOptions = {},
) {
  /** Each reply, with the bytes of the file that it holds. */
  const replies: { path: string; status: number; start: number; end: number }[] = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url!.split('?')[0]);
    const reply = (status: number, more = {}, body: Uint8Array = new Uint8Array(), start = 0) => {
      replies.push({ path, status, start, end: start + body.length });
      const common = { 'access-control-allow-origin': '*', 'content-length': body.length, ...headers };
      response.writeHead(status, { ...common, ...more }).end(body);
    };
    const file = typeof files === 'function' ? files(path) : files[path];
    if (file === undefined) return reply(path === '/favicon.ico' ? 204 : 404);
    if (typeof file === 'object' && 'redirect' in file) return reply(302, { location: file.redirect });
    const stored = gzip ? gzipSync(file) : Buffer.from(file);
    const etag = `"${createHash('sha256').update(stored).digest('hex')}"`;
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    const about = { etag, 'content-type': type, ...(gzip && { 'content-encoding': 'gzip' }) };
    if (request.headers['if-none-match'] === etag) return reply(304, { etag });
    if (ignoresRange || !request.headers.range) return reply(200, about, stored);
    const [first, last] = request.headers.range.match(/\d+/g)!.map(Number);
    const part = stored.subarray(first, last + 1);
    const range = { 'content-range': `bytes ${first}-${first + part.length - 1}/${stored.length}` };
    reply(part.length > 0 ? 206 : 416, { ...about, ...(!hidesRange && range) }, part, first);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, replies };
}
