import { DefaultLoadingManager } from 'three';
import { VoxleafError } from 'voxleaf';
import type { Archive, ReadFile } from 'voxleaf/bake';
import { type FileSet, bytesOf, findFile, findFolder } from './files.js';

const SCHEME = 'dropped:';
const REGION = /\.mca$/i;
const KINDS = [
  /\.level\.json$/i,
  /\.voxleaf$/i,
  REGION,
  /\.json$/i,
  /\.(vox|schem|schematic|litematic|nbt|mcstructure)$/i,
  /\.zip$/i,
];

/**
 * Chooses what to open: a level file, or else a pack, a Minecraft save, a voxel file or a zip. The least deeply nested one
 * wins. A save's path is that of the folder that was dropped, or `.` if its files were dropped loose.
 */
export function mainPathOf(files: FileSet): string {
  const rank = (path: string): number => [...KINDS, /^/].findIndex((kind) => kind.test(path));
  const [path] = [...files.keys()].sort((a, b) => rank(a) - rank(b) || a.split('/').length - b.split('/').length);
  if (path === undefined) throw new VoxleafError('input', 'There was no file to open.');
  if (!REGION.test(path) || files.size === 1) return path;
  const top = path.replace(/\/.*/, '');
  const isOneFolder = [...files.keys()].every((other) => !REGION.test(other) || other.startsWith(`${top}/`));
  return isOneFolder ? top : '.';
}

/**
 * Finds the resource packs among the zips, jars and folders that were dropped, in the order in which they stack: jars at
 * the bottom, and otherwise as they came.
 */
export async function splitPacks(files: FileSet): Promise<{ packs: string[]; rest: FileSet }> {
  const topOf = (path: string): string => path.split('/')[0];
  const packs = new Set(
    [...files.keys()].filter((path) => /^[^/]+\/(pack\.mcmeta$|assets\/minecraft\/)/.test(path)).map(topOf),
  );
  for (const [path, file] of files)
    if (/^[^/]+\.(zip|jar)$/i.test(path) && (await import('voxleaf/bake')).isResourcePack(await bytesOf(file)))
      packs.add(path);
  const isJar = (path: string): number => Number(/\.jar$/i.test(path));
  return {
    packs: [...new Set([...files.keys()].map(topOf))]
      .filter((top) => packs.has(top))
      .sort((a, b) => isJar(b) - isJar(a)),
    rest: new Map([...files].filter(([path]) => !packs.has(topOf(path)))),
  };
}

/** Gives a set of files the form that the readers take. */
export const archiveOf = (files: FileSet): Archive =>
  new Map([...files].map(([path, file]) => [path, (length?: number) => bytesOf(file.slice(0, length))]));

/** Reads the files and folders that the one at `mainPath` names. */
export function readerOf(files: FileSet, mainPath: string): ReadFile {
  const read: ReadFile = async (path) => {
    const file = findFile(files, mainPath, path);
    if (!file)
      throw new VoxleafError('input', 'it was not opened with the level; choose both files, or drop their folder');
    return bytesOf(file);
  };
  read.openFolder = async (path) => {
    const inside = findFolder(files, mainPath, path);
    return inside.size > 0 ? archiveOf(inside) : undefined;
  };
  return read;
}

/** The options with which a world fetches its props and textures from the files of a set. */
export function assetsOf(files: FileSet, mainPath: string): { baseUrl: string; fetch: typeof fetch } {
  const addresses = new Map<File, string>();
  const resolve = (url: string): string => {
    const file = url.startsWith(SCHEME) && findFile(files, '', decodeURIComponent(url.slice(SCHEME.length + 1)));
    if (!file) return url;
    if (!addresses.has(file)) addresses.set(file, URL.createObjectURL(file));
    return addresses.get(file) ?? url;
  };
  // three itself fetches the buffers and images that a glTF file names.
  DefaultLoadingManager.setURLModifier(resolve);
  return {
    baseUrl: `${SCHEME}/${mainPath.split('/').map(encodeURIComponent).join('/')}`,
    async fetch(input, init) {
      const url = resolve(new Request(input).url);
      return url.startsWith(SCHEME) ? new Response(null, { status: 404 }) : fetch(url, init);
    },
  };
}
