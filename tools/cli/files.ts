import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, readdir, realpath, rm, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { type Archive, type ReadEntry, type ReadFile, VoxleafError } from 'voxleaf/bake';

/** Our temporary files are named after the writing process. Those of version 0.1 are named after their target. */
const TEMPORARY_FILE = /^\.(?:voxleaf-(\d+)-|(.+)\.)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/;
/** An older temporary file is abandoned even if its process id is in use, since ids are reused. */
const LONGEST_WRITE_MS = 600_000;
/** How long a write keeps trying while the file is locked, as by a virus scanner on Windows. */
const RETRY_MS = 2000;

/** Gives a cause such as "no such file or directory", without the code, call and path that Node puts around it. */
function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Fails with the cause alone, for callers that name the file themselves. */
async function readBytes(path: string, length?: number): Promise<Uint8Array> {
  try {
    return await (length ? buffer(createReadStream(path, { end: length - 1 })) : readFile(path));
  } catch (error) {
    const isFolder = (error as NodeJS.ErrnoException).code === 'EISDIR';
    throw new VoxleafError('input', isFolder ? 'is a folder, not a file' : causeOf(error), { cause: error });
  }
}

export const readInput = (path: string, length?: number): Promise<Uint8Array> =>
  readBytes(path, length).catch((error: Error) => {
    throw new VoxleafError('input', `${path}: ${error.message}`, { cause: error.cause });
  });

/** Lists the files under a folder, but for hidden ones. It gives undefined if the path is no folder. */
export async function openFolder(folder: string, onRead?: (path: string) => void): Promise<Archive | undefined> {
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) return undefined;
  const files = new Map<string, ReadEntry>();
  const folders = [''];
  for (const prefix of folders)
    for (const entry of await readdir(join(folder, prefix), { withFileTypes: true }).catch(() => [])) {
      if (entry.name.startsWith('.')) continue;
      const [path, file] = [prefix + entry.name, join(folder, prefix, entry.name)];
      if (entry.isDirectory()) folders.push(`${path}/`);
      else files.set(path, (length) => (onRead?.(file), readInput(file, length)));
    }
  return files;
}

/** Opens what a command is given, which may be the folder of a Minecraft save. */
export const openInput = async (path: string, onRead?: (path: string) => void): Promise<Uint8Array | Archive> =>
  (await openFolder(path, onRead)) ?? readInput(path);

/** Reads files and folders by their paths from the folder of `input`. `onRead` is called before each file is opened. */
export function folderReader(input: string, onRead?: (path: string) => void): ReadFile {
  const locate = (path: string): string => resolve(dirname(input), path);
  const read: ReadFile = (path) => {
    onRead?.(locate(path));
    return readBytes(locate(path));
  };
  read.openFolder = (path) => openFolder(locate(path), onRead);
  return read;
}

export const hasPackName = (path: string): boolean => /\.voxleaf$/i.test(path);

/** Whether two paths lead to one existing file or folder, whatever links and letter case lie between. */
export async function isSameFile(a: string, b: string): Promise<boolean> {
  const [first, second] = await Promise.all([a, b].map((path) => stat(path, { bigint: true }).catch(() => undefined)));
  return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

/** Whether `file` lies somewhere under `folder`, going by their paths alone. */
export function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return !isAbsolute(path) && path.split(sep)[0] !== '..';
}

/** Whoever reads `path`, now or after a crash, finds the whole old file or the whole new one. Links are followed. */
export async function writeAtomically(path: string, data: Uint8Array | string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const old = await stat(target).catch(() => undefined);
  if (old && !old.isFile()) throw new VoxleafError('input', `${path}: is not a regular file`);
  await removeAbandonedFiles(target);
  // It is imported late because it takes over Ctrl+C, which then has to wait for a busy main thread.
  const { writeFile } = await import('atomically');
  const tmpCreate = (): string => join(dirname(target), `.voxleaf-${process.pid}-${randomUUID()}.tmp`);
  // Given plain bytes, atomically would not notice that a full disk took only some of them.
  await writeFile(target, Readable.from([data]), { tmpCreate, timeout: RETRY_MS }).catch((error: unknown) => {
    throw new VoxleafError('input', `${path}: cannot be written: ${causeOf(error)}`, { cause: error });
  });
}

/** Removes the temporary files that killed processes left in the folder of `target`. */
async function removeAbandonedFiles(target: string): Promise<void> {
  const folder = dirname(target);
  for (const name of await readdir(folder).catch(() => [])) {
    const [, pid, owner] = TEMPORARY_FILE.exec(name) ?? [];
    if (!pid && owner !== basename(target)) continue;
    const file = join(folder, name);
    const { mtimeMs = 0 } = (await stat(file).catch(() => undefined)) ?? {};
    const isInUse = pid && isRunning(Number(pid)) && Date.now() - mtimeMs < LONGEST_WRITE_MS;
    if (!isInUse) await rm(file).catch(() => {});
  }
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only tests that the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
