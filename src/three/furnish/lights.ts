import type { Object3D } from 'three';
import type { Level } from '../../level/level.js';
import type { Light } from '../../pack/content.js';
import type { Box } from '../../voxels/box.js';
import { VoxleafError } from '../../voxels/errors.js';
import type { PassView } from '../content-layer.js';
import { type LightHandle, type LightOptions, plainFields } from './handles.js';
import { LampReach, rangeBox } from './lamp-reach.js';
import { type Lamp, LightPool, Sun } from './light-pool.js';
import { SpatialIndex } from './spatial-index.js';

const TYPES = ['point', 'spot', 'directional'];

/** Each shadow map takes one of a shader's sixteen textures, and a point light's takes six passes. */
const MAX_SHADOW_SLOTS = 4;

/** Scales the scores for a camera that only renders, such as a mirror's. */
const MIRROR_WEIGHT = 0.25;

/** The lamps of a leaf are swept as it loads, unless it has more than this. Then each is swept when it is needed. */
const MAX_PREFETCHED = 16;

/** Returns how much a lamp matters to an eye: roughly the light that arrives there, levelled off within its room. */
function scoreOf({ position, range, intensity, color }: Light, eye: Float64Array): number {
  const brightness = Math.max(color >> 16, (color >> 8) & 255, color & 255);
  const squared = (position[0] - eye[0]) ** 2 + (position[1] - eye[1]) ** 2 + (position[2] - eye[2]) ** 2;
  return range > 0 ? (intensity * brightness) / (squared + (range * range) / 16) : 0;
}

const byScore = (a: Lamp, b: Lamp): number => b.score - a.score || a.id - b.id;

/** Returns the number of the pool for a point or spot light. */
const kindOf = ({ type, shadows }: Light): number => 2 * Number(type === 'spot') + Number(shadows);

function checkType({ type }: Partial<Light>): void {
  if (type !== undefined && !TYPES.includes(type))
    throw new VoxleafError('input', `Unknown type of light "${type}": choose from ${TYPES.join(', ')}`);
}

class LevelLight implements LightHandle, Lamp {
  score = 0;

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
  private readonly index: SpatialIndex<Lamp>;
  private readonly reach: LampReach;
  private readonly suns = new Map<Lamp, Sun>();
  private readonly pools: LightPool[];
  private readonly candidates: Lamp[] = [];
  private nextId = 0;

  constructor(
    private readonly level: Level,
    private readonly parent: Object3D,
    maxSlots: number,
  ) {
    this.index = new SpatialIndex(level.tree);
    this.reach = new LampReach(level);
    const withShadows = Math.min(maxSlots, MAX_SHADOW_SLOTS);
    this.pools = [maxSlots, withShadows, maxSlots, withShadows].map((size) => new LightPool(size, parent));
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
    return light;
  }

  change(light: Lamp, options: LightOptions): void {
    const changes = plainFields<Light>(options);
    checkType(changes);
    if (!this.all.has(light.data)) return;
    // All other fields, and all of a directional light's, are read at each update.
    const fields = ['type', 'position', 'range', 'shadows'];
    const isNew = this.suns.has(light) ? 'type' in changes : fields.some((field) => field in changes);
    if (isNew) this.detach(light);
    Object.assign(light.data, changes);
    if (isNew) this.attach(light);
  }

  remove(light: Lamp): void {
    if (this.all.delete(light.data)) this.detach(light);
  }

  leafLoaded(leaf: number): void {
    const lamps = this.index.inLeaf(leaf);
    if (lamps.length <= MAX_PREFETCHED) for (const { data } of lamps) this.reach.of(data);
  }

  /** Call this when voxels or a door in a box have changed. */
  occludersChanged(box: Box): void {
    for (const { data } of this.index.overlapping(box)) this.reach.invalidate(data);
  }

  /** Resolves once the lamps that a view would choose have been swept. */
  async ready(view: PassView): Promise<void> {
    const pending = this.strongest(view).flatMap(({ data }) => this.reach.pending(data) ?? []);
    if (pending.length > 0) await Promise.all(pending).then(() => this.ready(view));
  }

  /** `daylight` dims the directional lights, and `scale` is the size of a voxel in the scene. */
  update(views: readonly PassView[], daylight: number, scale: number): void {
    for (const sun of this.suns.values()) sun.refresh(daylight, scale);
    const scores = new Map<Lamp, number>();
    for (const view of views)
      for (const lamp of this.strongest(view)) scores.set(lamp, Math.max(lamp.score, scores.get(lamp) ?? 0));
    for (const [lamp, score] of scores) lamp.score = score;
    const ranked = [...scores.keys()].sort(byScore);
    this.pools.forEach((pool, kind) => {
      if (pool.slots.length > 0)
        pool.assign(
          ranked.filter(({ data }) => kindOf(data) === kind),
          scale,
        );
    });
  }

  dispose(): void {
    this.all.clear();
    this.reach.dispose();
    for (const light of [...this.suns.values(), ...this.pools.flatMap(({ slots }) => slots)]) light.dispose();
  }

  /** Returns the best lamps for a view: one more than each pool has slots. Weaker ones are neither tested nor swept. */
  private strongest(view: PassView): Lamp[] {
    if (this.index.size === 0) return [];
    const visible = view.unoccluded;
    const weight = view.isUpdated ? 1 : MIRROR_WEIGHT;
    const candidates = this.index.collect(visible, this.candidates, false);
    for (const lamp of candidates) lamp.score = weight * scoreOf(lamp.data, visible.eye);
    const room = this.pools.map(({ slots }) => slots.length + 1);
    return candidates.sort(byScore).filter(({ data, score }) => {
      const kind = kindOf(data);
      return score > 0 && room[kind] > 0 && this.reach.meets(data, visible) && room[kind]-- > 0;
    });
  }

  private attach(light: Lamp): void {
    const { data } = light;
    if (data.type === 'directional') {
      const sun = Object.assign(new Sun(data, this.level.bounds), { layers: this.parent.layers });
      this.suns.set(light, sun);
      this.parent.add(sun);
    } else {
      this.pools[kindOf(data)].join(data);
      this.index.set(light, rangeBox(data));
    }
  }

  private detach(light: Lamp): void {
    this.suns.get(light)?.removeFromParent().dispose();
    if (this.suns.delete(light)) return;
    this.pools[kindOf(light.data)].leave();
    this.index.delete(light);
    this.reach.invalidate(light.data);
  }
}
