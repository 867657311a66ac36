import type { Object3D } from 'three';
import type { Level } from '../../level/level.js';
import type { Light } from '../../pack/content.js';
import type { Seen } from '../world-part.js';
import { LampReach } from './lamp-reach.js';
import { LightPool, Sun } from './light-pool.js';

/** Each shadow map takes one of a shader's sixteen textures, and a point light's takes six passes. */
const MAX_SHADOW_SLOTS = 4;

/** A sight that lamps are chosen for. */
export interface Audience {
  seen: Seen;
  /** Scales its claim on the pool. */
  weight: number;
}

/** How much a lamp matters to an eye: roughly the light that arrives there, levelled off within its own room. */
function scoreOf({ position, range, intensity, color }: Light, eye: Float64Array): number {
  const brightness = Math.max(color >> 16, (color >> 8) & 255, color & 255);
  const squared = (position[0] - eye[0]) ** 2 + (position[1] - eye[1]) ** 2 + (position[2] - eye[2]) ** 2;
  return (intensity * brightness) / (squared + (range * range) / 16);
}

/** The level's lights. A point or spot light is on only while something that it reaches is in sight. */
export class Lights {
  readonly lamps: Light[];
  readonly reach: LampReach;
  private readonly suns: Sun[];
  private readonly pools: LightPool[] = [];
  private readonly poolOf: LightPool[] = [];
  private readonly scores: Float64Array;
  private readonly found: Int32Array;

  constructor(level: Level, parent: Object3D, poolSize: number) {
    const { lights } = level.content;
    const lamps = (this.lamps = lights.filter(({ type }) => type !== 'directional'));
    this.suns = lights.filter(({ type }) => type === 'directional').map((sun) => new Sun(sun, level.bounds));
    for (const sun of this.suns) parent.add(sun);
    this.reach = new LampReach(level, lamps);
    this.scores = new Float64Array(lamps.length);
    this.found = new Int32Array(lamps.length);
    lamps.forEach((kind, first) => {
      if (this.poolOf[first]) return;
      const alike = [...lamps.keys()].filter(
        (lamp) => lamps[lamp].type === kind.type && lamps[lamp].shadows === kind.shadows,
      );
      const size = Math.min(alike.length, poolSize, kind.shadows ? MAX_SHADOW_SLOTS : Infinity);
      const pool = new LightPool(lamps, kind, size, parent);
      this.pools.push(pool);
      for (const lamp of alike) this.poolOf[lamp] = pool;
    });
  }

  /** The point and spot lights that are on. */
  get active(): Light[] {
    return this.pools.flatMap((pool) => pool.shown.map((lamp) => this.lamps[lamp]));
  }

  update(audiences: Iterable<Audience>, daylight: number, scale: number): void {
    const { scores, found, lamps } = this;
    for (const sun of this.suns) sun.refresh(daylight, scale);
    scores.fill(0);
    for (const pool of this.pools) pool.shown.length = 0;
    for (const { seen, weight } of audiences) {
      const count = this.reach.collect(seen, found);
      for (let at = 0; at < count; at++) {
        const lamp = found[at];
        const score = weight * scoreOf(lamps[lamp], seen.eye);
        if (scores[lamp] === 0 && score > 0) this.poolOf[lamp].shown.push(lamp);
        scores[lamp] = Math.max(scores[lamp], score);
      }
    }
    for (const pool of this.pools) pool.assign(scores, scale);
  }

  dispose(): void {
    this.reach.dispose();
    for (const light of [...this.suns, ...this.pools.flatMap((pool) => pool.slots)]) light.dispose();
  }
}
