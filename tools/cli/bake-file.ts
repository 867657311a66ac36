import { stat } from 'node:fs/promises';
import {
  type Archive,
  type BakeOptions,
  type BakeSource,
  type Quality,
  type ReadFile,
  type ResourcePack,
  VoxleafError,
  type WorldPart,
  applyResourcePacks,
  bake,
  isPack,
  readSource,
  sourceFromLevel,
} from 'voxleaf/bake';
import { importAnyVersion } from '../viewer/import-edits.js';
import { type AssetPlan, type Design, copyAssets, mapAssets, planAssets } from './assets.js';
import { folderReader, hasPackName, isSameFile, openInput, readInput, writeAtomically } from './files.js';
import { naming, withLevel } from './input.js';
import { checkOutsideSave } from './saves.js';
import { showingProgress, warn } from './terminal.js';

export interface BakeFileOptions extends Pick<BakeOptions, 'quality' | 'threads' | 'signal'>, WorldPart {
  /** A file of exported edits to bake into the input. */
  edits?: string;
  /** The paths of Minecraft resource packs. */
  resourcePack?: string[];
  /** This is called with each file that the result depends on, before it is read. */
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

interface Edits {
  path: string;
  bytes: Uint8Array;
}

/** Reads, checks and bakes an input. It writes nothing. */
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
    checkOutsideSave(this.input, this.output);
    const input = await openInput(this.track(this.input), (file) => this.track(file));
    const path = this.options.edits;
    const edits = path === undefined ? undefined : { path, bytes: await readInput(this.track(path)) };
    return input instanceof Uint8Array && isPack(input, this.input)
      ? this.fromPack(input, edits)
      : this.fromSource(input, edits);
  }

  private async fromSource(opened: Uint8Array | Archive, edits: Edits | undefined): Promise<Baked> {
    const { input, options } = this;
    const source = await readSource(opened, input, this.readFile, {
      ...options,
      resourcePacks: await this.resourcePacks(),
    });
    const assets = await this.prepareOutput(source.design);
    // Edits belong to a pack, so they go onto the one that the viewer bakes: that of the default quality.
    const pack = await this.bake(source, assets.renamed, edits ? undefined : options.quality);
    return { pack: edits ? await this.rebake(pack, edits, new Map()) : pack, assets };
  }

  private async fromPack(pack: Uint8Array, edits: Edits | undefined): Promise<Baked> {
    if (this.options.box ?? this.options.dimension)
      throw new VoxleafError('input', `${this.input}: is a pack, so it takes no --dimension or --box`);
    const assets = await this.prepareOutput(await withLevel(pack, this.input, async (level) => level.content));
    const isUnchanged = !edits && !this.options.resourcePack && !this.options.quality && assets.renamed.size === 0;
    return {
      pack: isUnchanged ? pack : await this.rebake(pack, edits, assets.renamed, await this.resourcePacks()),
      assets,
    };
  }

  private async rebake(
    pack: Uint8Array,
    edits: Edits | undefined,
    renamed: AssetPlan['renamed'],
    resourcePacks: ResourcePack[] = [],
  ): Promise<Uint8Array> {
    const source = await withLevel(pack, this.input, async (level) => {
      if (edits) {
        const { isOtherVersion, missing } = await naming(edits.path, importAnyVersion(level, edits.bytes));
        if (isOtherVersion)
          warn(`${edits.path}: was made on another level than ${this.input}, or another version of it`);
        if (missing) warn(`${edits.path}: ${missing}`);
      }
      return sourceFromLevel(level);
    });
    return this.bake(await applyResourcePacks(source, resourcePacks), renamed, this.options.quality ?? source.quality);
  }

  private resourcePacks(): Promise<ResourcePack[]> {
    const open = async (name: string): Promise<ResourcePack> => ({ name, files: await openInput(this.track(name)) });
    return Promise.all((this.options.resourcePack ?? []).map(open));
  }

  /** Refuses an `-o` that would overwrite a source file, before the long part of the bake, and plans the assets. */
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

  private async bake(source: BakeSource, names: AssetPlan['renamed'], quality?: Quality): Promise<Uint8Array> {
    const { threads, signal } = this.options;
    const rename = (path: string): string => names.get(path) ?? path;
    const original = new Map(Array.from(names, ([from, to]) => [to, from]));
    const readFile: ReadFile = (path) => this.readFile(original.get(path) ?? path);
    const { design = {}, placed } = source;
    const renamed = { ...source, design: mapAssets(design, rename), placed: placed && mapAssets(placed, rename) };
    const baking = showingProgress((hooks) => bake(renamed, { quality, threads, signal, readFile, ...hooks }));
    return naming(this.input, baking);
  }

  private track(path: string): string {
    this.inputs.add(path);
    this.options.onRead?.(path);
    return path;
  }
}
