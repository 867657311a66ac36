import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { VoxleafError } from 'voxleaf/bake';
import { levelName } from '../viewer/site.js';
import { isInside } from './files.js';

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Returns the folder of the Minecraft save that a folder or a region file is, or is part of. */
function saveOf(input: string): string | undefined {
  if (!isFolder(input) && !/\.mca$/i.test(input)) return undefined;
  for (let folder = resolve(input); folder !== dirname(folder); folder = dirname(folder))
    if (existsSync(join(folder, 'level.dat'))) return folder;
  return undefined;
}

/** Returns an input's name, and the folder for the files that are made from it: the nearest that is not in a save. */
export function homeOf(input: string): { folder: string; name: string } {
  const whole = saveOf(input) ?? (isFolder(input) ? resolve(input) : undefined);
  return {
    folder: whole ? join(input, relative(input, dirname(whole))) : dirname(input),
    name: isFolder(input) ? basename(resolve(input)) : levelName(basename(input)),
  };
}

/** Refuses an output inside the save that is being read. */
export function checkOutsideSave(input: string, output: string): void {
  const save = saveOf(input);
  if (save && isInside(save, resolve(output)))
    throw new VoxleafError(
      'input',
      `${output}: is inside the Minecraft save, which is never written; give -o another place`,
    );
}
