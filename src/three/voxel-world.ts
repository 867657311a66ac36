import { type Box3, type Camera, type Intersection, Object3D, type Raycaster } from 'three';
import { Level } from '../level/level.js';
import { type PackInput, openLevel } from '../level/open-level.js';
import { CULLING_MODES, type CullingMode } from '../visibility/culler.js';
import { VoxleafError } from '../voxels/errors.js';
import { type PassFrustum, PassProbe } from './draw/pass-probe.js';
import { raycastMeshes } from './draw/raycast.js';
import { Stage } from './draw/stage.js';
import { Furnishings } from './furnish/furnishings.js';
import { LeafCheck } from './leaf-check.js';
import { VoxelMaterials } from './material/voxel-materials.js';
import { Doors } from './objects/doors.js';
import { GameObjects } from './objects/game-objects.js';
import { type Pass, Passes } from './passes.js';
import { loadStart, loadView } from './ready.js';
import { Sight } from './sight/sight.js';
import { type AddColliders, ColliderFeed } from './stream/collider-feed.js';
import type { PreloadOptions } from './stream/preload.js';
import { Streamer } from './stream/streamer.js';
import { WorldEmitter, type WorldEvents } from './world-events.js';
import type { WorldOptions, WorldStats } from './world-options.js';
import { type WorldSettings, createSettings } from './world-settings.js';

/**
 * A level in a three.js scene. It streams in what cameras and lights may see, and draws for each only what it can.
 * docs/three-api.md has the details.
 *
 * ```ts
 * const world = await VoxelWorld.load('manor.voxleaf');
 * scene.add(world);
 * await world.ready(camera);
 * renderer.setAnimationLoop(() => {
 *   world.update(camera);
 *   renderer.render(scene, camera);
 * });
 * ```
 */
export class VoxelWorld extends Object3D {
  override castShadow = true;
  override receiveShadow = true;
  /** Keeps culling and streaming from where each camera was, so that it can fly out to look. */
  frozen = false;
  readonly settings: WorldSettings;
  readonly furnishings: Furnishings;
  private mode: CullingMode = 'full';
  /** Of the last update. */
  private main: Pass | undefined;
  private readonly now: () => number;
  private readonly lifetime = new AbortController();
  private readonly events = new WorldEmitter();
  private readonly streamer: Streamer;
  private readonly passes: Passes;
  private readonly leafCheck: LeafCheck;
  private readonly objects: GameObjects;
  private readonly doors: Doors;
  private readonly stops = new Set<() => void>();
  private readonly fail = (error: unknown): void => {
    if (!this.lifetime.signal.aborted) this.events.report(error);
  };

  /** Resolves once the leaves around the start have loaded. A `Level` that is passed in stays the caller's to dispose of. */
  static async load(input: PackInput | Level, options: WorldOptions = {}): Promise<VoxelWorld> {
    const { signal, onProgress } = options;
    const level =
      input instanceof Level
        ? input
        : await openLevel(input, { ...options, onProgress: (bytes) => onProgress?.({ ...bytes, step: 'index' }) });
    let world: VoxelWorld | undefined;
    try {
      const problems: Error[] = [];
      const { textures, sky } = level.content;
      const materials = await VoxelMaterials.create(level.materials, {
        ...options,
        textures,
        skyBrightness: options.skyBrightness ?? sky?.brightness,
        baseUrl: options.baseUrl ?? level.url,
        onError: (error) => problems.push(error),
      });
      world = new VoxelWorld(level, materials, level !== input, options);
      await world.furnishings.open(options, world.fail);
      await loadStart(world.streamer, options);
      signal?.throwIfAborted();
      world.events.release(problems);
      return world;
    } catch (error) {
      await (world?.dispose() ?? (level !== input && level.dispose()));
      throw error;
    }
  }

  private constructor(
    readonly level: Level,
    readonly materials: VoxelMaterials,
    private readonly ownsLevel: boolean,
    options: WorldOptions,
  ) {
    super();
    const { fail } = this;
    this.now = options.now ?? (() => performance.now());
    this.settings = createSettings(level, options);
    this.passes = new Passes(this, () => this.streamer.demandOf(this.createSight()));
    this.culling = options.culling ?? 'full';
    this.streamer = new Streamer(level, this.settings, {
      now: this.now,
      signal: this.lifetime.signal,
      demands: () => this.passes.live.map(({ demand }) => demand),
      createSight: (occluders) => new Sight(occluders, this, this.settings),
      sharesTime: () => this.furnishings.isLoading,
      fail,
    });
    this.leafCheck = new LeafCheck(level.tree, this.passes, this.events);
    this.objects = new GameObjects(this, this.passes, this.events);
    this.doors = new Doors(this.streamer, materials, this.objects);
    this.add(new PassProbe(this, level.bounds, (frustum, camera) => this.beginPass(frustum, camera)), this.doors);
    this.furnishings = new Furnishings(this);
    this.stops.add(level.on('error', fail));
    this.announceLeaves();
  }

  get culling(): CullingMode {
    return this.mode;
  }

  set culling(mode: CullingMode) {
    if (!CULLING_MODES.includes(mode))
      throw new VoxleafError('input', `Unknown culling mode "${mode}": choose from ${CULLING_MODES.join(', ')}`);
    this.mode = mode;
    this.passes.forget();
  }

  get wireframe(): boolean {
    return 'wireframe' in this.materials.opaque && this.materials.opaque.wireframe === true;
  }

  set wireframe(wireframe: boolean) {
    for (const material of [this.materials.opaque, this.materials.translucent]) Object.assign(material, { wireframe });
  }

