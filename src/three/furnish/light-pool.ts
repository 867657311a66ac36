import { DirectionalLight, type Object3D, PointLight, SpotLight, Vector3 } from 'three';
import type { Light } from '../../pack/content.js';
import { type Box, boxSize, vec3 } from '../../voxels/box.js';

/** A lamp is at full strength from this many times the score of the strongest one left out. */
const FADE_RATIO = 1.5;

const direction = new Vector3();

/**
 * The share of its strength that a lamp in the pool keeps. It falls to 0 as the lamp is about to give up its slot.
 * `median` is a score in the stronger half of the pool: those never fade, however many lamps tie.
 */
export function fade(score: number, leftOut: number, median: number): number {
  const full = Math.min(leftOut * FADE_RATIO, median);
  return score >= full ? 1 : (score - leftOut) / (full - leftOut);
}

/**
 * A fixed number of three.js lights for the lamps of one kind. Their number is part of every shader, so none is ever
 * added, removed or hidden. What they show depends on the scores alone, and not on any earlier frame.
 */
export class LightPool {
  readonly slots: (PointLight | SpotLight)[];
  /** The lamps that have a slot, ascending. */
  readonly shown: number[] = [];

  constructor(
    private readonly lamps: readonly Light[],
    kind: Light,
    size: number,
    parent: Object3D,
  ) {
    this.slots = Array.from({ length: size }, () => {
      const slot = kind.type === 'spot' ? new SpotLight(0, 0, 1, 1, 0.3) : new PointLight(0, 0, 1);
      if (slot instanceof SpotLight) slot.add(slot.target);
      slot.position.fromArray(kind.position);
      slot.castShadow = kind.shadows;
      slot.shadow.camera.near = 0.1;
      slot.shadow.normalBias = 0.02;
      // An idle slot draws no shadow map, but its shader still needs one to exist.
      slot.shadow.needsUpdate = true;
      parent.add(slot);
      return slot;
    });
  }

  /** Gives the slots to the best of the lamps in `shown`, and drops the others from it. */
  assign(scores: Float64Array, scale: number): void {
    const { shown, slots } = this;
    let leftOut = 0;
    let median = 0;
    if (shown.length > slots.length) {
      shown.sort((a, b) => scores[b] - scores[a] || a - b);
      leftOut = scores[shown[slots.length]];
      median = scores[shown[(slots.length - 1) >> 1]];
      shown.length = slots.length;
    }
    // A shader adds lights up in slot order, and sums of floats depend on their order.
    shown.sort((a, b) => a - b);
    slots.forEach((slot, at) => {
      slot.shadow.autoUpdate = at < shown.length;
      if (at < shown.length) show(slot, this.lamps[shown[at]], fade(scores[shown[at]], leftOut, median), scale);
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
  private fitted = 0;

  constructor(
    private readonly data: Light,
    bounds: Box,
  ) {
    super();
    this.name = data.name ?? '';
    this.radius = Math.hypot(...boxSize(bounds)) / 2 + 1;
    this.target.position.copy(direction.fromArray(data.direction).setLength(this.radius));
    this.position.fromArray(vec3((axis) => (bounds.min[axis] + bounds.max[axis]) / 2)).sub(direction);
    this.add(this.target);
    this.castShadow = data.shadows;
    this.shadow.mapSize.setScalar(2048);
  }

  refresh(daylight: number, scale: number): void {
    this.color.setHex(this.data.color);
    this.intensity = this.data.intensity * daylight;
    if (scale === this.fitted) return;
    this.fitted = scale;
    const half = this.radius * scale;
    Object.assign(this.shadow.camera, { left: -half, right: half, bottom: -half, top: half, near: 0, far: 2 * half });
    this.shadow.camera.updateProjectionMatrix();
    this.shadow.normalBias = half / 2048;
  }
}
