import { type Camera, Group } from 'three';
import type { Level, PlacedProp } from 'voxleaf';
import { type Draft, type VoxelModel, voxelsBetween } from 'voxleaf/bake';
import { type PropHandle, VoxelWorld } from 'voxleaf/three';
import { confineToModel } from '../../ui/confine-props.js';
import { showError } from '../../ui/notices.js';
import { JobQueue } from '../job-queue.js';
import type { LevelDocument } from '../model/document.js';
import type { ModelLibrary } from '../model/model-library.js';
import type { ProjectFolder } from '../project/project-folder.js';
import { memoize, observe, watch } from '../signals.js';
import { LeafShading } from './leaf-shading.js';

/** This is bright enough to work in a cellar, and dim enough to see what a lamp does. */
const LIGHT_FLOOR = 0.7;

/**
 * Keeps a `VoxelWorld` in step with a document's voxels. A dig is an edit of its level, and a larger change replaces
 * the world. The level is one leaf, so editing the document's leaves never remeshes it.
 */
export class LevelView extends Group {
  readonly shading = new LeafShading();
  world!: VoxelWorld;
  /** The number of changes that the world does not show yet. */
  pending = 0;
  /** Whether meshes are loading for a part of the level that has come into view. */
  isLoading = false;
  /** Grows whenever the world has caught up with a change. */
  version = 0;
  private camera: Camera | undefined;
  /** The voxels that the world shows, and a key for the textures and model files that it has fetched. */
  private shown: { model: VoxelModel; assets: string } | undefined;
  private handles = new Map<PlacedProp, PropHandle>();
  private cut = Infinity;
  private readonly changes = new JobQueue();
  private isDisposed = false;

  constructor(
    private readonly document: LevelDocument,
    private readonly models: ModelLibrary,
    private readonly draft: Draft,
    private readonly folder: ProjectFolder,
  ) {
    super();
    observe(this, 'version');
  }

  /** This reads `version`, so that an effect which queries the level runs again once an edit has reached it. */
  get level(): Level {
    const { world, version: _ } = this;
    return world.level;
  }

  /** Opens the first world, and follows the document from then on. */
  async open(): Promise<void> {
    await this.followDocument();
    watch(
      () => [this.document.model, this.models.version],
      () => this.change(() => this.followDocument()),
    );
  }

  setCut(height: number): void {
    this.cut = height;
    this.shading.uniforms.cutHeight.value = Math.min(height, 1e6);
    this.change(() => (this.world.settings.maxHeight = this.cut));
  }

  setProps(props: PlacedProp[]): void {
    this.change(() => {
      const wanted = new Set(props);
      for (const [prop, handle] of this.handles) if (!wanted.has(prop)) handle.remove();
      this.handles = new Map(props.map((prop) => [prop, this.handles.get(prop) ?? this.addProp(this.world, prop)]));
    });
  }

  /** Call it before each frame that is drawn. */
  update(camera: Camera): void {
    this.world.update((this.camera = camera));
    if (this.world.missingLeaves.length === 0 || this.isLoading) return;
    this.isLoading = true;
    void this.load().then(() => (this.isLoading = false));
  }

  override dispose(): void {
    this.isDisposed = true;
    disposeWorld(this.world);
  }

  private change(make: () => unknown): void {
    this.pending++;
    void this.changes
      .add(async () => make())
      .catch(showError)
      .then(() => this.load())
      .then(() => this.pending--);
  }

  /** Resolves when the world has the final meshes and the props for the camera's view. */
  private async load(): Promise<void> {
    const { world, camera } = this;
    await world.level
      .settled()
      .then(() => camera && world.ready(camera))
      .catch(showError);
    this.version++;
  }

  private async followDocument(): Promise<void> {
    const { model, design, file } = this.document;
    const assets = JSON.stringify([design.textures, file.resourcePacks, this.models.version]);
    const voxels = this.shown?.assets === assets && voxelsBetween(this.shown.model, model);
    if (!voxels) await this.replaceWorld(await this.draft.openLevel(design));
    else if (voxels.length > 0) await this.level.setVoxels(voxels);
    this.shown = { model, assets };
  }

  /** The old world stays on screen until the new one can be drawn. */
  private async replaceWorld(level: Level): Promise<void> {
    const { folder, shading, camera, world: old } = this;
    const world = await VoxelWorld.load(level, {
      ...folder.assets,
      start: false,
      culling: 'frustum',
      maxHeight: this.cut,
      unloadDelay: Infinity,
      lightStepsPerFrame: 2 ** 16,
      lightFloor: LIGHT_FLOOR,
      material: () => shading.createMaterial(),
      onPropMaterial: (material) => {
        shading.dimWhereHidden(material);
        confineToModel(material);
      },
    });
    world.on('error', showError);
    this.handles = new Map([...this.handles.keys()].map((prop) => [prop, this.addProp(world, prop)]));
    if (camera) await world.ready(camera);
    if (this.isDisposed) return disposeWorld(world);
    this.add((this.world = world));
    if (old) disposeWorld(old);
  }

  /** Props are drawn still and at full detail, because the editing cameras are often far from what they look at. */
  private addProp(world: VoxelWorld, { model: path, position, rotation, scale }: PlacedProp): PropHandle {
    const glb = this.models.measured.get(path)?.glb;
    const model = glb ? addressOf(glb) : path;
    return world.furnishings.addProp({ model, position, rotation, scale, collides: false, animation: false });
  }
}

/** A `.vox` prop is drawn from the GLB file that a pack would hold in its place. */
const addressOf = memoize((glb: Uint8Array) => URL.createObjectURL(new Blob([glb.slice()])));

const disposeWorld = (world: VoxelWorld): void => void world.dispose().then(() => world.level.dispose());