  /** The leaves that the last update chose, ascending. */
  get drawnLeaves(): number[] {
    const sight = this.main?.sight;
    return sight ? Array.from(sight.leaves.subarray(0, sight.count)) : [];
  }

  /** Those of them that have no mesh yet: holes. */
  get missingLeaves(): number[] {
    return [...(this.main?.demand.missingLeaves ?? [])];
  }

  /** Where the last check found the camera of the last update. */
  get currentLeaf(): number | undefined {
    return this.main?.viewer?.leaf;
  }

  get stats(): WorldStats {
    const { residency, loader, workers } = this.streamer;
    return {
      triangles: this.main ? this.fillStage(this.main, 'camera').triangles : 0,
      drawn: this.main?.sight.count ?? 0,
      resident: residency.leafCount,
      total: this.level.leafCount,
      bytes: residency.bytes,
      loading: loader.inFlight,
      meshing: workers.pending,
    };
  }

  /** Returns a function that stops listening. */
  on<Type extends keyof WorldEvents>(type: Type, listener: (event: WorldEvents[Type]) => void): () => void {
    return this.events.on(type, listener);
  }

  /** Call once a frame, before rendering, for each camera that a player looks through. */
  update(camera: Camera): void {
    if (this.lifetime.signal.aborted) return;
    const { passes, streamer, settings } = this;
    const frame = this.main && passes.frame;
    this.updateWorldMatrix(true, false);
    const pass = (this.main = passes.update(camera));
    if (passes.frame !== frame) this.beginFrame();
    if (this.leafCheck.run(this.now(), settings.checkInterval)) streamer.check();
    streamer.serve(pass.demand);
    this.objects.update(pass);
    this.furnishings.update(pass.sight, camera);
  }

  /** Loads all that a camera, and the shadows in the scene, can see: at the start, or before a teleport. */
  async ready(camera: Camera, options: PreloadOptions = {}): Promise<void> {
    await loadView(this, this.streamer, camera, options);
    this.leafCheck.hasten();
  }

  isResident(leaf: number): boolean {
    return this.streamer.clusters.peek(leaf)?.[0].pieces !== undefined;
  }

  setDoor(name: string, open: boolean): void {
    this.level.setDoor(name, open);
  }

  /**
   * Hides an object, wherever it is in the scene, from the passes that cannot see it. `box`, in its own space, takes
   * the place of its meshes' bounds. Add it again after its children have changed.
   */
  addObject(object: Object3D, box?: Box3): void {
    this.objects.add(object, box);
  }

  removeObject(object: Object3D): void {
    this.objects.remove(object);
  }

  /** Whether the last update found an added object in the view of some camera. */
  isInView(object: Object3D): boolean {
    return this.objects.isInView(object);
  }

  /**
   * Calls `add` with the solid boxes of each resident leaf and closed door, now and as they load or change.
   * Resolves, once those of now are in, with a function that removes them all and stops.
   */
  async streamColliders(add: AddColliders): Promise<() => void> {
    const feed = new ColliderFeed(this.streamer, add);
    const stop = (): void => {
      feed.stop();
      this.stops.delete(stop);
    };
    this.stops.add(stop);
    await feed.started.catch((error: unknown) => {
      stop();
      throw error;
    });
    return stop;
  }

  /** For asking what some other camera would see, with no effect on streaming. */
  createSight(): Sight {
    return new Sight(this.streamer.occluders, this, this.settings);
  }

  override raycast(raycaster: Raycaster, intersects: Intersection[]): void {
    const hit = raycastMeshes(this, this.streamer.residency, raycaster);
    if (hit) intersects.push(hit);
  }

  override updateMatrixWorld(force?: boolean): void {
    super.updateMatrixWorld(force);
    this.passes.forget();
  }

  /** Frees everything and leaves the scene. Resolves once edits have been saved. */
  override async dispose(): Promise<void> {
    if (!this.lifetime.signal.aborted) {
      this.lifetime.abort(new DOMException('The world has been disposed', 'AbortError'));
      this.streamer.dispose();
      for (const stop of this.stops) stop();
      for (const part of [this.furnishings, this.objects, this.doors, this.passes, this.materials]) part.dispose();
      this.main = undefined;
      this.events.clear();
      this.clear().removeFromParent();
      super.dispose();
    }
    if (this.ownsLevel) await this.level.dispose();
  }

  private beginFrame(): void {
    const { settings, materials } = this;
    materials.colouredLight = settings.colouredLight;
    materials.textureFilter = settings.textureFilter;
    this.level.step(settings.lightStepsPerFrame);
    this.streamer.beginFrame();
  }

  private beginPass(frustum: PassFrustum, camera: Camera | undefined): Stage {
    const pass = this.passes.begin(frustum);
    const stage = this.fillStage(pass, camera ? 'camera' : 'shadow');
    this.streamer.serve(pass.demand);
    this.furnishings.render(pass.sight, stage, camera);
    return stage;
  }

  private fillStage({ stages, demand }: Pass, kind: 'camera' | 'shadow'): Stage {
    const stage = (stages[kind] ??= new Stage(this, this.streamer, demand, kind === 'shadow'));
    stage.fill();
    return stage;
  }

  private announceLeaves(): void {
    const { residency } = this.streamer;
    residency.on('load', ({ leaf, head }) => {
      if (!head) return;
      this.furnishings.leafLoaded(leaf);
      this.events.emit('leafload', { leaf });
    });
    residency.on('unload', ({ leaf, head }) => {
      if (!head) return;
      this.furnishings.leafUnloaded(leaf);
      this.events.emit('leafunload', { leaf });
    });
  }
}
