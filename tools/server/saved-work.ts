import { createHash } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { access, realpath } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { editStore } from 'voxleaf';
import type { Routes } from './server.js';

const HIDDEN_FOLDER = '.voxleaf';

const hashOf = (data: Uint8Array | string): string => createHash('sha256').update(data).digest('hex').slice(0, 32);

/**
 * Keeps a page's work on a level in a hidden folder beside that level, where any later server finds it on any port.
 * `ServedStore` is the page's side. The address differs for each level, so a page that was left open cannot write to
 * another level that is later served on its port.
 *
 * - `GET` gives a form with a file for each slot. The file's name is its version.
 * - `PUT` and `DELETE` change a slot that is empty or has the version in `If-Match`. `PUT` replies with the new
 *   version. An empty reply means that the slot holds something else, and was left alone.
 */
export async function serveSavedWork(folder: string, name: string): Promise<{ address: string; routes: Routes }> {
  const path = join(await workFolderOf(await realpath(folder)), name);
  const store = editStore(path);
  const address = `saved/${hashOf(path)}/`;
  const isExpected = (request: IncomingMessage, held: Uint8Array): boolean =>
    request.headers['if-match'] === `"${hashOf(held)}"`;
  const routes: Routes = {
    [`GET /${address}`]: async (_, response) => {
      const form = new FormData();
      for (const [slot, file] of await store.list()) form.append(slot, new Blob([file.slice()]), hashOf(file));
      const encoded = new Response(form);
      response.setHeader('Content-Type', encoded.headers.get('Content-Type')!);
      response.end(Buffer.from(await encoded.arrayBuffer()));
    },
    [`PUT /${address}`]: async (request, response, slot) => {
      const file = await buffer(request);
      const isWritten = await store.write(slot, file, (held) => file.equals(held) || isExpected(request, held));
      response.end(isWritten ? hashOf(file) : '');
    },
    [`DELETE /${address}`]: async (request, response, slot) => {
      let isRemoved = true;
      await store.remove(slot, (held) => (isRemoved = isExpected(request, held)));
      response.end(isRemoved ? 'removed' : '');
    },
  };
  return { address, routes };
}

/** Work on a level in a folder that cannot be written is kept in the user's home folder instead. */
async function workFolderOf(folder: string): Promise<string> {
  const [beside, atHome] = [join(folder, HIDDEN_FOLDER), join(homedir(), HIDDEN_FOLDER, hashOf(folder))];
  if (existsSync(atHome)) return atHome;
  return access(existsSync(beside) ? beside + sep : folder, constants.W_OK).then(
    () => beside,
    () => atHome,
  );
}
