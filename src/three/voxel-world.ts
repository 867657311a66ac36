import {
  type Box3,
  type Camera,
  Group,
  type Intersection,
  Object3D,
  type Raycaster,
  WebGPUCoordinateSystem,
} from 'three';
import type { DoorHandle, DoorOptions } from '../level/door-handle.js';
import { Level } from '../level/level.js';
import { type PackInput, openLevel } from '../level/open-level.js';
import { BLOCK_TEXTURES } from '../pack/block-textures.js';
import { type AddColliders, ColliderFeed } from '../stream/collider-feed.js';
import { originOf } from '../stream/prefetcher.js';
import { type ReadyOptions, loadAround, loadDetail, loadFirstSteps, loadVisible } from '../stream/ready.js';
import { Streamer } from '../stream/streamer.js';
import { CULLING_MODES, type CullingMode } from '../visibility/culler.js';
import type { Vec3 } from '../voxels/box.js';
import { VoxleafError } from '../voxels/errors.js';
import type { PassFrustum } from './adapter/frustums.js';
import { PassHook } from './adapter/pass-hook.js';
import { checkThreeRevision } from './adapter/renderers.js';
import { CameraRegistry } from './cameras/camera-registry.js';
import { CameraVisibility, type VisibilityQuery } from './cameras/camera-visibility.js';
import { LeafCheck } from './cameras/leaf-check.js';
import { Pass } from './cameras/pass.js';
import { shadowViews } from './cameras/shadow-views.js';
import type { ContentLayer } from './content-layer.js';
import { DrawList } from './draw/draw-list.js';
import { MeshStore } from './draw/mesh-store.js';
import { raycastMeshes } from './draw/raycast.js';
import { Furnishings } from './furnish/furnishings.js';
import { FaceAtlas } from './material/face-atlas.js';
import { VoxelMaterials } from './material/voxel-materials.js';
import { Doors } from './objects/doors.js';
import { GameObjects, type ObjectOptions } from './objects/game-objects.js';
import { ObjectCulling } from './objects/object-culling.js';
import { WorldEmitter, type WorldEventMap, type WorldEvents } from './world-events.js';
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
export class VoxelWorld extends Object3D<WorldEventMap> {
  override castShadow = true;
  override receiveShadow = true;
  /** Keeps culling and streaming from where each camera was, so that it can fly out to look. */
  frozen = false;
  readonly settings: WorldSettings;
  readonly furnishings: Furnishings;
  private mode: CullingMode = 'full';
  /** The pass of the camera that was updated last. */
  private main: Pass | undefined;
  private readonly now: () => number;
  private readonly lifetime = new AbortController();
  private readonly meshes: MeshStore;
  private readonly streamer: Streamer;
  private readonly cameras: CameraRegistry;
  private readonly passHook: PassHook;
  /** A pass may be a mirror's in one frame and a shadow's in the next, so it can have a draw list of each kind. */
  private readonly drawLists = { camera: new Map<Pass, DrawList>(), shadow: new Map<Pass, DrawList>() };
  private readonly leafCheck: LeafCheck;
  private readonly objects: GameObjects;
  private readonly doors: Doors;
  private readonly contentLayers: readonly ContentLayer[];
  private readonly stops = new Set<() => void>();
  private readonly fail = (error: unknown): void => {
    if (!this.lifetime.signal.aborted) this.events.report(error);
  };

  /** Resolves once the leaves around the start have loaded. A `Level` that is passed in stays the caller's to dispose of. */
  static async load(input: PackInput | Level, options: WorldOptions = {}): Promise<VoxelWorld> {
    checkThreeRevision();
    const { signal, onProgress } = options;
    const level =
      input instanceof Level
        ? input
        : await openLevel(input, { ...options, onProgress: (bytes) => onProgress?.({ ...bytes, step: 'index' }) });
    let world: VoxelWorld | undefined;
    try {
      const events = new WorldEmitter();
      const { textures, sky } = level.content;
      const materials = await VoxelMaterials.create(level.materials, {
        ...options,
        textures,
        readBlockTextures: level.hasAttachment(BLOCK_TEXTURES) ? () => level.readAttachment(BLOCK_TEXTURES) : undefined,
        atlas: new FaceAtlas(),
        skyBrightness: options.skyBrightness ?? sky?.brightness,
        baseUrl: options.baseUrl ?? level.url,
        onError: (error) => events.report(error),
      });
      world = new VoxelWorld(level, materials, events, level !== input, options);
      if (options.start !== false) await loadStart(world, world.streamer, options.start, options);
      signal?.throwIfAborted();
      events.release();
      return world;
    } catch (error) {
      await (world?.dispose() ?? (level !== input && level.dispose()));
      throw error;
    }
  }

