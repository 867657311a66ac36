import { stat } from 'node:fs/promises';
import {
  type BakeOptions,
  type BakeSource,
  type Quality,
  type ReadFile,
  VoxleafError,
  bake,
  isPack,
  readSource,
  sourceFromLevel,
} from 'voxleaf/bake';
import { type AssetPlan, type Design, copyAssets, mapAssets, planAssets } from './assets.js';
import { folderReader, hasPackName, isSameFile, readInput, writeAtomically } from './files.js';
import { naming, withLevel } from './input.js';
import { showingProgress, warn } from './terminal.js';

export interface BakeFileOptions extends Pick<BakeOptions, 'quality' | 'threads' | 'signal'> {
  /** A file of exported edits to bake into the input, which must then be a pack. */
  edits?: string;
  /** Hears of each file that the result depends on, before it is read. */
  onRead?: (path: string) => void;
}

/** Bakes any input to a pack on disk, with the props and textures that it needs. Returns the pack. */
export async function bakeFile(input: string, output: string, options: BakeFileOptions = {}): Promise<Uint8Array> {
  const { pack, assets } = await new FileBake(input, output, options).run();
  options.signal?.throwIfAborted();
  await copyAssets(assets);
  await writeAtomically(output, pack);
  return pack;
}

interface Baked {
  pack: Uint8Array;
  assets: AssetPlan;
}

/** All of a bake that writes nothing. */
class FileBake {
  private readonly input: string;
  private readonly output: string;
  private readonly options: BakeFileOptions;
  private readonly readFile: ReadFile;
  private readonly inputs = new Set<string>();

  constructor(input: string, output: string, options: BakeFileOptions) {
    this.input = input;
    this.output = output;
    this.options = options;
    this.readFile = folderReader(input, (path) => this.track(path));
  }

  async run(): Promise<Baked> {
    const bytes = await readInput(this.track(this.input));
    return isPack(bytes, this.input) ? this.fromPack(bytes) : this.fromSource(bytes);
  }

  private async fromSource(bytes: Uint8Array): Promise<Baked> {
    const { input, options } = this;
    if (options.edits !== undefined)
      throw new VoxleafError('input', `${input}: is not a pack, and edits belong to the pack that they were made in`);
    const source = await readSource(bytes, input, this.readFile);
    const unknown = source.unknownBlocks.join(', ');
    if (unknown) warn(`${input}: unknown blocks are drawn with a guessed look: ${unknown}`);
    return this.bake(source, await this.prepareOutput(source.design), options.quality);
  }

  private async fromPack(pack: Uint8Array): Promise<Baked> {
    const { input } = this;
    const { edits, quality } = this.options;
    const editBytes = edits === undefined ? undefined : await readInput(this.track(edits));
    const assets = await this.prepareOutput(await withLevel(pack, input, async (level) => level.content));
    if (!editBytes && !quality && assets.renamed.size === 0) return { pack, assets };
    const source = await withLevel(pack, input, async (level) => {
      if (editBytes) await naming(edits!, level.importEdits(editBytes));
      return sourceFromLevel(level);
    });
    return this.bake(source, assets, quality ?? source.quality);
  }

  /** A slip in `-o` must not cost a source file, and is better found before a long bake than after. */
  private async prepareOutput(design: Design): Promise<AssetPlan> {
    const { output } = this;
    const refuse = (cause: string): VoxleafError => new VoxleafError('input', `${output}: ${cause}`);
    const old = await stat(output).catch(() => undefined);
    if (old && !old.isFile()) throw refuse('is not a regular file; give -o the name of the pack to write');
    for (const input of this.inputs)
      if (await isSameFile(input, output)) throw refuse('is an input of this bake; give -o another file');
    if (old?.size && !hasPackName(output) && !isPack(await readInput(output), output))
      throw refuse('exists and is not a pack; give -o another file');
    return planAssets(design, this.input, output, (path) => this.track(path));
  }

  private async bake(source: BakeSource, assets: AssetPlan, quality?: Quality): Promise<Baked> {
    const { threads, signal } = this.options;
    const rename = (path: string): string => assets.renamed.get(path) ?? path;
    const original = new Map(Array.from(assets.renamed, ([from, to]) => [to, from]));
    const readFile: ReadFile = (path) => this.readFile(original.get(path) ?? path);
    const { design = {}, placed } = source;
    const renamed = { ...source, design: mapAssets(design, rename), placed: placed && mapAssets(placed, rename) };
    const baking = showingProgress((hooks) => bake(renamed, { quality, threads, signal, readFile, ...hooks }));
    return { pack: await naming(this.input, baking), assets };
  }

  private track(path: string): string {
    this.inputs.add(path);
    this.options.onRead?.(path);
    return path;
  }
}
