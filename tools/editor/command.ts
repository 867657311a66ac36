import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  type ReadFile,
  VoxleafError,
  isLevelFile,
  isPack,
  parseLevelFile,
  readFileOrFolder,
  readResourcePacks,
  readSource,
} from 'voxleaf/bake';
import { openFolder, openInput, readInput } from '../cli/files.js';
import { homeOf } from '../cli/saves.js';
import { announce } from '../server/announce.js';
import { confine, serveJson, servePage } from '../server/files.js';
import { serveSavedWork } from '../server/saved-work.js';
import { type LocalServer, startServer } from '../server/server.js';
import type { ViewOptions } from '../viewer/commands.js';
import { LevelFolder } from './level-folder.js';
import { SESSION_FILE, type Session, versionOf } from './session.js';

/** Serves the level tool, with the folder of a level file or a voxel file. */
export async function edit(
  input: string,
  { port, open, dimension, box, resourcePack }: ViewOptions = {},
): Promise<LocalServer> {
  const home = homeOf(input).folder;
  const resourcePacks = resourcePack?.map((path) => relative(home, path).replaceAll(sep, '/'));
  for (const path of resourcePacks ?? [])
    await confine(home, path).catch(() => {
      throw new VoxleafError(
        'input',
        `${path}: is outside the level's folder; drop it on the page, which copies it there`,
      );
    });
  const session = await sessionOf(input, { dimension, box, resourcePacks });
  const work = await serveSavedWork(home, `${session.levelFile}.unsaved`);
  const folder = new LevelFolder(home, session.levelFile);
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
  announce(`Editing ${join(home, session.levelFile)}`, server, open);
  return { url: server.url, close: () => server.close().finally(() => folder.close()) };
}

/** Reads the level as the page will, so that a bad one is reported in the terminal. */
async function sessionOf(input: string, part: Session['part']): Promise<Omit<Session, 'autosave'>> {
  const home = homeOf(input);
  const [folder, name] = [home.folder, relative(home.folder, input).replaceAll(sep, '/')];
  if (/\.level\.json$/i.test(name) && !existsSync(input) && existsSync(folder))
    return { key: await keyOf(folder, name), levelFile: name, part };
  const given = await openInput(input);
  if (given instanceof Uint8Array && isPack(given, input))
    throw new VoxleafError('input', `${input}: is a pack; edit the level file or voxel file that it was baked from`);
  const readFile: ReadFile = async (path) => readInput(await confine(folder, path));
  readFile.openFolder = async (path) => openFolder(await confine(folder, path));
  const levelFile = given instanceof Uint8Array && isLevelFile(given, input) ? name : await levelFileFor(home, name);
  const path = existsSync(join(folder, levelFile)) ? levelFile : name;
  const opened = await readFileOrFolder(readFile, path).catch((error: Error) => {
    throw new VoxleafError('input', `${error.message}, so the level tool cannot open it`);
  });
  const { file } = await readSource(opened, join(folder, path), readFile, {
    ...part,
    resourcePacks: await readResourcePacks(part.resourcePacks ?? [], readFile),
  });
  for (const key of ['dimension', 'box', 'resourcePacks'] as const)
    if (file && part[key] && !isDeepStrictEqual(part[key], file[key]))
      throw new VoxleafError('input', `${join(folder, path)}: decides what is edited; change its "${key}" instead`);
  return { key: await keyOf(folder, levelFile), levelFile, voxels: file ? file.voxels : name, part };
}

const keyOf = async (folder: string, levelFile: string): Promise<string> =>
  versionOf(Buffer.from(join(await realpath(folder), levelFile)));

/** `castle.vox` goes with `castle.level.json`, unless that belongs to another voxel file. */
async function levelFileFor({ folder, name }: ReturnType<typeof homeOf>, voxels: string): Promise<string> {
  const path = join(folder, `${name}.level.json`);
  if (!existsSync(path)) return basename(path);
  const file = await parseLevelFile(await readInput(path), path);
  const isOwn = file.voxels && relative(join(folder, file.voxels), join(folder, voxels)) === '';
  return isOwn ? basename(path) : `${voxels.replaceAll('/', '-')}.level.json`;
}
