import { once } from 'node:events';
import { type IncomingMessage, type Server, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { VoxleafError } from 'voxleaf';

/** Answers a request. `path` is what follows the route's prefix, decoded. */
export type Route = (request: IncomingMessage, response: ServerResponse, path: string) => Promise<void> | void;

/** Keys are a method and a prefix, such as `PUT /level/`. The longest prefix wins, and `GET` also answers `HEAD`. */
export type Routes = Record<string, Route>;

export interface LocalServer {
  url: string;
  close(): Promise<void>;
}

/** When a route throws this, its status and message become the reply. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The port stays the same from run to run where it can, so that a page that was left open goes on working. */
const DEFAULT_PORT = 5180;
const SPARE_PORTS = 50;
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

/** Listens on loopback. Without a `port` it takes the first free one from 5180; 0 takes any. */
export async function startServer(routes: Routes, port?: number): Promise<LocalServer> {
  const server = createServer((request, response) => {
    answer(routes, request, response).catch((error: unknown) => sendError(response, error));
  });
  await listen(server, port ?? DEFAULT_PORT, port === undefined ? SPARE_PORTS : 0);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function listen(server: Server, port: number, spares: number): Promise<void> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE' && spares > 0) return listen(server, port + 1, spares - 1);
    const cause = code === 'EADDRINUSE' ? 'it is in use' : message;
    throw new VoxleafError('input', `cannot listen on port ${port}: ${cause}`);
  }
}

async function answer(routes: Routes, request: IncomingMessage, response: ServerResponse): Promise<void> {
  response.setHeader('X-Content-Type-Options', 'nosniff');
  response.setHeader('X-Frame-Options', 'DENY');
  response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
  response.setHeader('Cache-Control', 'no-cache');

  const path = decodePath(request.url ?? '/');
  refuseOtherSites(request, path);
  const line = `${request.method === 'HEAD' ? 'GET' : request.method} ${path}`;
  const [key] = Object.keys(routes)
    .filter((prefix) => line.startsWith(prefix))
    .sort((a, b) => b.length - a.length);
  if (key === undefined) throw new HttpError(404, `nothing answers ${line}`);
  await routes[key](request, response, line.slice(key.length));
}

function decodePath(url: string): string {
  try {
    return decodeURIComponent(url.split('?')[0]);
  } catch {
    throw new HttpError(400, 'the path is not percent-encoded UTF-8');
  }
}

/** Any web page can send requests to loopback, and can point a name of its own at it to read the replies. */
function refuseOtherSites({ headers, method }: IncomingMessage, path: string): void {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!LOOPBACK_HOST.test(host)) throw new HttpError(403, 'this server answers only to 127.0.0.1 and localhost');
  const followsLink = method === 'GET' && path === '/' && headers['sec-fetch-dest'] === 'document';
  const isOwn = (origin === undefined || origin === `http://${host}`) && (site === 'none' || site === 'same-origin');
  if (!isOwn && !followsLink) throw new HttpError(403, 'this server refuses requests from other origins');
}

function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  const status = error instanceof HttpError ? error.status : error instanceof VoxleafError ? 422 : 500;
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' });
  response.end(error instanceof Error ? error.message : String(error));
}
