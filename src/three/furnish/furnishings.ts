import { Group, type Material, type Object3D, Vector3 } from 'three';
import { Emitter } from '../../level/emitter.js';
import type { Level } from '../../level/level.js';
import type { Entity, Light } from '../../pack/content.js';
import type { Box } from '../../voxels/box.js';
import type { PassView } from '../content-layer.js';
import type { VoxelMaterials } from '../material/voxel-materials.js';
import { Atmosphere } from './atmosphere.js';
import { Entities } from './entities.js';
import type { ModelOptions } from './fetch-model.js';
import {
  type EntityHandle,
  type EntityOptions,
  type LightHandle,
  type LightOptions,
  type PropData,
  type PropHandle,
  type PropOptions,
  entityData,
  lightData,
  propData,
} from './handles.js';
import { Lights } from './lights.js';
import { ModelFiles } from './model-files.js';
import { PropPass } from './prop-pass.js';
import { propsBlock, raycastProps } from './prop-queries.js';
import { Props } from './props.js';
import type { SkyDome } from './sky-dome.js';

export interface FurnishOptions extends ModelOptions {
  /** The slots for point lights, and for spot lights. Every slot costs every pixel. Default: 4. */
  maxLights?: number;
  /** @internal Called with each material of a prop before it is first drawn. The level tool dims props with it. */
  onPropMaterial?: (material: Material) => void;
}

export interface FurnishStats {
  /** The props in the last camera's pass, and their triangles. */
  drawn: number;
  triangles: number;
  /** The props that keep their models loaded. */
  resident: number;
  total: number;
  /** The models in memory, LODs included, and those on their way. */
  models: number;
  loading: number;
  /** The size of the models in memory, with their textures. */
  bytes: number;
}

/** What furnishings need of their `VoxelWorld`. */
interface FurnishedWorld extends Object3D {
  readonly level: Level;
  readonly materials: VoxelMaterials;
  readonly settings: { viewDistance: number };
  readonly wireframe: boolean;
}

const eye = new Vector3();

/** A world's props, lights, entities, fog and sky. docs/furnishing.md has the details. */
export class Furnishings extends Emitter<{ wake: Entity; sleep: Entity }> {
  /** Holds the lights and the sky, and is the `object` of a ray's hit on a prop. */
  readonly group = new Group();
  /** Multiplies every LOD distance. */
  lodScale = 1;
  private readonly files: ModelFiles;
  private readonly propSet: Props;
  private readonly lightSet: Lights;
  private readonly entitySet: Entities;
  private readonly atmosphere: Atmosphere;
  private readonly passes = new Map<Object3D, PropPass>();
  private readonly stops: (() => void)[];
  private lastPass: PropPass | undefined;
  /** The eye and the time of the last update. */
  private readonly mainEye = new Vector3();
  private seconds = 0;
  private isDisposed = false;

  /** @internal */
  constructor(
    private readonly world: FurnishedWorld,
    options: FurnishOptions,
    private readonly now: () => number,
    onError: (error: Error) => void,
  ) {
    super();
    const { level, layers } = world;
    const { content } = level;
    const group = Object.assign(this.group, { name: 'furnishings', layers });
    world.add(group);
    this.atmosphere = new Atmosphere(world, group);
    this.files = new ModelFiles(level, options, onError);
    this.propSet = new Props(level, this.files, () => now() / 1000, {
      prepare: (material) => {
        options.onPropMaterial?.(material);
        world.materials.addBakedLight(material);
      },
      onOutdated: (model) => this.passes.forEach((pass) => pass.free(model)),
      onError,
    });
    this.lightSet = new Lights(level, group, world.materials.lampMasks, options.maxLights ?? 4);
    this.entitySet = new Entities(level.tree, (type, entity) => this.emit(type, entity));
    group.raycast = (raycaster, hits) => raycastProps(this.propSet, this.files, group, raycaster, hits);

    content.props.forEach((prop, at) => this.propSet.add(prop, content.bakedLight.props[at]));
    for (const light of content.lights) this.lightSet.add(light);
    for (const entity of content.entities) this.entitySet.add(entity);
    const doorsChanged = (doors: readonly Box[]): void => doors.forEach((door) => this.lightSet.occludersChanged(door));
    this.stops = [
      level.on('door', ({ name }) => doorsChanged(level.doorsNamed(name))),
      level.on('doorchange', ({ before, after }) => doorsChanged([...before, ...after])),
      level.on('change', ({ box, voxels }) => {
        if (voxels) this.lightSet.occludersChanged(box);
        this.propSet.lightChanged(box);
      }),
    ];
  }

