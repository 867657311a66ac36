import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, realpath, stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { HttpError, type Route } from './server.js';

const DATA_TYPES: Record<string, string> = {
  '.json': 'application/json',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
};
/** Only our own pages get these. A page in a level's folder would otherwise run with the right to save files. */
const PAGE_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};
const BYTES_TYPE = 'application/octet-stream';

/**
 * The real path of a file inside `folder`, which need not exist yet. It refuses one that leads outside, by `..` or by a
 * link, and hidden ones such as `.git/config`.
 */
export async function confine(folder: string, path: string): Promise<string> {
  const refuse = (cause: string): HttpError => new HttpError(403, `${path} ${cause}`);
  const root = await realpath(folder);
  const real = await realPathOf(resolve(root, path));
  if (real === undefined) throw refuse('is a link that leads nowhere');
  const inside = relative(root, real);
  const parts = inside.split(sep);
  if (isAbsolute(inside) || parts[0] === '..') throw refuse("is outside the level's folder");
  if (parts.some((part) => part.startsWith('.'))) throw refuse('is a hidden file');
  return real;
}

/** Undefined for a dangling link, since a write would follow it to wherever it points. */
async function realPathOf(path: string): Promise<string | undefined> {
  if (await lstat(path).catch(() => undefined)) return realpath(path).catch(() => undefined);
  const parent = dirname(path) === path ? undefined : await realPathOf(dirname(path));
  return parent && join(parent, basename(path));
}

type Page = 'viewer' | 'editor' | 'bench';

/** Where the build puts a page with all that it needs. */
export function pageFolder(page: Page): string {
  return join(dirname(createRequire(import.meta.url).resolve('voxleaf/package.json')), 'dist', 'app', page);
}

export function servePage(page: Page): Route {
  return (request, response, path) => sendFile(request, response, pageFolder(page), path || 'index.html', PAGE_TYPES);
}

/** Serves the files in a level's folder, as data. */
export function serveFolder(folder: string): Route {
  return (request, response, path) => sendFile(request, response, folder, path, DATA_TYPES);
}

/** Serves data from memory. */
export function serveBytes(bytes: Uint8Array, type = BYTES_TYPE): Route {
  const version = createHash('sha256').update(bytes).digest('base64url');
  const read = (start: number, end: number): Readable => Readable.from([bytes.subarray(start, end + 1)]);
  return (request, response) => send(request, response, { size: bytes.length, type, version, read });
}

async function sendFile(
  request: IncomingMessage,
  response: ServerResponse,
  folder: string,
  path: string,
  types: Record<string, string>,
): Promise<void> {
  const file = await confine(folder, path);
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile()) throw new HttpError(404, `${path}: no such file`);
  await send(request, response, {
    size: found.size,
    type: types[extname(file).toLowerCase()] ?? BYTES_TYPE,
    version: `${found.size}-${found.mtimeMs}`,
    read: (start, end) => createReadStream(file, { start, end }),
  });
}

interface Content {
  size: number;
  type: string;
  version: string;
  /** `end` is inclusive, as in HTTP. */
  read(start: number, end: number): Readable;
}

async function send(request: IncomingMessage, response: ServerResponse, content: Content): Promise<void> {
  const { size, type, version } = content;
  const tag = `"${version}"`;
  const { range: asked, 'if-range': ifRange = tag } = request.headers;
  const range = ifRange === tag ? parseRange(asked, size) : undefined;
  const [start, end] = range ?? [0, size - 1];
  if (range) response.setHeader('Content-Range', `bytes ${start > end ? '*' : `${start}-${end}`}/${size}`);
  if (range && start > end) throw new HttpError(416, 'the range is outside the file');

  response.writeHead(range ? 206 : 200, {
    'Content-Type': type,
    'Content-Length': end + 1 - start,
    'Accept-Ranges': 'bytes',
    ETag: tag,
  });
  if (request.method === 'HEAD' || size === 0) response.end();
  else await pipeline(content.read(start, end), response);
}

/** One range of bytes. HTTP lets a server answer anything else with the whole file. */
function parseRange(header: string | undefined, size: number): [start: number, end: number] | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (first) return [Number(first), Math.min(last ? Number(last) : Infinity, size - 1)];
  return last ? [Math.max(0, size - Number(last)), size - 1] : undefined;
}
