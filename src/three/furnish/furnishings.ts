import { type Camera, Group, type Object3D, type PerspectiveCamera, Scene, Vector3 } from 'three';
import { Emitter } from '../../level/emitter.js';
import type { Level } from '../../level/level.js';
import type { Entity, Light } from '../../pack/content.js';
import type { Box } from '../../voxels/box.js';
import type { VoxelMaterials } from '../material/voxel-materials.js';
import type { Sight } from '../sight/sight.js';
import type { Seen, WorldPart } from '../world-part.js';
import { Entities } from './entities.js';
import { LevelFog } from './level-fog.js';
import { Lights } from './lights.js';
import { ModelFiles, type ModelOptions } from './model-files.js';
import { PropPass } from './prop-pass.js';
import { propsBlock, raycastProps } from './prop-queries.js';
import { Props } from './props.js';
import { SkyDome } from './sky-dome.js';
import { Viewers } from './viewers.js';

export interface FurnishOptions extends ModelOptions {
  /** The slots for point lights, and for spot lights. Every slot costs every pixel. Default: 4. */
  maxLights?: number;
  /** The clock of effects, in milliseconds. */
  now?: () => number;
}

export interface FurnishStats {
  /** Props in the last camera's pass, and their triangles. */
  drawn: number;
  triangles: number;
  /** Props that hold their models. */
  resident: number;
  total: number;
  /** Models in memory, LODs included, and those on their way. */
  models: number;
  loading: number;
}

/** What furnishings need of their `VoxelWorld`. */
export interface FurnishedWorld extends Object3D {
  readonly level: Level;
  readonly materials: VoxelMaterials;
  readonly settings: { viewDistance: number };
  readonly wireframe: boolean;
  createSight(): Sight;
}

const eye = new Vector3();

/** A level's props, lights, entities, fog and sky. */
export class Furnishings extends Emitter<{ wake: Entity; sleep: Entity }> implements WorldPart {
  /** Holds the lights and the sky, and is the `object` of a ray's hit on a prop. */
  readonly group = new Group();
  readonly sky: SkyDome | undefined;
  /** Multiplies every LOD distance. */
  lodScale = 1;
  private readonly files: ModelFiles;
  private readonly props: Props;
  private readonly lights: Lights;
  private readonly entities: Entities;
  private readonly fog: LevelFog;
  private readonly viewers: Viewers;
  private readonly passes = new Map<Object3D, PropPass>();
  private readonly now: () => number;
  private readonly stops: (() => void)[];
  /** Whether anything depends on who is looking. If not, no sweep is spent on finding out. */
  private readonly watches: boolean;
  private readonly updated = new WeakSet<Camera>();
  private readonly mainEye = new Vector3();
  private lastPass: PropPass | undefined;
  private seconds = 0;

  constructor(
    private readonly world: FurnishedWorld,
    options: FurnishOptions,
    onError: (error: Error) => void,
  ) {
    super();
    const { level } = world;
    const { content } = level;
    this.now = options.now ?? (() => performance.now());
    this.files = new ModelFiles(level, options);
    this.props = new Props(level, this.files, {
      prepare: (material) => world.materials.addBakedLight(material),
      freeing: (model) => this.passes.forEach((pass) => pass.free(model)),
      failed: onError,
    });
    this.lights = new Lights(level, this.group, options.maxLights ?? 4);
    this.entities = new Entities(level, (type, entity) => this.emit(type, entity));
    this.fog = new LevelFog(content);
    this.viewers = new Viewers(() => world.createSight());
    this.watches = this.lights.lamps.length + content.entities.length > 0;
    if (content.sky) this.group.add((this.sky = new SkyDome(content.sky)));
    this.group.name = 'furnishings';
    this.group.raycast = (raycaster, hits) => raycastProps(this.props, this.files, this.group, raycaster, hits);
    this.group.traverse((object) => (object.layers = world.layers));
    world.add(this.group);
    this.stops = [
      level.on('door', ({ name }) => {
        for (const door of content.doors) if (door.name === name) this.lights.reach.changed(door);
      }),
      level.on('change', ({ box, voxels }) => {
        if (voxels) this.lights.reach.changed(box);
        this.props.lightChanged(box);
      }),
    ];
  }

