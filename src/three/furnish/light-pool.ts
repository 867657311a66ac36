import { DirectionalLight, type Object3D, PointLight, SpotLight, Vector3 } from 'three';
import type { Light } from '../../pack/content.js';
import { type Box, boxSize, vec3 } from '../../voxels/box.js';

/** A lamp is at full strength from this many times the score of the strongest one left out. */
const FADE_RATIO = 1.5;

const direction = new Vector3();

/**
 * Returns the share of its strength that a lamp in the pool keeps. It falls to 0 as the lamp is about to give up its slot.
 * `median` is a score in the stronger half of the pool: those never fade, however many lamps tie.
 */
export function fade(score: number, leftOut: number, median: number): number {
  const full = Math.min(leftOut * FADE_RATIO, median);
  return score >= full ? 1 : (score - leftOut) / (full - leftOut);
}

/** A light of the level, and how much it matters in this frame. */
export interface Lamp {
  readonly id: number;
  readonly data: Light;
  score: number;
}

/**
 * The three.js lights that lamps of one kind share. Their number is part of every shader, so none is ever removed or
 * hidden. What they show depends on the scores alone, and not on any earlier frame.
 */
export class LightPool {
  readonly slots: (PointLight | SpotLight)[] = [];
  /** The lamps that have a slot, in the order of the slots. */
  shown: Lamp[] = [];
  private lampCount = 0;

  constructor(
    private readonly maxSlots: number,
    private readonly parent: Object3D,
  ) {}

  /** Counts a lamp in, and adds a slot if there are now more lamps than slots. */
  join({ type, position, shadows }: Light): void {
    if (this.slots.length >= Math.min(++this.lampCount, this.maxSlots)) return;
    const slot = type === 'spot' ? new SpotLight(0, 0, 1, 1, 0.3) : new PointLight(0, 0, 1);
    if (slot instanceof SpotLight) slot.add(slot.target);
    slot.position.fromArray(position);
    slot.layers = this.parent.layers;
    slot.castShadow = shadows;
    slot.shadow.camera.near = 0.1;
    slot.shadow.normalBias = 0.02;
    // An idle slot draws no shadow map, but its shader still needs one to exist.
    slot.shadow.needsUpdate = true;
    this.parent.add(slot);
    this.slots.push(slot);
  }

  leave(): void {
    this.lampCount--;
  }

  /** Gives the slots to the first of some lamps, which come by falling score. */
  assign(ranked: readonly Lamp[], scale: number): void {
    const { slots } = this;
    const leftOut = ranked[slots.length]?.score ?? 0;
    const median = ranked[(slots.length - 1) >> 1]?.score ?? 0;
    // A shader adds lights up in slot order, and sums of floats depend on their order.
    const shown = (this.shown = ranked.slice(0, slots.length).sort((a, b) => a.id - b.id));
    slots.forEach((slot, at) => {
      slot.shadow.autoUpdate = at < shown.length;
      if (at < shown.length) show(slot, shown[at].data, fade(shown[at].score, leftOut, median), scale);
      else Object.assign(slot, { name: '', intensity: 0, distance: 1 });
    });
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

/** A directional light, whose shadow covers the whole level. */
export class Sun extends DirectionalLight {
  private readonly radius: number;

  constructor(
    private readonly data: Light,
    private readonly bounds: Box,
  ) {
    super();
    this.radius = Math.hypot(...boxSize(bounds)) / 2 + 1;
    this.add(this.target);
    this.shadow.mapSize.setScalar(2048);
    this.refresh(1, 1);
  }

  /** Follows its description. `scale` is the size of a voxel in the scene. */
  refresh(daylight: number, scale: number): void {
    const { data, bounds, radius, shadow } = this;
    this.name = data.name ?? '';
    this.color.setHex(data.color);
    this.intensity = data.intensity * daylight;
    this.castShadow = data.shadows;
    this.target.position.copy(direction.fromArray(data.direction).setLength(radius));
    this.position.fromArray(vec3((axis) => (bounds.min[axis] + bounds.max[axis]) / 2)).sub(direction);
    const half = radius * scale;
    if (shadow.camera.far === 2 * half) return;
    Object.assign(shadow.camera, { left: -half, right: half, bottom: -half, top: half, near: 0, far: 2 * half });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = half / 2048;
  }
}
