import { existsSync } from 'node:fs';
import { readFile, readdir, realpath, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { VoxleafError } from 'voxleaf';
import { filesOfPack } from '../cli/assets.js';
import { isInside, readInput, writeAtomically } from '../cli/files.js';
import { warn } from '../cli/terminal.js';
import { pageFolder } from '../server/files.js';
import { SITE_FILE, type SiteLevel } from './site.js';

/** Lists the files that an export wrote, so that the next one can remove those and no others. */
const MANIFEST = '.voxleaf-export.json';

/**
 * Makes `folder` hold the viewer and the files in `staging`, in place of an earlier export. No other file there is
 * replaced or removed, and neither are the `inputs` of this export.
 */
export async function replaceSite(folder: string, staging: string, inputs: Set<string>): Promise<void> {
  const site = new Map([...(await readFolder(pageFolder('viewer'))), ...(await readFolder(staging))]);
  const old = (await exportedFiles(folder)).filter((path) => !inputs.has(resolve(folder, path)));
  const written: string[] = [];
  for (const [path, bytes] of site) {
    const file = join(folder, path);
    if (old.includes(path) || !existsSync(file)) written.push(path);
    else if (!bytes.equals(await readInput(file)))
      throw new VoxleafError(
        'input',
        `${folder}: has its own ${path}, which a site would replace; choose another folder`,
      );
  }
  const writeManifest = (paths: string[]): Promise<void> =>
    writeAtomically(join(folder, MANIFEST), JSON.stringify(paths));
  // Both lists are recorded first, so that the next export can still clean up if this one is killed.
  await writeManifest([...new Set([...old, ...written])]);
  for (const path of written) await writeAtomically(join(folder, path), site.get(path)!);
  for (const path of old) if (!site.has(path)) await removeFile(folder, path);
  await writeManifest(written);

  for (const name of await readdir(join(folder, 'levels'))) {
    const pack = `levels/${name}/${name}.voxleaf`;
    if (!site.has(pack) && existsSync(join(folder, pack)))
      warn(`${join(folder, pack)}: is not part of this site; remove it unless you mean to publish it`);
  }
}

/** The files of an earlier export. One that has no manifest consists of the page, its pack and the pack's assets. */
async function exportedFiles(folder: string): Promise<string[]> {
  const readList = async <Item>(name: string): Promise<Item[] | undefined> => {
    const list: unknown = await readFile(join(folder, name), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    return Array.isArray(list) ? list : undefined;
  };
  const manifest = await readList<string>(MANIFEST);
  const [level] = (await readList<SiteLevel>(SITE_FILE)) ?? [];
  if (manifest || !level) return manifest ?? [];
  const pack = resolve(folder, decodeURIComponent(level.url));
  const files = [pack, ...(await filesOfPack(pack).catch(() => []))];
  const ofLevel = files.filter((file) => isInside(join(folder, 'levels', level.name), file));
  return [
    SITE_FILE,
    ...(await readFolder(pageFolder('viewer'))).keys(),
    ...ofLevel.map((file) => pathIn(folder, file)),
  ];
}

/** Removes a file and the folders that this leaves empty, unless `..` or a link leads out of the site. */
async function removeFile(folder: string, path: string): Promise<void> {
  const root = await realpath(folder);
  let parent = await realpath(dirname(resolve(root, path))).catch(() => undefined);
  if (!parent || !isInside(root, parent)) return;
  await rm(join(parent, basename(path)), { force: true });
  for (; parent !== root && (await readdir(parent)).length === 0; parent = dirname(parent)) await rmdir(parent);
}

const pathIn = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, '/');

async function readFolder(folder: string): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (entry.isFile()) files.set(pathIn(folder, file), await readFile(file));
  }
  return files;
}