  /** Like `lights` and `entities`, this maps each description to its handle. The level's own are among them. */
  get props(): ReadonlyMap<PropData, PropHandle> {
    return this.propSet.all;
  }

  get lights(): ReadonlyMap<Light, LightHandle> {
    return this.lightSet.all;
  }

  get entities(): ReadonlyMap<Entity, EntityHandle> {
    return this.entitySet.all;
  }

  /** The entities that a camera may see. */
  get awake(): ReadonlySet<Entity> {
    return this.entitySet.awake;
  }

  /** The point and spot lights that are on. */
  get activeLights(): Light[] {
    return this.lightSet.active;
  }

  get sky(): SkyDome | undefined {
    return this.atmosphere.sky;
  }

  get stats(): FurnishStats {
    const { all, resident, models } = this.propSet;
    const states = Array.from(models.inUse, ({ state }) => state);
    return {
      drawn: this.lastPass?.drawn ?? 0,
      triangles: this.lastPass?.triangles ?? 0,
      resident: resident.size,
      total: all.size,
      models: states.filter((state) => state === 'loaded').length,
      loading: states.filter((state) => state === 'loading').length,
      bytes: models.bytes,
    };
  }

  addProp(options: PropOptions): PropHandle {
    return this.live.propSet.add(propData(options));
  }

  addLight(options: LightOptions): LightHandle {
    return this.live.lightSet.add(lightData(options));
  }

  addEntity(options: EntityOptions): EntityHandle {
    return this.live.entitySet.add(entityData(options));
  }

  /** Whether a prop that collides meets a box in the level's coordinates; undefined while one that might is loading. */
  blocks(box: Box): boolean | undefined {
    return !this.isDisposed && this.propSet.all.size > 0 && propsBlock(this.propSet, this.files, box);
  }

  /** @internal Increases whenever `blocks` may give another answer. */
  get version(): number {
    return this.propSet.version + this.propSet.models.version;
  }

  /** @internal */
  get bytes(): number {
    return this.propSet.models.bytes;
  }

  /** @internal */
  leafLoaded(leaf: number): void {
    this.propSet.leafLoaded(leaf);
    this.lightSet.leafLoaded(leaf);
  }

  /** @internal */
  leafUnloaded(leaf: number): void {
    this.propSet.leafUnloaded(leaf);
    this.lightSet.leafUnloaded(leaf);
  }

  /** @internal */
  update(view: PassView, cameras: readonly PassView[]): void {
    this.seconds = this.now() / 1000;
    this.mainEye.fromArray(view.visible.eye);
    this.entitySet.update(cameras);
    this.propSet.models.showWireframe(this.world.wireframe);
    this.light(view, cameras);
  }

  /** @internal */
  render(view: PassView, drawList: Object3D): void {
    const { camera, visible } = view;
    let pass = this.passes.get(drawList);
    if (!pass) this.passes.set(drawList, (pass = new PropPass(this.propSet, drawList, !camera)));
    // A shadow must come from the LOD that is on screen, or the prop would shade itself.
    pass.render(visible, camera ? eye.fromArray(visible.eye) : this.mainEye, this.lodScale, this.seconds);
    if (!camera) return;
    this.lastPass = pass;
    this.entitySet.render(visible, drawList, this.seconds);
    this.atmosphere.render(view);
  }

  /** @internal */
  async ready(view: PassView, awaitedLeaves: Iterable<number>): Promise<void> {
    const { propSet, lightSet } = this;
    await propSet.models.allMeasured();
    const around = [...awaitedLeaves].flatMap((leaf) => propSet.index.inLeaf(leaf));
    const props = new Set([...propSet.collect(view.visible, []), ...around]);
    await Promise.all([propSet.ready([...props]), view.camera && lightSet.ready(view)]);
    if (view.camera && !this.isDisposed) this.light(view, [view]);
  }

  /** @internal */
  dispose(): void {
    this.isDisposed = true;
    for (const stop of this.stops) stop();
    for (const part of [this.entitySet, this.propSet, this.files, this.lightSet, this.atmosphere]) part.dispose();
    // A renderer's caches can hold on to a light, which must not lead back to the world.
    this.group.clear().removeFromParent();
    this.clear();
  }

  private get live(): this {
    if (this.isDisposed) throw new DOMException('The world has been disposed', 'AbortError');
    return this;
  }

  private light(view: PassView, cameras: readonly PassView[]): void {
    this.atmosphere.update(view);
    this.lightSet.update(cameras, this.atmosphere.daylight, this.world.matrixWorld);
  }
}
