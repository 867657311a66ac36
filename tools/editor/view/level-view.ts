import { type Camera, Group } from 'three';
import type { Level, Textures } from 'voxleaf';
import { type Draft, type VoxelModel, voxelsBetween } from 'voxleaf/bake';
import { VoxelWorld } from 'voxleaf/three';
import { showError } from '../../ui/notices.js';
import type { Home } from '../home/home.js';
import type { LevelDocument } from '../model/document.js';
import { observe } from '../observe.js';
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
  /** Meshes and props are loaded for what this camera sees. */
  camera: Camera | undefined;
  /** The number of changes that the world does not show yet. */
  pending = 0;
  /** Grows whenever the world has caught up with a change. */
  version = 0;
  private shown!: { model: VoxelModel; textures: Textures | undefined };
  private cut = Infinity;
  private queue: Promise<unknown> = Promise.resolve();
  private isDisposed = false;

  static async open(document: LevelDocument, draft: Draft, home: Home): Promise<LevelView> {
    const view = new LevelView(document, draft, home);
    await view.replaceWorld();
    document.on('change', () => view.enqueue(() => view.followDocument()));
    return view;
  }

  private constructor(
    private readonly document: LevelDocument,
    private readonly draft: Draft,
    private readonly home: Home,
  ) {
    super();
    observe(this, 'world', 'version');
  }

  get level(): Level {
    return this.world.level;
  }

  setCut(height: number): void {
    this.cut = height;
    this.shading.uniforms.cutHeight.value = Math.min(height, 1e6);
    this.enqueue(async () => (this.world.settings.maxHeight = this.cut));
  }

  /** Resolves when the world has the final meshes and the props for the camera's view. */
  async load(): Promise<void> {
    const { world, camera } = this;
    await world.level
      .settled()
      .then(() => camera && world.ready(camera))
      .catch(showError);
    this.version++;
  }

  override dispose(): void {
    this.isDisposed = true;
    this.disposeWorld(this.world);
  }

  private enqueue(change: () => Promise<unknown>): void {
    this.pending++;
    this.queue = this.queue.then(change).catch(showError);
    void this.queue.then(() => this.load()).then(() => this.pending--);
  }

  private async followDocument(): Promise<unknown> {
    const { model, design } = this.document;
    const hasSameTextures = JSON.stringify(design.textures) === JSON.stringify(this.shown.textures);
    const voxels = hasSameTextures && voxelsBetween(this.shown.model, model);
    if (!voxels) return this.replaceWorld();
    this.shown.model = model;
    return voxels.length > 0 && this.level.setVoxels(voxels);
  }

  /** The old world stays on screen until the new one can be drawn. */
  private async replaceWorld(): Promise<void> {
    const { document, home, shading, camera, world: old } = this;
    const shown = { model: document.model, textures: document.design.textures };
    const world = await VoxelWorld.load(await this.draft.openLevel(shown), {
      ...home.assets,
      start: false,
      culling: 'frustum',
      maxHeight: this.cut,
      unloadDelay: Infinity,
      lightStepsPerFrame: 2 ** 16,
      lightFloor: LIGHT_FLOOR,
      material: () => shading.createMaterial(),
    });
    world.on('error', showError);
    if (camera) await world.ready(camera);
    if (this.isDisposed) return this.disposeWorld(world);
    this.shown = shown;
    this.add((this.world = world));
    if (old) this.disposeWorld(old);
  }

  private disposeWorld(world: VoxelWorld): void {
    void world.dispose().then(() => world.level.dispose());
  }
}