  private constructor(
    readonly level: Level,
    readonly materials: VoxelMaterials,
    private readonly events: WorldEmitter,
    private readonly ownsLevel: boolean,
    options: WorldOptions,
  ) {
    super();
    const { fail } = this;
    this.meshes = new MeshStore((box) => level.doorsIn(box));
    this.now = options.now ?? (() => performance.now());
    this.settings = createSettings(level, materials, options);
    this.cameras = new CameraRegistry(this, () => {
      const visible = new CameraVisibility(this.streamer.occluders, this);
      return new Pass(visible, this.streamer.demandOf(visible));
    });
    this.culling = options.culling ?? 'full';
    this.streamer = new Streamer(level, this.settings, {
      now: this.now,
      signal: this.lifetime.signal,
      meshes: this.meshes,
      demands: () => this.cameras.live.map(({ demand }) => demand),
      contentBytes: () => this.contentLayers.reduce((sum, { bytes }) => sum + bytes, 0),
      loadContent: (leaves) =>
        Promise.all(this.contentLayers.map(async (layer) => this.main && layer.ready(this.main, leaves))),
      onError: fail,
    });
    this.leafCheck = new LeafCheck(level.tree, this.cameras, events);
    const { streamer, cameras, layers } = this;
    const culling = new ObjectCulling(this, cameras, materials);
    const isResident = (leaf: number): boolean => streamer.isResident(leaf);
    this.objects = new GameObjects({ world: this, level, materials, cameras, culling, events, isResident });
    this.passHook = new PassHook(this, level.bounds, (frustum, camera) => this.beginPass(frustum, camera), fail);
    this.add(this.passHook);
    const furnishings = (this.furnishings = new Furnishings(this, options, this.now, fail));
    this.doors = new Doors({ level, streamer, culling, materials, layers, furnishings, onError: fail });
    this.add(this.doors);
    this.contentLayers = [this.furnishings];
    this.stops.add(level.on('error', fail));
    this.stops.add(
      level.on('doorchange', ({ before, after }) => {
        for (const door of [...before, ...after])
          for (const leaf of level.tree.leavesIn(door)) this.meshes.updateDoors(leaf);
      }),
    );
    events.forwardTo(this);
    this.followStreamer();
  }

  get culling(): CullingMode {
    return this.mode;
  }

  set culling(mode: CullingMode) {
    if (!CULLING_MODES.includes(mode))
      throw new VoxleafError('input', `Unknown culling mode "${mode}": choose from ${CULLING_MODES.join(', ')}`);
    this.mode = mode;
    this.cameras.invalidate();
  }

  get wireframe(): boolean {
    return 'wireframe' in this.materials.opaque && this.materials.opaque.wireframe === true;
  }

  set wireframe(wireframe: boolean) {
    for (const material of [this.materials.opaque, this.materials.translucent]) Object.assign(material, { wireframe });
  }

  /** The leaves that the last update chose, ascending. */
  get drawnLeaves(): number[] {
    const visible = this.main?.visible;
    return visible ? Array.from(visible.leaves.subarray(0, visible.count)) : [];
  }

  /** The drawn leaves that have no mesh yet, not even a coarse one, and therefore show as holes. */
  get missingLeaves(): number[] {
    return this.main?.demand.holes ?? [];
  }

  /** The leaf in which the last check found the camera of the last update. */
  get currentLeaf(): number | undefined {
    return this.main?.player && this.leafCheck.leafOf(this.main.player.camera);
  }

  get stats(): WorldStats {
    const triangles = this.main ? this.drawListOf(this.main, 'camera').fill().triangles : 0;
    let gpuBytes = this.materials.atlas.bytes;
    for (const lists of Object.values(this.drawLists)) for (const list of lists.values()) gpuBytes += list.bytes;
    return {
      triangles,
      gpuBytes,
      drawn: this.main?.visible.count ?? 0,
      total: this.level.leafCount,
      ...this.streamer.stats,
    };
  }

