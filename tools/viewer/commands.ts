import { existsSync } from 'node:fs';
import { cp, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { VoxleafError } from 'voxleaf';
import { bakeFile } from '../cli/bake-file.js';
import { writeAtomically } from '../cli/files.js';
import { temporaryFolder } from '../cli/temporary-folder.js';
import { announce } from '../server/announce.js';
import { pageFolder, serveBytes, serveFolder, servePage } from '../server/files.js';
import { type LocalServer, startServer } from '../server/server.js';
import { SITE_FILE, type SiteLevel, levelName } from './site.js';

export interface ViewOptions {
  port?: number;
  /** Whether to open a browser, when run from a terminal. */
  open?: boolean;
}

/**
 * Serves the viewer with one or more levels. They are baked into a temporary folder with the files that they need, so
 * the server has no way to anything else beside them.
 */
export async function view(inputs: string | string[], { port, open }: ViewOptions = {}): Promise<LocalServer> {
  const { folder, remove } = await temporaryFolder('view');
  try {
    const levels = await bakeLevels([inputs].flat(), folder);
    const routes = {
      'GET /': servePage('viewer'),
      [`GET /${SITE_FILE}`]: serveBytes(Buffer.from(JSON.stringify(levels)), 'application/json'),
      'GET /levels/': serveFolder(join(folder, 'levels')),
    };
    const server = await startServer(routes, port);
    announce(`Viewing ${levels.map(({ name }) => name).join(', ')}`, server, open);
    return { url: server.url, close: () => server.close().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}

/** Writes the viewer and a level as a site that any static host can serve, from any path. */
export async function exportSite(input: string, folder: string): Promise<void> {
  const page = pageFolder('viewer');
  const foreign = (await readdir(page)).find((name) => existsSync(join(folder, name)));
  if (foreign && !existsSync(join(folder, SITE_FILE)))
    throw new VoxleafError(
      'input',
      `${folder}: has its own ${foreign}, which a site would replace; choose another folder`,
    );
  const levels = await bakeLevels([input], folder);
  await writeAtomically(join(folder, SITE_FILE), JSON.stringify(levels));
  await cp(page, folder, { recursive: true });
  console.log(`Wrote a site of ${levels[0].name} to ${folder}. Serve that folder from any web host.`);
}

async function bakeLevels(inputs: string[], folder: string): Promise<SiteLevel[]> {
  const levels: SiteLevel[] = [];
  for (const input of inputs) {
    // Hosts, ours too, refuse hidden files.
    let name = levelName(basename(input).replace(/^\.+/, ''));
    if (levels.some((level) => level.name === name)) name += `-${levels.length + 1}`;
    const path = ['levels', name, `${name}.voxleaf`];
    await bakeFile(input, join(folder, ...path));
    levels.push({ name, url: path.map(encodeURIComponent).join('/') });
  }
  return levels;
}
