import { type PlacedProp, VoxleafError } from 'voxleaf';
import { type MeasuredModel, designOf, measureModel, modelsOf, placeProp } from 'voxleaf/bake';
import type { FileSet } from '../../ui/files.js';
import { notify } from '../../ui/notices.js';
import { JobQueue } from '../job-queue.js';
import type { ProjectFolder } from '../project/project-folder.js';
import { ASSET_FILE, MODEL_FILE } from '../session.js';
import { memoize, observe, watch } from '../signals.js';
import type { LevelDocument } from './document.js';
import type { ItemOf } from './items.js';

/** The model files that props can use. They are measured as a bake measures them, and the world loads and draws them. */
export class ModelLibrary {
  paths: string[] = [];
  /** The model that the prop tool places. */
  chosen: string | undefined;
  /** The models that have been read, by path. One that is missing or damaged maps to undefined. */
  measured: ReadonlyMap<string, MeasuredModel | undefined> = new Map();
  /** Grows when a model that was read before has changed on disk. */
  version = 0;
  readonly loading = new JobQueue();

  constructor(
    private readonly folder: ProjectFolder,
    private readonly document: LevelDocument,
  ) {
    observe(this, 'paths', 'chosen', 'measured', 'version', 'place', 'items', 'props');
    watch(
      () => [this.items, this.chosen],
      () => this.measure(),
    );
  }

  /** A function that gives a prop of the level file its defaults and its bounds. */
  get place(): (item: ItemOf<'props'>) => PlacedProp {
    const { measured } = this;
    return memoize((item) => placeProp(designOf({ props: [item] }).props[0], measured));
  }

  get items(): ItemOf<'props'>[] | undefined {
    return this.document.file.props;
  }

  /** The level's props. One that has not changed stays the same object. */
  get props(): PlacedProp[] {
    return this.items?.map(this.place) ?? [];
  }

  async list(): Promise<void> {
    const paths = [...(await this.folder.models()), ...this.props.map(({ model }) => model)];
    this.paths = [...new Set(paths)].filter((path) => path !== this.document.file.voxels).sort();
    if (!this.paths.includes(this.chosen!)) this.chosen = this.paths[0];
  }

  /** Copies models, with their buffers and images, into the level's `props` folder. */
  async add(files: FileSet): Promise<void> {
    const assets = [...files].filter(([path]) => ASSET_FILE.test(path));
    if (assets.length === 0) throw new VoxleafError('input', 'A model is a .glb, .gltf or .vox file.');
    const paths = assets.map(([path]) => `props/${path.replace(/^props\//, '')}`);
    for (const [index, [, file]] of assets.entries()) await this.folder.addAsset(paths[index], file);
    this.measure(paths);
    this.chosen = paths.find((path) => MODEL_FILE.test(path)) ?? this.chosen;
    await this.list();
  }

  /** Copies an image into the level's `textures` folder, and returns its path. */
  async addTexture(file: File): Promise<string> {
    const image = /\.(png|jpe?g|webp|avif)$/i.test(file.name) && (await createImageBitmap(file).catch(() => {}));
    if (!image) throw new VoxleafError('input', `${file.name} is not a PNG, JPEG, WebP or AVIF image.`);
    image.close();
    await this.folder.addAsset(`textures/${file.name}`, file);
    return `textures/${file.name}`;
  }

  /** Reads the models that are new, and those among the files that have `changed`. */
  measure(changed: string[] = []): void {
    // A .gltf file may have buffers and images in any other file.
    const hasParts = changed.some((path) => ASSET_FILE.test(path) && !MODEL_FILE.test(path));
    const isStale = (path: string): boolean =>
      !this.measured.has(path) || changed.includes(path) || (hasParts && /\.gltf$/i.test(path));
    void this.loading.add(async () => {
      const used = new Set([...this.document.design.props.flatMap(modelsOf), ...(this.chosen ? [this.chosen] : [])]);
      const stale = [...new Set([...used, ...this.measured.keys()])].filter(isStale);
      const entries = await Promise.all(stale.map(async (path) => [path, await this.read(path)] as const));
      if (stale.some((path) => this.measured.get(path))) this.version++;
      if (entries.length > 0) this.measured = new Map([...this.measured, ...entries]);
    });
  }

  private async read(path: string): Promise<MeasuredModel | undefined> {
    return measureModel(path, this.folder.readFile).catch((error: Error) => void notify(error.message, 'warning'));
  }
}
