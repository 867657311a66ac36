import { type Camera, Group, type Object3D, type PerspectiveCamera, Scene } from 'three';
import { Emitter } from '../../level/emitter.js';
import type { Entity, Light } from '../../pack/content.js';
import type { Box } from '../../voxels/box.js';
import type { Seen, WorldPart } from '../world-part.js';
import type { Fittings } from './fittings.js';
import type { FurnishOptions, FurnishStats, FurnishedWorld } from './furnish-options.js';
import { LevelFog } from './level-fog.js';
import { SkyDome } from './sky-dome.js';

/** A level's props, lights, entities, fog and sky. */
export class Furnishings extends Emitter<{ wake: Entity; sleep: Entity }> implements WorldPart {
  /** Holds the lights and the sky, and is the `object` of a ray's hit on a prop. */
  readonly group = new Group();
  readonly sky: SkyDome | undefined;
  /** Multiplies every LOD distance. */
  lodScale = 1;
  /** Of a level with props, lights or entities. */
  private fittings: Fittings | undefined;
  private readonly fog: LevelFog;
  private readonly updated = new WeakSet<Camera>();

  constructor(private readonly world: FurnishedWorld) {
    super();
    const { content } = world.level;
    this.fog = new LevelFog(content);
    if (content.sky) this.group.add((this.sky = new SkyDome(content.sky)));
    this.group.name = 'furnishings';
    world.add(this.group);
  }

  /** The world awaits this once, before any leaf loads. */
  async open(options: FurnishOptions, onError: (error: Error) => void): Promise<void> {
    const { props, lights, entities } = this.world.level.content;
    if (props.length + lights.length + entities.length > 0) {
      const { Fittings } = await import('./fittings.js');
      this.fittings = new Fittings(this.world, this, options, onError);
    }
    this.group.traverse((object) => (object.layers = this.world.layers));
  }

  /** The entities that a camera may see. */
  get awake(): ReadonlySet<Entity> {
    return this.fittings?.entities.awake ?? new Set();
  }

  /** The point and spot lights that are on. */
  get activeLights(): Light[] {
    return this.fittings?.lights.active ?? [];
  }

  get stats(): FurnishStats {
    return this.fittings?.stats ?? { drawn: 0, triangles: 0, resident: 0, total: 0, models: 0, loading: 0 };
  }

  /** @internal */
  get isLoading(): boolean {
    return this.fittings?.isLoading ?? false;
  }

  /** Whether a prop that collides meets a box in the level's coordinates; undefined while one that might is loading. */
  blocks(box: Box): boolean | undefined {
    return this.fittings ? this.fittings.blocks(box) : false;
  }

  leafLoaded(leaf: number): void {
    this.fittings?.leafLoaded(leaf);
  }

  leafUnloaded(leaf: number): void {
    this.fittings?.leafUnloaded(leaf);
  }

  update(seen: Seen, camera: Camera): void {
    this.updated.add(camera);
    this.fittings?.update(seen, camera);
    this.applyFog(seen);
    this.light();
  }

  render(seen: Seen, stage: Object3D, camera?: Camera): void {
    stage.layers = this.world.layers;
    const isUpdated = camera !== undefined && this.updated.has(camera);
    this.fittings?.render(seen, stage, camera, isUpdated);
    if (camera) this.sky?.cull(seen, this.world.level.tree, this.rangeOf(camera));
    // A mirror is drawn in the middle of its viewer's pass, and so shares its fog.
    if (isUpdated) this.applyFog(seen);
  }

  async ready(seen: Seen, camera?: Camera): Promise<void> {
    await this.fittings?.ready(seen, camera);
    if (!camera) return;
    this.applyFog(seen);
    this.light();
  }

  dispose(): void {
    this.fittings?.dispose();
    this.sky?.dispose();
    this.fog.detach();
    this.group.removeFromParent();
    this.clear();
  }

  private light(): void {
    const { level, materials } = this.world;
    // The sun and the dome are as authored at the level's own brightness, and dim with it.
    const authored = level.content.sky?.brightness ?? 1;
    const daylight = materials.skyBrightness < authored ? materials.skyBrightness / authored : 1;
    this.sky?.material.color.setScalar(daylight);
    this.fittings?.light(daylight);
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
