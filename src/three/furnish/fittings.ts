// Imported on demand, so that only a level with props, lights or entities makes an app fetch their code.
import { type Camera, type Object3D, Vector3 } from 'three';
import type { Entity } from '../../pack/content.js';
import type { Box } from '../../voxels/box.js';
import type { Seen } from '../world-part.js';
import { Entities } from './entities.js';
import type { FurnishOptions, FurnishStats, FurnishedWorld } from './furnish-options.js';
import { Lights } from './lights.js';
import { ModelFiles } from './model-files.js';
import { PropPass } from './prop-pass.js';
import { propsBlock, raycastProps } from './prop-queries.js';
import { Props } from './props.js';
import { Viewers } from './viewers.js';

/** What fittings need of their `Furnishings`. */
interface FittingsOwner {
  readonly group: Object3D;
  readonly lodScale: number;
  emit(type: 'wake' | 'sleep', entity: Entity): void;
}

const eye = new Vector3();

/** The furnishings that stand in leaves: props, lights and entities. */
export class Fittings {
  readonly lights: Lights;
  readonly entities: Entities;
  private readonly files: ModelFiles;
  private readonly props: Props;
  private readonly viewers: Viewers;
  private readonly passes = new Map<Object3D, PropPass>();
  private readonly now: () => number;
  private readonly stops: (() => void)[];
  /** Whether anything depends on who is looking. If not, no sweep is spent on finding out. */
  private readonly watches: boolean;
  private readonly mainEye = new Vector3();
  private lastPass: PropPass | undefined;
  private seconds = 0;

  constructor(
    private readonly world: FurnishedWorld,
    private readonly owner: FittingsOwner,
    options: FurnishOptions,
    onError: (error: Error) => void,
  ) {
    const { level } = world;
    const { content } = level;
    const { group } = owner;
    this.now = options.now ?? (() => performance.now());
    this.files = new ModelFiles(level, options);
    this.props = new Props(level, this.files, {
      prepare: (material) => world.materials.addBakedLight(material),
      freeing: (model) => this.passes.forEach((pass) => pass.free(model)),
      failed: onError,
    });
    this.lights = new Lights(level, group, options.maxLights ?? 4);
    this.entities = new Entities(level, (type, entity) => owner.emit(type, entity));
    this.viewers = new Viewers(() => world.createSight());
    this.watches = this.lights.lamps.length + content.entities.length > 0;
    group.raycast = (raycaster, hits) => raycastProps(this.props, this.files, group, raycaster, hits);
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

  /** Whether models are waiting their turn to load. */
  get isLoading(): boolean {
    return this.props.models.starts.hasWaiting;
  }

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
    this.entities.update(this.viewers.all);
    this.props.models.showWireframe(this.world.wireframe);
  }

  /** `isUpdated` says that the camera is one that the game calls `update` with. A shadow pass has no camera. */
  render(seen: Seen, stage: Object3D, camera: Camera | undefined, isUpdated: boolean): void {
    if (this.props.all.length > 0) {
      const pass = this.passes.get(stage) ?? new PropPass(this.props, stage);
      this.passes.set(stage, pass);
      // A shadow must come from the LOD that is on screen, or the prop would shade itself.
      pass.render(seen, camera ? eye.fromArray(seen.eye) : this.mainEye, this.owner.lodScale, !camera);
      if (camera) this.lastPass = pass;
    }
    if (!camera) return;
    if (this.watches) this.viewers.rendered(camera, isUpdated ? seen : undefined);
    this.entities.render(seen, stage, this.seconds);
  }

  async ready(seen: Seen, camera?: Camera): Promise<void> {
    const lamps = camera && this.watches ? this.lights.reach.ready(this.viewers.updated(camera).seen) : undefined;
    await Promise.all([this.props.ready(seen), lamps]);
  }

  light(daylight: number): void {
    this.lights.update(this.viewers.all, daylight, this.world.matrixWorld.getMaxScaleOnAxis());
  }

  dispose(): void {
    for (const stop of this.stops) stop();
    for (const part of [this.entities, this.props, this.files, this.lights]) part.dispose();
  }
}
