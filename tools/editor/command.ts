import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type ReadFile, VoxleafError, isLevelFile, isPack, parseLevelFile, readSource } from 'voxleaf/bake';
import { readInput } from '../cli/files.js';
import { announce } from '../server/announce.js';
import { confine, serveJson, servePage } from '../server/files.js';
import { serveSavedWork } from '../server/saved-work.js';
import { type LocalServer, startServer } from '../server/server.js';
import type { ViewOptions } from '../viewer/commands.js';
import { levelName } from '../viewer/site.js';
import { LevelFolder } from './level-folder.js';
import { SESSION_FILE, type Session, versionOf } from './session.js';

/** Serves the level tool, with the folder of a level file or a voxel file. */
export async function edit(input: string, { port, open }: ViewOptions = {}): Promise<LocalServer> {
  const session = await sessionOf(input);
  const work = await serveSavedWork(dirname(input), `${session.levelFile}.unsaved`);
  const folder = new LevelFolder(dirname(input), session.levelFile);
  const routes = {
    'GET /': servePage('editor'),
    [`GET /${SESSION_FILE}`]: serveJson({ ...session, autosave: work.address } satisfies Session),
    ...work.routes,
    ...folder.routes,
  };
  const server = await startServer(routes, port).catch((error: unknown) => {
    folder.close();
    throw error;
  });
  announce(`Editing ${join(dirname(input), session.levelFile)}`, server, open);
  return { url: server.url, close: () => server.close().finally(() => folder.close()) };
}

/** Reads the level as the page will, so that a bad one is reported in the terminal. */
async function sessionOf(input: string): Promise<Omit<Session, 'autosave'>> {
  const bytes = await readInput(input);
  const [folder, name] = [dirname(input), basename(input)];
  if (isPack(bytes, input))
    throw new VoxleafError('input', `${input}: is a pack; edit the level file or voxel file that it was baked from`);
  const readFile: ReadFile = async (path) => readInput(await confine(folder, path));
  const levelFile = isLevelFile(bytes, input) ? name : await levelFileFor(folder, name);
  const path = existsSync(join(folder, levelFile)) ? levelFile : name;
  const opened = await readFile(path).catch((error: Error) => {
    throw new VoxleafError('input', `${error.message}, so the level tool cannot open it`);
  });
  const { file } = await readSource(opened, join(folder, path), readFile);
  const key = await versionOf(Buffer.from(join(await realpath(folder), levelFile)));
  return { key, levelFile, voxels: file?.voxels ?? name };
}

/** `castle.vox` goes with `castle.level.json`, unless that belongs to another voxel file. */
async function levelFileFor(folder: string, voxels: string): Promise<string> {
  const path = join(folder, `${levelName(voxels)}.level.json`);
  if (!existsSync(path)) return basename(path);
  const file = await parseLevelFile(await readInput(path), path);
  return join(folder, file.voxels) === join(folder, voxels) ? basename(path) : `${voxels}.level.json`;
}