  /** Returns a function that stops listening. */
  on<Type extends keyof WorldEvents>(type: Type, listener: (event: WorldEvents[Type]) => void): () => void {
    return this.events.on(type, listener);
  }

  /** Call once a frame, before rendering, for each camera that a player looks through. */
  update(camera: Camera): void {
    if (this.lifetime.signal.aborted) return;
    const { cameras, streamer, settings } = this;
    const frame = this.main && cameras.frame;
    this.updateWorldMatrix(true, false);
    streamer.doors.advance(this.now());
    this.doors.update();
    const pass = (this.main = cameras.update(camera));
    streamer.tiles.follow(cameras.cameraPasses);
    if (cameras.frame !== frame) {
      this.level.step(settings.lightStepsPerFrame);
      streamer.beginFrame();
      this.materials.palette.animate(this.now());
    }
    if (this.leafCheck.run(this.now(), settings.checkInterval)) {
      streamer.check();
      this.trimDrawLists();
      this.objects.loadLight().catch(this.fail);
    }
    streamer.fillHoles(pass.demand);
    streamer.serve(pass.demand);
    this.objects.update(pass);
    for (const layer of this.contentLayers) layer.update(pass, cameras.cameraPasses);
  }

  /** Loads what a camera sees by turning and after its first steps, and what shadows need. Use it at the start, or before a teleport. */
  async ready(camera: Camera, options: ReadyOptions = {}): Promise<void> {
    const { streamer, cameras } = this;
    const pass = cameras.detachedPass(camera);
    const look = (): CameraVisibility => pass.visible.look(camera, this.culling);
    this.updateWorldMatrix(true, false);
    await streamer.wait(options, async (context) => {
      const { eye, range, orthographic } = originOf(look(), 0);
      const around = orthographic ? [] : await loadAround(context, eye, range);
      const { views } = look();
      await loadDetail(context, views, ({ bounds }) => pass.visible.sees(bounds));
      await loadVisible(context, pass.demand, () => streamer.tiles.choose(look().views));
      look();
      const content = this.contentLayers.map((layer) => layer.ready(pass, around));
      await Promise.all([...content, !orthographic && loadFirstSteps(context, eye, range)]);
      const shadow = cameras.detachedPass(undefined);
      for (const projection of this.castShadow ? shadowViews(this) : []) {
        const cast = (): void => {
          streamer.tiles.choose(views);
          shadow.visible.lookThrough(projection, this.culling, Infinity);
        };
        await loadVisible(context, shadow.demand, cast);
        await loadDetail(context, views, ({ bounds }) => shadow.visible.sees(bounds));
        await Promise.all(this.contentLayers.map((layer) => layer.ready(shadow, [])));
      }
    });
    await Promise.all([this.doors.ready(), this.objects.loadLight()]);
    this.leafCheck.reset();
  }

  isResident(leaf: number): boolean {
    return this.streamer.isResident(leaf);
  }

  setDoor(name: string, open: boolean): void {
    this.level.setDoor(name, open);
  }

  addDoor(door: DoorOptions): DoorHandle {
    return this.level.addDoor(door);
  }

  /**
   * Hides an object, wherever it is in the scene, from the passes that cannot see it. A `Box3` stands for `{ box }`.
   * Add it again after its children or materials have been replaced.
   */
  addObject(object: Object3D, options: ObjectOptions | Box3 = {}): void {
    this.objects.add(object, 'isBox3' in options ? { box: options } : options);
  }

  removeObject(object: Object3D): void {
    this.objects.remove(object);
  }

  /** Whether the last update found an added object, or one instance of it, in the view of some camera. */
  isInView(object: Object3D, instance?: number): boolean {
    return this.objects.isInView(object, instance);
  }