  /** The entities that a camera may see. */
  get awake(): ReadonlySet<Entity> {
    return this.entities.awake;
  }

  /** The point and spot lights that are on. */
  get activeLights(): Light[] {
    return this.lights.active;
  }

  get stats(): FurnishStats {
    const { all, models } = this.props;
    return {
      drawn: this.lastPass?.drawn ?? 0,
      triangles: this.lastPass?.triangles ?? 0,
      resident: all.reduce((count, prop) => count + Number(prop.resident), 0),
      total: all.length,
      models: models.all.filter(({ state }) => state === 'loaded').length,
      loading: models.all.filter(({ state }) => state === 'loading').length,
    };
  }

  /** Whether a prop that collides meets a box in the level's coordinates; undefined while one that might is loading. */
  blocks(box: Box): boolean | undefined {
    return this.props.all.length > 0 && propsBlock(this.props, this.files, box);
  }

  leafLoaded(leaf: number): void {
    this.props.leafLoaded(leaf);
    this.lights.reach.prefetch(leaf);
  }

  leafUnloaded(leaf: number): void {
    this.props.leafUnloaded(leaf);
  }

  update(seen: Seen, camera: Camera): void {
    this.seconds = this.now() / 1000;
    this.mainEye.fromArray(seen.eye);
    if (this.watches) this.viewers.updated(camera, seen);
    this.updated.add(camera);
    this.entities.update(this.viewers.all);
    this.applyFog(seen);
    this.props.models.showWireframe(this.world.wireframe);
    this.light();
  }

  render(seen: Seen, stage: Object3D, camera?: Camera): void {
    stage.layers = this.world.layers;
    if (this.props.all.length > 0) {
      const pass = this.passes.get(stage) ?? new PropPass(this.props, stage);
      this.passes.set(stage, pass);
      // A shadow must come from the LOD that is on screen, or the prop would shade itself.
      pass.render(seen, camera ? eye.fromArray(seen.eye) : this.mainEye, this.lodScale, !camera);
      if (camera) this.lastPass = pass;
    }
    if (!camera) return;
    const isUpdated = this.updated.has(camera);
    if (this.watches) this.viewers.rendered(camera, isUpdated ? seen : undefined);
    this.entities.render(seen, stage, this.seconds);
    this.sky?.cull(seen, this.world.level.tree, this.rangeOf(camera));
    // A mirror is drawn in the middle of its viewer's pass, and so shares its fog.
    if (isUpdated) this.applyFog(seen);
  }

  async ready(seen: Seen, camera?: Camera): Promise<void> {
    const lamps = camera && this.watches ? this.lights.reach.ready(this.viewers.updated(camera).seen) : undefined;
    await Promise.all([this.props.ready(seen), lamps]);
    if (!camera) return;
    this.applyFog(seen);
    this.light();
  }

  dispose(): void {
    for (const stop of this.stops) stop();
    for (const part of [this.entities, this.props, this.lights, this.sky]) part?.dispose();
    this.fog.detach();
    this.group.removeFromParent();
    this.clear();
  }

  private light(): void {
    const { level, materials, matrixWorld } = this.world;
    // The sun and the dome are as authored at the level's own brightness, and dim with it.
    const authored = level.content.sky?.brightness ?? 1;
    const daylight = materials.skyBrightness < authored ? materials.skyBrightness / authored : 1;
    this.sky?.material.color.setScalar(daylight);
    this.lights.update(this.viewers.all, daylight, matrixWorld.getMaxScaleOnAxis());
  }

  /** How far a camera sees, in voxels. */
  private rangeOf(camera: Camera): number {
    const { far = 0 } = camera as Partial<PerspectiveCamera>;
    return Math.min(far / this.world.matrixWorld.getMaxScaleOnAxis(), this.world.settings.viewDistance);
  }

  private applyFog({ eye }: Seen): void {
    let root: Object3D = this.world;
    while (root.parent) root = root.parent;
    if (root instanceof Scene) this.fog.apply(root, eye, this.world.matrixWorld.getMaxScaleOnAxis());
  }
}
