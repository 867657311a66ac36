import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type BakeFileOptions, bakeFile } from '../cli/bake-file.js';
import { readInput } from '../cli/files.js';
import { withLevel } from '../cli/input.js';
import { checkOutsideSave, homeOf } from '../cli/saves.js';
import { temporaryFolder } from '../cli/temporary-folder.js';
import { announce } from '../server/announce.js';
import { serveFolder, serveJson, servePage } from '../server/files.js';
import { serveSavedWork } from '../server/saved-work.js';
import { type LocalServer, type Routes, startServer } from '../server/server.js';
import { replaceSite } from './site-folder.js';
import { SITE_FILE, type SiteLevel } from './site.js';

type InputOptions = Pick<BakeFileOptions, 'dimension' | 'box' | 'resourcePack'>;

export interface ViewOptions extends InputOptions {
  port?: number;
  /** Whether to open a browser, when run from a terminal. */
  open?: boolean;
}

/**
 * Serves the viewer with one or more levels. They are baked into a temporary folder with the files that they need, so
 * the server cannot give out anything else from their folders.
 */
export async function view(inputs: string | string[], { port, open, ...part }: ViewOptions = {}): Promise<LocalServer> {
  const { folder, remove } = await temporaryFolder('view');
  try {
    const paths = [inputs].flat();
    const levels = await bakeLevels(paths, folder, part);
    const routes: Routes = {
      'GET /': servePage('viewer'),
      [`GET /${SITE_FILE}`]: serveJson(levels),
      'GET /levels/': serveFolder(join(folder, 'levels')),
    };
    for (const [index, level] of levels.entries()) {
      const input = paths[index];
      const home = homeOf(input);
      const work = await serveSavedWork(home.folder, home.name);
      const pack = await readInput(join(folder, decodeURIComponent(level.url)));
      level.edits = { address: work.address, id: await withLevel(pack, input, async ({ id }) => id) };
      Object.assign(routes, work.routes);
    }
    const server = await startServer(routes, port);
    announce(`Viewing ${levels.map(({ name }) => name).join(', ')}`, server, open);
    return { url: server.url, close: () => server.close().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}

/** Writes the viewer and a level as a site that any static host can serve, from any path. */
export async function exportSite(input: string, folder: string, part: InputOptions = {}): Promise<void> {
  checkOutsideSave(input, folder);
  const staging = await temporaryFolder('export');
  try {
    const inputs = new Set<string>();
    const levels = await bakeLevels([input], staging.folder, { ...part, onRead: (path) => inputs.add(resolve(path)) });
    await writeFile(join(staging.folder, SITE_FILE), JSON.stringify(levels));
    await replaceSite(folder, staging.folder, inputs);
    console.log(`Wrote a site of ${levels[0].name} to ${folder}. Serve that folder from any web host.`);
  } finally {
    staging.remove();
  }
}

async function bakeLevels(inputs: string[], folder: string, options: BakeFileOptions): Promise<SiteLevel[]> {
  const levels: SiteLevel[] = [];
  for (const input of inputs) {
    // Hosts, ours too, refuse hidden files.
    let name = homeOf(input).name.replace(/^\.+/, '') || 'level';
    if (levels.some((level) => level.name === name)) name += `-${levels.length + 1}`;
    const path = ['levels', name, `${name}.voxleaf`];
    await bakeFile(input, join(folder, ...path), options);
    levels.push({ name, url: path.map(encodeURIComponent).join('/') });
  }
  return levels;
}
