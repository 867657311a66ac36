import { randomUUID } from 'node:crypto';
import { mkdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { type ReadFile, VoxleafError } from 'voxleaf/bake';

/** "no such file or directory", without the code, call and path that Node puts around it. */
function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Fails with the cause alone, for callers that name the file themselves. */
async function readBytes(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (error) {
    const isFolder = (error as NodeJS.ErrnoException).code === 'EISDIR';
    throw new VoxleafError('input', isFolder ? 'is a folder, not a file' : causeOf(error), { cause: error });
  }
}

export const readInput = (path: string): Promise<Uint8Array> =>
  readBytes(path).catch((error: Error) => {
    throw new VoxleafError('input', `${path}: ${error.message}`, { cause: error.cause });
  });

/** Reads files by their paths from the folder of `input`. `onRead` hears of each before it is opened. */
export function folderReader(input: string, onRead?: (path: string) => void): ReadFile {
  return (path) => {
    const file = resolve(dirname(input), path);
    onRead?.(file);
    return readBytes(file);
  };
}

export const hasPackName = (path: string): boolean => /\.voxleaf$/i.test(path);

/** Whether two paths lead to one existing file or folder, whatever links and letter case lie between. */
export async function isSameFile(a: string, b: string): Promise<boolean> {
  const [first, second] = await Promise.all([a, b].map((path) => stat(path, { bigint: true }).catch(() => undefined)));
  return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

/** Whoever reads `path`, now or after a crash, finds the whole old file or the whole new one. Links are followed. */
export async function writeAtomically(path: string, data: Uint8Array | string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const old = await stat(target).catch(() => undefined);
  if (old && !old.isFile()) throw new VoxleafError('input', `${path}: is not a regular file`);
  const draft = join(dirname(target), `.${basename(target)}.${randomUUID()}.tmp`);
  try {
    await mkdir(dirname(target), { recursive: true });
    await writeFile(draft, data, { flag: 'wx', flush: true, mode: old?.mode });
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new VoxleafError('input', `${path}: cannot be written: ${causeOf(error)}`, { cause: error });
  }
}
