import type { Level } from 'voxleaf';
import {
  type BakeOptions,
  type BakeSource,
  type LevelSource,
  type ReadFile,
  bake,
  nameFile,
  readSource,
} from 'voxleaf/bake';
import { folderReader, readInput } from './files.js';
import { showingProgress, warn } from './terminal.js';

export const hasPackName = (path: string): boolean => /\.voxleaf$/i.test(path);

/** By its name too, so that a damaged pack is refused as a pack. */
export const isPack = (bytes: Uint8Array, path: string): boolean =>
  new TextDecoder().decode(bytes.subarray(0, 7)) === 'VOXLEAF' || hasPackName(path);

const named = new WeakSet<object>();

/** Puts the file's name before the cause of whatever `work` refuses, unless an inner call has named another file. */
export const naming = <Result>(path: string, work: Promise<Result>): Promise<Result> =>
  work.catch((error: Error) => {
    const blamed = named.has(error) ? error : (nameFile(error, path) as Error);
    named.add(blamed);
    throw blamed;
  });

/** Opens a pack for as long as `work` takes. Whatever is refused meanwhile is blamed on the pack. */
export async function withLevel<Result>(
  bytes: Uint8Array,
  path: string,
  work: (level: Level) => Promise<Result>,
): Promise<Result> {
  const { openLevel } = await import('voxleaf');
  const level = await naming(path, openLevel(bytes, { edits: false }));
  try {
    return await naming(path, work(level));
  } finally {
    await level.dispose();
  }
}

/** Reads a voxel or level file, and lists its unknown blocks. */
export async function sourceOf(bytes: Uint8Array, input: string, readFile: ReadFile): Promise<LevelSource> {
  const source = await readSource(bytes, input, readFile);
  const unknown = source.unknownBlocks.join(', ');
  if (unknown) warn(`${input}: unknown blocks are drawn with a guessed look: ${unknown}`);
  return source;
}

export const bakeAloud = (source: BakeSource, options: BakeOptions): Promise<Uint8Array> =>
  showingProgress((hooks) => bake(source, { ...options, ...hooks }));

/** The pack of any input: a pack as it is, and anything else baked. */
export async function packOf(input: string): Promise<Uint8Array> {
  const bytes = await readInput(input);
  if (isPack(bytes, input)) return withLevel(bytes, input, async () => bytes);
  const readFile = folderReader(input);
  return naming(input, bakeAloud(await sourceOf(bytes, input, readFile), { readFile }));
}
