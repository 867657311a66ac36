import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join, posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isPack, isResourcePack, parseLevelFile } from 'voxleaf/bake';
import { openFolder, readInput, writeAtomically } from '../cli/files.js';
import { FileWatcher } from '../cli/watch.js';
import { confine, serveFolder } from '../server/files.js';
import { HttpError, type Routes } from '../server/server.js';
import { JobQueue } from './job-queue.js';
import { ASSET_FILE, MODEL_FILE, packNameOf, versionOf } from './session.js';

/** The search for models stops after this many folders, since a level may lie in a very large one. */
const MOST_FOLDERS = 200;

/**
 * What the page may do in a level's folder: read it, listen for changes, save the level file, write its pack, and add
 * models. It cannot replace any other file, such as the voxel file.
 */
export class LevelFolder {
  readonly routes: Routes = {
    'GET /level/': (request, response, path) => this.read(request, response, path),
    'PUT /level/': (request, response, path) => this.write(request, response, path),
    'GET /list/': (_, response, path) => this.list(response, path),
    // A Minecraft save has too many files to watch.
    'GET /unwatched/': (request, response, path) => serveFolder(this.folder)(request, response, path),
    'GET /models': async (_, response) => void response.end(JSON.stringify(await this.models())),
    'GET /changes': (_, response) => this.listen(response),
  };
  private readonly listeners = new Set<ServerResponse>();
  /** The page's name for each watched file. */
  private readonly watched = new Map<string, string>();
  private readonly watcher = new FileWatcher((files) => this.tell(files));
  /** Writes run one at a time, so that two tabs cannot both find the file as they expect it. */
  private readonly writes = new JobQueue();

  constructor(
    private readonly folder: string,
    private readonly levelFile: string,
  ) {}

  close(): void {
    this.watcher.close();
  }

  private async read(request: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
    const file = await confine(this.folder, path);
    this.watched.set(file, path);
    this.watcher.add(file);
    if (path === this.levelFile && !existsSync(file)) response.writeHead(204).end();
    else await serveFolder(this.folder)(request, response, path);
  }

  /** Replies with the paths of the files under a folder, or with null if the path is no folder. */
  private async list(response: ServerResponse, path: string): Promise<void> {
    const files = await openFolder(await confine(this.folder, path));
    response.end(JSON.stringify(files ? [...files.keys()] : null));
  }

  private async write(request: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
    const bytes = await buffer(request);
    await this.writes.add(async () => {
      const file = await confine(this.folder, path);
      const old = existsSync(file) ? await readInput(file) : undefined;
      await this.checkWrite(path, bytes, old, request.headers['if-match']);
      if (!old || !bytes.equals(old)) await writeAtomically(file, bytes);
    });
    response.writeHead(204).end();
  }

  private async checkWrite(path: string, bytes: Buffer, old: Uint8Array | undefined, expected = ''): Promise<void> {
    if (path === this.levelFile) {
      await parseLevelFile(bytes, path);
      if (expected !== `"${await versionOf(old)}"`) throw new HttpError(412, `${path} has changed on disk`);
    } else if (path === packNameOf(this.levelFile)) {
      if (old && !isPack(old, path)) throw new HttpError(409, `${path} exists and is not a pack`);
    } else if (!ASSET_FILE.test(path) && !(/\.(zip|jar)$/i.test(path) && isResourcePack(bytes)))
      throw new HttpError(403, `${path} is not the level file, its pack or a model`);
    else if (old && !bytes.equals(old)) throw new HttpError(409, `another ${path} is already in the level's folder`);
  }

  /** Lists the models in the folder, those nearest to its top first. Links are not followed. */
  private async models(): Promise<string[]> {
    const [folders, models] = [[''], [] as string[]];
    for (let at = 0; at < Math.min(folders.length, MOST_FOLDERS); at++)
      for (const entry of await readdir(join(this.folder, folders[at]), { withFileTypes: true }).catch(() => [])) {
        if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
        const path = posix.join(folders[at], entry.name);
        if (entry.isDirectory()) folders.push(path);
        else if (MODEL_FILE.test(path)) models.push(path);
      }
    return models;
  }

  private listen(response: ServerResponse): void {
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
    this.listeners.add(response.on('close', () => this.listeners.delete(response)));
  }

  private tell(files: string[]): void {
    const event = `data: ${JSON.stringify(files.map((file) => this.watched.get(file)))}\n\n`;
    for (const listener of this.listeners) listener.write(event);
  }
}
