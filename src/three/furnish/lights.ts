import type { Matrix4, Object3D } from 'three';
import type { Level } from '../../level/level.js';
import type { Light } from '../../pack/content.js';
import { type Box, growBox } from '../../voxels/box.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { PassView } from '../content-layer.js';
import type { LampMasks } from '../material/lamp-masks.js';
import { type LightHandle, type LightOptions, plainFields } from './handles.js';
import { LampReach } from './lamp-reach.js';
import { type Lamp, LightPool } from './light-pool.js';
import { Sun } from './sun.js';

const TYPES = ['point', 'spot', 'directional'];

/** Each shadow map takes one of a shader's sixteen textures, and a point light's takes six passes. */
const MAX_SHADOW_SLOTS = 4;

/** The lamps of a leaf are flooded as it loads, unless it has more than this. Then each is flooded when it is needed. */
const MAX_PREFETCHED = 16;

/** Of the lamps that are added to resident leaves between two updates, this many are flooded at once. */
const MAX_PREFETCHED_NEW = 256;

function checkType({ type }: Partial<Light>): void {
  if (type !== undefined && !TYPES.includes(type))
    throw new VoxleafError('input', `Unknown type of light "${type}": choose from ${TYPES.join(', ')}`);
}

class LevelLight implements LightHandle, Lamp {
  constructor(
    private readonly owner: Lights,
    readonly id: number,
    readonly data: Light,
  ) {}

  set(changes: LightOptions): void {
    this.owner.change(this, changes);
  }

  remove(): void {
    this.owner.remove(this);
  }
}

/** All the lights. A lamp, which is a point or spot light, is on only while something that it reaches is visible. */
export class Lights {
  readonly all = new Map<Light, LightHandle>();
  private readonly reach: LampReach;
  private readonly suns = new Map<Lamp, Sun>();
  private readonly pools: LightPool[];
  private readonly residentLeaves = new Set<number>();
  private prefetchedNew = 0;
  private nextId = 0;

  constructor(
    private readonly level: Level,
    private readonly parent: Object3D,
    private readonly masks: LampMasks,
    maxSlots: number,
  ) {
    this.reach = new LampReach(level);
    const withShadows = Math.min(maxSlots, MAX_SHADOW_SLOTS);
    this.pools = [maxSlots, withShadows, maxSlots, withShadows].map(
      (size) => new LightPool(level.tree, size, parent, this.reach, masks),
    );
  }

  /** The lamps that are on. */
  get active(): Light[] {
    return this.pools.flatMap(({ shown }) => shown.map(({ data }) => data));
  }

  add(data: Light): LightHandle {
    checkType(data);
    const light = new LevelLight(this, this.nextId++, data);
    this.all.set(data, light);
    this.attach(light);
    const isNear = !this.suns.has(light) && this.poolOf(data).lamps.touches(light, this.residentLeaves);
    if (isNear && this.prefetchedNew++ < MAX_PREFETCHED_NEW) this.reach.refresh(data);
    return light;
  }

  change(light: Lamp, options: LightOptions): void {
    const changes = plainFields<Light>(options);
    checkType(changes);
    if (!this.all.has(light.data)) return;
    const { data } = light;
    const staysInVoxel = changes.position?.every((at, axis) => Math.floor(at) === Math.floor(data.position[axis]));
    if (staysInVoxel === false || 'range' in changes || 'shadows' in changes) this.reach.invalidate(data);
    if ('type' in changes || 'shadows' in changes) this.detach(light);
    Object.assign(data, changes);
    this.attach(light);
  }

  remove(light: Lamp): void {
    if (!this.all.delete(light.data)) return;
    this.detach(light);
    this.reach.forget(light.data);
  }

  leafLoaded(leaf: number): void {
    this.residentLeaves.add(leaf);
    const box = this.level.tree.box(leaf);
    const lamps = this.pools.flatMap((pool) => pool.lamps.overlapping(box));
    if (lamps.length <= MAX_PREFETCHED) for (const { data } of lamps) this.reach.refresh(data);
  }

  leafUnloaded(leaf: number): void {
    this.residentLeaves.delete(leaf);
  }

  /** Call this when voxels or a door in a box have changed. */
  occludersChanged(box: Box): void {
    for (const { lamps } of this.pools)
      for (const { data } of lamps.overlapping(growBox(box, 3))) this.reach.invalidate(data);
  }

  async ready(view: PassView): Promise<void> {
    await Promise.all(this.pools.map((pool) => pool.ready(view)));
  }

  /** `daylight` dims the directional lights. */
  update(views: readonly PassView[], daylight: number, sceneFromLevel: Matrix4): void {
    const scale = sceneFromLevel.getMaxScaleOnAxis();
    this.masks.place(sceneFromLevel);
    this.prefetchedNew = 0;
    for (const sun of this.suns.values()) sun.refresh(daylight, scale);
    for (const pool of this.pools) pool.update(views, scale);
  }

  dispose(): void {
    this.all.clear();
    this.reach.dispose();
    for (const light of [...this.suns.values(), ...this.pools.flatMap(({ slots }) => slots)]) light.dispose();
  }

  private poolOf({ type, shadows }: Light): LightPool {
    return this.pools[2 * Number(type === 'spot') + Number(shadows)];
  }

  private attach(light: Lamp): void {
    if (light.data.type !== 'directional') return this.poolOf(light.data).set(light);
    if (this.suns.has(light)) return;
    const sun = Object.assign(new Sun(light.data, this.level.bounds), { layers: this.parent.layers });
    this.suns.set(light, sun);
    this.parent.add(sun);
  }

  private detach(light: Lamp): void {
    this.suns.get(light)?.removeFromParent().dispose();
    this.suns.delete(light);
    this.poolOf(light.data).lamps.delete(light);
  }
}
