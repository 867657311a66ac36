import { lstat, realpath } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { createRequire } from 'node:module';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Readable } from 'node:stream';
import sirv from 'sirv';
import { HttpError, type Route } from './server.js';

/** sirv ignores `If-Range` and misreads other ranges than these. HTTP lets a server answer with the whole file. */
function isPlainRange(range: string): boolean {
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(range) ?? [];
  return last === '' || Number(last) > Number(first);
}

/**
 * Gives the real path of a file inside `folder`, which need not exist yet. It refuses one that leads outside, by `..` or by a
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

/** Gives undefined for a dangling link, since a write would follow it to wherever it points. */
async function realPathOf(path: string): Promise<string | undefined> {
  if (await lstat(path).catch(() => undefined)) return realpath(path).catch(() => undefined);
  const parent = dirname(path) === path ? undefined : await realPathOf(dirname(path));
  return parent && join(parent, basename(path));
}

type Page = 'viewer' | 'editor' | 'bench';

/** The folder into which the build puts a page and its scripts. */
export function pageFolder(page: Page): string {
  return join(dirname(createRequire(import.meta.url).resolve('voxleaf/package.json')), 'dist', 'app', page);
}

export function servePage(page: Page): Route {
  const route = serveFiles(pageFolder(page));
  return (request, response, path) => route(request, response, path || 'index.html');
}

/** Serves the files in a level's folder as plain bytes, so that no page there can run with the right to save files. */
export function serveFolder(folder: string): Route {
  const route = serveFiles(folder);
  return (request, response, path) =>
    route(request, response.setHeader('Content-Type', 'application/octet-stream'), path);
}

export function serveJson(value: unknown): Route {
  return (_, response) => void response.setHeader('Content-Type', 'application/json').end(JSON.stringify(value));
}

export function serveFiles(folder: string): Route {
  const send = sirv(folder, { dev: true, etag: true, extensions: [] });
  return async ({ headers: { range = '', ...headers } }, response, path) => {
    await confine(folder, path);
    // sirv neither closes the file when the client leaves nor handles a failed read.
    response.on('pipe', (file: Readable) => {
      file.on('error', () => response.destroy());
      response.on('close', () => file.destroy());
    });
    // The path is handed over already parsed, since a file's name may hold "#" or "?".
    const url = `/${path.replaceAll('%', '%25')}`;
    const request = { url, _parsedUrl: { raw: url, pathname: url }, headers };
    if (isPlainRange(range) && !headers['if-range']) request.headers = { ...headers, range };
    send(request as unknown as IncomingMessage, response, () => {
      throw new HttpError(404, `${path}: no such file`);
    });
  };
}
