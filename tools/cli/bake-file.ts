import { stat } from 'node:fs/promises';
import { type BakeOptions, type BakeSource, type ReadFile, VoxleafError, sourceFromLevel } from 'voxleaf/bake';
import { copyAssets, mapAssets, planAssets } from './assets.js';
import { folderReader, isSameFile, readInput, writeAtomically } from './files.js';
import { bakeAloud, hasPackName, isPack, naming, sourceOf, withLevel } from './input.js';

export interface BakeFileOptions extends Pick<BakeOptions, 'quality' | 'threads' | 'signal'> {
  /** A file of exported edits to bake into the input, which must then be a pack. */
  edits?: string;
  /** Hears of each file before it is read. */
  onRead?: (path: string) => void;
}

/** Bakes any input to a pack on disk, with the props and textures that it needs. Returns the pack. */
export async function bakeFile(input: string, output: string, options: BakeFileOptions = {}): Promise<Uint8Array> {
  const { edits, onRead, threads, signal } = options;
  const inputs = new Set<string>();
  const track = (path: string): void => {
    inputs.add(path);
    onRead?.(path);
  };
  const readTracked = (path: string): Promise<Uint8Array> => (track(path), readInput(path));
  const readFile = folderReader(input, track);

  const bytes = await readTracked(input);
  const fromPack = isPack(bytes, input);
  if (edits !== undefined && !fromPack)
    throw new VoxleafError('input', `${input}: is not a pack, and edits belong to the pack that they were made in`);
  const saved = edits === undefined ? undefined : { path: edits, bytes: await readTracked(edits) };
  const source = fromPack ? await unpack(bytes, input, saved) : await sourceOf(bytes, input, readFile);
  await checkOutput(output, inputs);

  const assets = await planAssets(source.design, input, output);
  const quality = options.quality ?? ('quality' in source ? source.quality : undefined);
  const isUnchanged = fromPack && !saved && !options.quality && assets.renamed.size === 0;
  const renamed = renameAssets(source, readFile, assets.renamed);
  const pack = isUnchanged
    ? bytes
    : await naming(input, bakeAloud(renamed.source, { quality, threads, signal, readFile: renamed.readFile }));

  signal?.throwIfAborted();
  await copyAssets(assets);
  await writeAtomically(output, pack);
  return pack;
}

const unpack = (
  pack: Uint8Array,
  input: string,
  edits?: { path: string; bytes: Uint8Array },
): ReturnType<typeof sourceFromLevel> =>
  withLevel(pack, input, async (level) => {
    if (edits) await naming(edits.path, level.importEdits(edits.bytes));
    return sourceFromLevel(level);
  });

function renameAssets(
  source: BakeSource,
  readFile: ReadFile,
  renamed: Map<string, string>,
): { source: BakeSource; readFile: ReadFile } {
  if (renamed.size === 0) return { source, readFile };
  const rename = (path: string): string => renamed.get(path) ?? path;
  const original = new Map(Array.from(renamed, ([from, to]) => [to, from]));
  const { design = {}, placed } = source;
  return {
    source: { ...source, design: mapAssets(design, rename), placed: placed && mapAssets(placed, rename) },
    readFile: (path) => readFile(original.get(path) ?? path),
  };
}

/** A slip in `-o` must not cost a source file. */
async function checkOutput(output: string, inputs: Set<string>): Promise<void> {
  const refuse = (cause: string): VoxleafError => new VoxleafError('input', `${output}: ${cause}`);
  const old = await stat(output).catch(() => undefined);
  if (!old) return;
  if (!old.isFile()) throw refuse('is not a regular file; give -o the name of the pack to write');
  for (const input of inputs)
    if (await isSameFile(input, output)) throw refuse('is an input of this bake; give -o another file');
  if (old.size > 0 && !hasPackName(output) && !isPack(await readInput(output), output))
    throw refuse('exists and is not a pack; give -o another file');
}
