import { type Object3D, PointLight, SpotLight } from 'three';
import type { LeafTree } from '../../leaves/leaf-tree.js';
import type { Light } from '../../pack/content.js';
import { growBox, vec3 } from '../../voxels/box.js';
import type { PassView } from '../content-layer.js';
import type { LampMasks } from '../material/lamp-masks.js';
import { type LampReach, rangeBox } from './lamp-reach.js';
import { SpatialIndex } from './spatial-index.js';

/** A lamp is at full strength from this many times the score of the strongest one left out. */
const FADE_RATIO = 1.5;

/** Scales the scores for a camera that only renders, such as a mirror's. */
const MIRROR_WEIGHT = 0.25;

/** An update starts at most this many floods for each view and pool, strongest lamp first. */
const FLOODS_AN_UPDATE = 4;

/** A flood may rule its lamp out, and the next must then be waited for. A view may need more than can be cached. */
const MAX_READY_ROUNDS = 64;

/** Lamps are sought within these distances of an eye, until there are enough. */
const SEARCH_RADII = [12, 24, 48, 96, 256, Infinity];

export interface Lamp {
  readonly id: number;
  readonly data: Light;
}

/** A lamp, and how much it matters: roughly the light that arrives at an eye, levelled off within its room. */
interface Candidate {
  lamp: Lamp;
  score: number;
}

const byScore = (a: Candidate, b: Candidate): number => b.score - a.score || a.lamp.id - b.lamp.id;

const powerOf = ({ intensity, color, range }: Light): number =>
  range > 0 ? intensity * Math.max(color >> 16, (color >> 8) & 255, color & 255) : 0;

const squaredDistance = ({ position, range }: Light, eye: Float64Array): number =>
  (position[0] - eye[0]) ** 2 + (position[1] - eye[1]) ** 2 + (position[2] - eye[2]) ** 2 + (range * range) / 16;

/**
 * Returns the share of its strength that a lamp in the pool keeps. It falls to 0 as the lamp is about to give up its slot.
 * `median` is a score in the stronger half of the pool: those never fade, however many lamps tie.
 */
export function fade(score: number, leftOut: number, median: number): number {
  const full = Math.min(leftOut * FADE_RATIO, median);
  return score >= full ? 1 : (score - leftOut) / (full - leftOut);
}

/**
 * The three.js lights that lamps of one kind share. Their number is part of every shader, so none is ever removed or
 * hidden. What they show depends on the scores alone, and not on any earlier frame.
 */
export class LightPool {
  readonly slots: (PointLight | SpotLight)[] = [];
  readonly lamps: SpatialIndex<Lamp>;
  /** The lamps that have a slot, in the order of the slots. */
  shown: Lamp[] = [];
  /** No lamp has been found to be stronger than this, or to have a shorter range. */
  private maxPower = 0;
  private minRange = Infinity;

  constructor(
    tree: LeafTree,
    private readonly maxSlots: number,
    private readonly parent: Object3D,
    private readonly reach: LampReach,
    private readonly masks: LampMasks,
  ) {
    this.lamps = new SpatialIndex(tree);
  }

  /** Adds a lamp, or takes note of a change. There is a new slot if there are now more lamps than slots. */
  set(lamp: Lamp): void {
    const { type, position, shadows } = lamp.data;
    this.lamps.set(lamp, rangeBox(lamp.data));
    this.maxPower = Math.max(this.maxPower, powerOf(lamp.data));
    this.minRange = Math.min(this.minRange, lamp.data.range);
    if (this.slots.length >= Math.min(this.lamps.size, this.maxSlots)) return;
    const slot = type === 'spot' ? new SpotLight(0, 0, 1, 1, 0.3) : new PointLight(0, 0, 1);
    if (slot instanceof SpotLight) slot.add(slot.target);
    slot.position.fromArray(position);
    slot.layers = this.parent.layers;
    slot.castShadow = shadows;
    slot.shadow.camera.near = 0.1;
    slot.shadow.normalBias = 0.02;
    // An idle slot draws no shadow map, but its shader still needs one to exist.
    slot.shadow.needsUpdate = true;
    if (!shadows) this.masks.add(slot);
    this.parent.add(slot);
    this.slots.push(slot);
  }