  /**
   * Calls `add` with the solid boxes of each resident leaf and closed door, now and as they load or change.
   * Resolves, once those of now are in, with a function that removes them all and stops.
   */
  async streamColliders(add: AddColliders): Promise<() => void> {
    const feed = new ColliderFeed(this.level, this.streamer, add);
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

  /** Makes a query for what some other camera would see. It has no effect on streaming. */
  createSight(): VisibilityQuery {
    return new CameraVisibility(this.streamer.occluders, this);
  }

  /** A world owns workers and streams for its own cameras, so its clone is an empty `Group` in the same place. */
  override clone(): this {
    return new Group().copy(this, false) as Object3D as this;
  }

  override raycast(raycaster: Raycaster, intersects: Intersection[]): void {
    const hit = raycastMeshes(this, this.meshes, this.streamer.tiles, this.materials.encoder.modelQuads, raycaster);
    if (hit) intersects.push(hit);
  }

  override updateMatrixWorld(force?: boolean): void {
    super.updateMatrixWorld(force);
    this.cameras.invalidate();
  }

  /** Frees everything and leaves the scene. Resolves once edits have been saved. */
  override async dispose(): Promise<void> {
    if (!this.lifetime.signal.aborted) {
      this.lifetime.abort(new DOMException('The world has been disposed', 'AbortError'));
      this.streamer.dispose();
      for (const stop of this.stops) stop();
      for (const part of [this.doors, ...this.contentLayers, this.objects, this.cameras, this.materials])
        part.dispose();
      for (const lists of Object.values(this.drawLists))
        for (const [pass, list] of lists) if (lists.delete(pass)) list.dispose();
      this.main = undefined;
      this.events.clear();
      this.clear().removeFromParent();
      super.dispose();
    }
    if (this.ownsLevel) await this.level.dispose();
  }

  /** Runs inside `renderer.render`, once for each pass, and returns what that pass is to draw. */
  private beginPass(frustum: PassFrustum, camera: Camera | undefined): DrawList {
    if (camera?.coordinateSystem === WebGPUCoordinateSystem) this.materials.requireNodeShading();
    const pass = this.cameras.begin(frustum, camera);
    if (camera) this.streamer.tiles.follow(this.cameras.cameraPasses);
    const drawList = this.drawListOf(pass, camera ? 'camera' : 'shadow').fill();
    this.streamer.serve(pass.demand);
    for (const layer of this.contentLayers) layer.render(pass, drawList);
    // Walls that cast no shadow hide no door from a light.
    if (this.castShadow || pass.isUpdated) this.doors.render(pass.visible);
    return drawList;
  }

  private drawListOf(pass: Pass, kind: 'camera' | 'shadow'): DrawList {
    let list = this.drawLists[kind].get(pass);
    if (!list) {
      this.drawLists[kind].set(pass, (list = new DrawList(this, this.meshes, pass.demand, kind === 'shadow')));
      list.onBeforeRender = (renderer, scene) => {
        this.materials.useRenderer(renderer);
        if (kind === 'shadow') this.passHook.checkShadowDraw(scene);
      };
    }
    return list;
  }

  /** Empties the lists that are out of use. To compact the atlas it empties all, and they fill again from its start. */
  private trimDrawLists(): void {
    const kept = this.materials.atlas.isSparse ? [] : this.cameras.live;
    for (const lists of Object.values(this.drawLists))
      for (const [pass, list] of lists) if (!kept.includes(pass)) list.empty();
  }

  private followStreamer(): void {
    this.streamer.on('load', ({ leaf, isRoot }) => {
      if (!isRoot) return;
      for (const layer of this.contentLayers) layer.leafLoaded(leaf);
      this.events.emit('leafload', { leaf });
    });
    this.streamer.on('unload', ({ leaf, isRoot }) => {
      if (!isRoot) return;
      for (const layer of this.contentLayers) layer.leafUnloaded(leaf);
      this.events.emit('leafunload', { leaf });
    });
  }
}

/** Loads the leaves around an eye, or around the level's start, before there is any camera. */
function loadStart(
  { level, settings }: VoxelWorld,
  streamer: Streamer,
  start: Vec3 | undefined,
  { signal, onProgress }: WorldOptions,
): Promise<void> {
  const { position, height } = level.content.start;
  const eye = start ?? [position[0], position[1] + height / 2, position[2]];
  return streamer.wait(
    { signal, onProgress: (leaves) => onProgress?.({ ...leaves, step: 'leaves' }) },
    async (context) => {
      await loadAround(context, eye, settings.viewDistance);
    },
  );
}