  /** Gives the slots to the lamps that matter most to some views. `scale` is the size of a voxel in the scene. */
  update(views: readonly PassView[], scale: number): void {
    const { slots } = this;
    if (slots.length === 0) return;
    const found = views.flatMap((view) => this.strongest(view, FLOODS_AN_UPDATE)).sort(byScore);
    const ranked = found.filter(({ lamp }, at) => found.findIndex((other) => other.lamp === lamp) === at);
    const leftOut = ranked[slots.length]?.score ?? 0;
    const median = ranked[(slots.length - 1) >> 1]?.score ?? 0;
    // A shader adds lights up in slot order, and sums of floats depend on their order.
    const shown = ranked.slice(0, slots.length).sort((a, b) => a.lamp.id - b.lamp.id);
    this.shown = shown.map(({ lamp }) => lamp);
    slots.forEach((slot, at) => {
      slot.shadow.autoUpdate = at < shown.length;
      if (at >= shown.length) return void Object.assign(slot, { name: '', intensity: 0, distance: 1 });
      show(slot, shown[at].lamp.data, fade(shown[at].score, leftOut, median), scale);
      this.masks.show(slot, this.reach.of(shown[at].lamp.data));
    });
  }

  /** Resolves once the lamps that a view would choose have been flooded. */
  async ready(view: PassView): Promise<void> {
    for (let round = 0; round < MAX_READY_ROUNDS; round++) {
      const pending = this.strongest(view, Infinity).flatMap(({ lamp }) => this.reach.pending(lamp.data) ?? []);
      if (pending.length === 0) return;
      await Promise.all(pending);
    }
  }

  /**
   * Returns the best lamps that light something in a view: one more than there are slots. They are tried by falling
   * score, in ever wider searches, so the weaker ones cost nothing.
   */
  private strongest(view: PassView, floods: number): Candidate[] {
    const chosen: Candidate[] = [];
    if (this.lamps.size === 0) return chosen;
    const visible = view.unoccluded;
    const eye = vec3((axis) => visible.eye[axis]);
    const weight = view.isUpdated ? 1 : MIRROR_WEIGHT;
    let ceiling = Infinity;
    for (const radius of SEARCH_RADII) {
      // No lamp beyond the radius scores above this.
      const floor = Math.min(ceiling, (weight * this.maxPower) / radius ** 2);
      const candidates: Candidate[] = [];
      const around = growBox({ min: eye, max: eye }, Math.max(0, radius - this.minRange));
      for (const lamp of this.lamps.overlapping(around, ceiling < Infinity ? visible : undefined)) {
        const power = powerOf(lamp.data);
        const score = (weight * power) / squaredDistance(lamp.data, visible.eye);
        this.maxPower = Math.max(this.maxPower, power);
        if (score > floor && score <= ceiling && visible.sees(rangeBox(lamp.data))) candidates.push({ lamp, score });
      }
      for (const candidate of candidates.sort(byScore)) {
        const { data } = candidate.lamp;
        if (floods > 0 && this.reach.refresh(data)) floods--;
        if (this.reach.meets(data, visible) && chosen.push(candidate) > this.slots.length) return chosen;
      }
      ceiling = floor;
    }
    return chosen;
  }
}

function show(slot: PointLight | SpotLight, lamp: Light, share: number, scale: number): void {
  slot.name = lamp.name ?? '';
  slot.position.fromArray(lamp.position);
  slot.color.setHex(lamp.color);
  // Light falls off with distance in the scene, so a scaled world needs these scaled to look the same.
  slot.intensity = lamp.intensity * share * scale * scale;
  slot.distance = lamp.range * scale;
  slot.shadow.camera.near = 0.1 * scale;
  if (slot instanceof SpotLight) {
    slot.angle = (lamp.angle * Math.PI) / 180;
    slot.target.position.fromArray(lamp.direction);
  }
  slot.updateWorldMatrix(false, true);
}
